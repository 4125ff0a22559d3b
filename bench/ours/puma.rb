# frozen_string_literal: true

require "net/http"
require "timeout"
require "tmpdir"
require_relative "../lib/measure"
require_relative "../lib/tables"
require_relative "../lib/probe"

# Three Puma workers of five threads each are read from throughout ten recomputes. Takes the number of books.
class Server
  WORKERS = 3

  def initialize(log)
    options = %W[--bind tcp://127.0.0.1:0 --workers #{WORKERS} --threads 5:5 --preload #{__dir__}/puma.ru]
    puma = ["-rpuma/cli", "-e", "$stdout.sync = true; Puma::CLI.new(ARGV).run", "--", *options]
    @pid = spawn(RbConfig.ruby, "-I#{__dir__}/../../lib", *puma, %i[out err] => log)
    Timeout.timeout(60) { sleep 0.05 until (@port = File.read(log)[/Listening on .*:(\d+)/, 1]) }
  end

  def get(path) = JSON.parse(Net::HTTP.new("127.0.0.1", @port, nil).get(path).body)

  # Each worker's highest memory so far, by its pid.
  def peaks
    peaks = {}
    peaks.merge!(Array.new(8) { Thread.new { get("/memory") } }.to_h(&:value)) until peaks.size == WORKERS
    peaks
  end

  # Returns each user who was asked about during the block, with their lists.
  def read
    reading = true
    readers = Probe::USERS.map do |id|
      Thread.new { [].tap { |answers| answers << [id, get("/?#{id}")] while reading && sleep(0.1) } }
    end
    yield
    reading = false
    readers.flat_map(&:value)
  end

  def stop = Process.kill("TERM", @pid) && Process.wait(@pid)
end

def rebuild(round)
  Probe.half = round % 2
  Recommendable.recompute
  Probe::USERS.index_with { Probe.lists(_1) }
end

Tables.create
Tables.library(users: 2000, books: 500, ratings: 20_000)
Tables.index
rebuild(0)
Dir.mktmpdir do |folder|
  ActiveRecord::Base.connection_handler.clear_all_connections!(:all)
  server = Server.new("#{folder}/log")
  # The base is that of workers that have served a model of no size to speak of.
  server.read { sleep 5 }
  base = server.peaks

  books = Integer(ARGV.first)
  %i[ratings users books].each { Tables.connection.execute("DELETE FROM #{_1}") }
  Tables.library(users: books / 2, books:, ratings: 5 * books)
  Tables.analyze
  truths = [rebuild(0)]
  answers = server.read { (1..10).each { truths << rebuild(_1) } }
  abort "the builds do not differ" if truths.uniq.size != 2

  wrong = answers.sum { |id, lists| lists.each_index.count { |list| truths.none? { _1[id][list] == lists[list] } } }
  stale = Probe::USERS.count { server.get("/?#{_1}") != truths.last[_1] }
  Measure.report(lists: 3 * answers.size, wrong: wrong + stale, base: base.values.max,
                 growth: server.peaks.map { |pid, peak| peak - base[pid] }.max,
                 stored: Tables.stored_bytes(:predictions) + Tables.stored_bytes(:recommendations))
ensure
  server&.stop
end
