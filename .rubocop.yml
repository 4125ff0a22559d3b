AllCops:
  TargetRubyVersion: 3.1
  NewCops: disable
  SuggestExtensions: false
  Exclude: [target/**/*, tmp/**/*, vendor/**/*]

Style/StringLiterals:
  EnforcedStyle: double_quotes

Style/StringLiteralsInInterpolation:
  EnforcedStyle: double_quotes

Style/Documentation:
  Include: [lib/**/*]

# Ruby 3.1.2 and 3.3.0 each reject some uses of the anonymous form.
Naming/BlockForwarding:
  Enabled: true
  EnforcedStyle: explicit

Naming/MethodParameterName:
  AllowedNames: [by, id, k, to]

Metrics/AbcSize:
  Max: 30

Metrics/CyclomaticComplexity:
  Max: 9

Metrics/PerceivedComplexity:
  Max: 9

Metrics/MethodLength:
  Max: 15

Metrics/ParameterLists:
  CountKeywordArgs: false

Metrics/BlockLength:
  Exclude: [spec/**/*]

Style/ParallelAssignment:
  Enabled: false

Naming/VariableNumber:
  CheckSymbols: false
