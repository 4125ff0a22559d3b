# frozen_string_literal: true

# Whether memory stays flat in a process that recomputes 50 times, with 2,000 reads after each.
class MemorySuite
  include Harness

  ROUNDS = [1, 5, 10, 20, 30, 40, 50].freeze

  def run(databases)
    table "Resident MB after so many recomputes, 1m", "database", *ROUNDS
    (databases.empty? ? %w[sqlite] : databases).each do |database|
      load_database(database, "1m")
      megabytes = ours(:steady)[:megabytes]
      row database, *ROUNDS.map { megabytes[_1 - 1] }
    end
  end
end
