# These run the installed program. See docs/gate.md.
- id: flatproof-lint
  name: flatproof lint
  description: Find mistakes in layouts, rule sets and their readers
  entry: flatproof lint
  language: system
  files: (^|/)(layouts|rules)/.*\.toml$
  require_serial: true
- id: flatproof-test
  name: flatproof test
  description: Run the fixture cases
  entry: flatproof test
  language: system
  files: (^|/)(layouts|rules|fixtures)/
  pass_filenames: false
