# Code is to be read a step at a time. So packed lines are offenses here, and a few more lines are not.

AllCops:
  TargetRubyVersion: 3.1
  NewCops: disable
  SuggestExtensions: false
  Exclude: [target/**/*, tmp/**/*, vendor/**/*]

Layout/LineLength:
  Max: 110

Style/NumberedParameters:
  Enabled: true
  EnforcedStyle: disallow

Style/EndlessMethod:
  Enabled: true
  EnforcedStyle: allow_single_line

# These two would fold a condition and its body into one line wherever that fits.
Style/IfUnlessModifier:
  Enabled: false

Style/GuardClause:
  Enabled: false

Metrics/AbcSize:
  Max: 40

Metrics/CyclomaticComplexity:
  Max: 10

Metrics/PerceivedComplexity:
  Max: 10

Metrics/MethodLength:
  Max: 25

Metrics/ClassLength:
  Max: 160

Metrics/ModuleLength:
  Max: 160

Metrics/BlockLength:
  Max: 40
  AllowedMethods: [Struct.new]

Metrics/ParameterLists:
  CountKeywordArgs: false

Style/StringLiterals:
  EnforcedStyle: double_quotes

Style/StringLiteralsInInterpolation:
  EnforcedStyle: double_quotes

# Each file describes its own class, and only opens those around it.
Style/Documentation:
  Include: [lib/**/*]

# Ruby 3.1.2 and 3.3.0 each reject some uses of the anonymous form.
Naming/BlockForwarding:
  Enabled: true
  EnforcedStyle: explicit

Naming/MethodParameterName:
  AllowedNames: [by, id, k, to]

Naming/VariableNumber:
  CheckSymbols: false
