module walsim

go 1.26
