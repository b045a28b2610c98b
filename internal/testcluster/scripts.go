package testcluster

import _ "embed" // for the scripts

// Scripts that between them write nearly every kind of WAL record. The others need Setup first.
var (
	//go:embed sql/setup.sql
	Setup string
	//go:embed sql/heap_and_btree.sql
	HeapAndBtree string
	//go:embed sql/other_methods.sql
	OtherMethods string
)
