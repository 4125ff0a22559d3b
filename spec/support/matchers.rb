# frozen_string_literal: true

module Matchers
  # Matches [[id, score], ...] in order.
  def list(scores, within: 1e-5) = match(scores.map { |id, score| [id, be_within(within).of(score)] })

  # A folder of public data sets, which are not part of the project.
  def public_data(name)
    folder = ENV.fetch("RECOMMENDABLE_DATA") { skip "set RECOMMENDABLE_DATA to a folder that holds #{name}" }
    File.join(folder, name)
  end
end
