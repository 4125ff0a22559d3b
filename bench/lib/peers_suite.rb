# frozen_string_literal: true

# From 1m in PostgreSQL to similar items, beside disco and one SQL self-join; and the SQL engine beside that too.
class PeersSuite
  include Harness

  def run(_arguments)
    load_database("postgresql", "1m")
    table "1m in PostgreSQL", "contestant", "cost", "against ours", "target"
    own = recompute
    row "ours", cost(own), "", ""
    disco(own, ruby("peers/disco"))
    self_join(own, ruby("peers/self_join"), recompute(engine: :sql, metric: :pearson, min_overlap: 1))
  end

  private

  def recompute(**options) = ours(:recompute, { build: :similar_items, **options }.to_json)

  def disco(own, disco)
    return row("disco", "not run: it is not on RUBYLIB", "", "") if disco.empty?

    speed, memory = %i[seconds megabytes].map { disco[_1].fdiv(own[_1]) }
    row "disco, 20 a list", cost(disco), "#{times(speed)}; memory #{times(memory)}",
        "#{target("lead over disco", speed, least: 12)}; #{target("disco's memory over ours", memory, least: 3)}"
  end

  def self_join(own, join, sql)
    abort "the scores differ" unless join[:scores].zip(sql[:scores]).all? { (_1 - _2).abs < 1e-5 }

    lead, share = join[:seconds] / own[:seconds], sql[:seconds] / join[:seconds]
    row "one self-join", time(join[:seconds]), times(lead), target("lead over a self-join", lead, least: 150)
    row "engine: :sql", cost(sql), times(sql[:seconds] / own[:seconds]),
        target("engine: :sql, of a self-join", share, most: 1)
  end
end
