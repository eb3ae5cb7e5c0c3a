version: "2"
linters:
  default: standard
  enable: [depguard, errorlint, gocognit, gocritic, misspell, modernize, nilerr, revive, unconvert, unparam, usestdlibvars]
  settings:
    gocognit:
      min-complexity: 30
    staticcheck:
      checks: [all, -QF1008] # c.Context.Err() says more than c.Err()
    misspell:
      ignore-rules: [cancelled]
    depguard:
      # Imports point down: cmd, computer, export, capture, redact, evidence.
      rules:
        export:
          files: ["${base-path}/export/**", "!$test"]
          deny: [{ pkg: rea/computer }]
        capture:
          files: ["${base-path}/capture/**", "!$test"]
          deny: [{ pkg: rea/computer }, { pkg: rea/export }]
        redact:
          files: ["${base-path}/redact/**", "!$test"]
          deny: [{ pkg: rea/computer }, { pkg: rea/export }, { pkg: rea/capture }]
        evidence:
          files: ["${base-path}/evidence/**", "!$test"]
          deny: [{ pkg: rea/computer }, { pkg: rea/export }, { pkg: rea/capture }, { pkg: rea/redact }]
        shared:
          files: ["${base-path}/internal/**", "${base-path}/templates/**", "!$test"]
          deny: [{ pkg: rea/computer }, { pkg: rea/export }, { pkg: rea/capture }, { pkg: rea/redact }, { pkg: rea/evidence }]
  exclusions:
    presets: [std-error-handling]
formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [rea/]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
