# frozen_string_literal: true

# Lists as a page uses them, a mailing, and recommendations for many users beside implicit's.
class ListsSuite
  include Harness

  USUAL = [*DATABASES.keys.product(%w[1m]), %w[postgresql shop]].freeze

  def run(arguments)
    USUAL.select { |pair| (arguments - pair).empty? }.each do |database, shape|
      load_database(database, shape)
      pages("#{shape} in #{database}")
    end
    in_memory if arguments.empty? || arguments == %w[memory]
  end

  private

  def pages(name)
    ours(:recompute, { build: %i[similar_items recommendations] }.to_json)
    figures = ours(:lists)
    table "Lists, #{name}", "read", "time", "target"
    figures[:pages].each { |read, seconds| row read, time(seconds), "" }

    mailing = figures[:mailing]
    row "a mailing to 5,000 users", "#{time(mailing[:seconds])}, #{mailing[:megabytes]} MB more",
        target("mailing, #{name}", mailing[:queries], most: 99, unit: " queries")
    lead = figures[:single] / (mailing[:seconds] / 5000)
    row "its lead over single reads", times(lead), target("recommended_items_for, #{name}", lead, least: 10)
  end

  def in_memory
    own = ours(:recommend_all, ratings_file("20m"))
    other = peer(:recommend_all, ratings_file("20m"), THREADS)
    lead = other[:seconds] / own[:seconds]
    table "The best ten for 10,000 users of 20m", "ours", "implicit's item kNN", "lead", "target"
    row time(own[:seconds]), time(other[:seconds]), times(lead), target("recommend_all, 20m", lead, least: 3)
  end
end
