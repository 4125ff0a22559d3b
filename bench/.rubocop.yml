# Examples and measurements are mostly short tables of data, which read best in a few wide lines.

inherit_from: ../.rubocop.yml

Layout/LineLength:
  Max: 120

Style/NumberedParameters:
  Enabled: false

Style/ParallelAssignment:
  Enabled: false

Metrics/BlockLength:
  Enabled: false
