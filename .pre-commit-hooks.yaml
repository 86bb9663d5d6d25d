- id: symbolic-check
  name: Check the mathematics in the notes
  entry: symbolic check
  language: python
  files: '\.(tex|md|ipynb)$'
  require_serial: true
