version: "2"
formatters:
  enable: [gofmt]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
linters:
  exclusions:
    rules:
      # Natively every call into vugu/js panics, so whatever follows one looks unused.
      - path: ^web/
        linters: [staticcheck]
        text: "SA4006|SA4009|SA4017"
