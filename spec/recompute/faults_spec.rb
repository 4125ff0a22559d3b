# frozen_string_literal: true

RSpec.describe "Faults", :processes do
  include Library
  include Processes

  # In one generation book 1 goes with the even books, and in the next with the odd ones.
  def generation(number)
    Rating.where(user_id: 1..3).delete_all
    rate((1..3).index_with { [1, *(2 + number..21).step(2)].index_with(5) })
  end

  def answers = [book(1).similar_books.ids, Book.recommended_for([1], fallback: false).ids.sort]

  def whole(number) = [(2 + number..21).step(2).to_a] * 2

  def stored_builds
    [connection.select_values("SELECT id FROM recommendable_builds"),
     connection.select_values("SELECT DISTINCT build_id FROM recommendable_lists")]
  end

  def expect_recovery
    build = Recommendable.recompute.first
    expect([answers, stored_builds]).to eq([whole(1), [[build.id]] * 2])
  end

  on_databases do
    before do
      library(metric: :cosine)
      generation 0
      rate 9 => { 30 => 5 }
      Recommendable.recompute
      generation 1
    end

    %i[read similar_items write similar_users recommendations predictions].each do |phase|
      it "survives kill -9 during #{phase}" do
        expect(child { recompute_until(phase) { Process.kill("KILL", Process.pid) } }.call).to be_nil
        expect([answers, status]).to match([whole(0), /died; the next one cleans up/])
        expect_recovery
      end
    end

    it "survives kill -9 after any one statement" do
      seen = (1..).lazy.map do |fatal|
        finished = child do
          count = 0
          ActiveSupport::Notifications.subscribe("sql.active_record") do |event|
            Process.kill("KILL", Process.pid) if event.payload[:name] != "SCHEMA" && (count += 1) == fatal
          end
          Recommendable.recompute.size
        end.call
        finished || answers
      end
      expect(seen.take_while { _1 != 1 }.to_a.chunk(&:itself).map(&:first)).to eq([whole(0), whole(1)])
      expect_recovery
    end

    it "frees the lease and records the failure on Ctrl-C" do
      expect { recompute_until(:similar_users) { raise Interrupt } }.to raise_error(Interrupt)
      expect([answers, status]).to match([whole(0), /the last recompute failed.*Interrupt/])
      expect_recovery
    end

    it "runs one of two recomputes, and the other says so" do
      second = nil
      recompute_until(:write) { second = in_another_process("Recommendable.recompute") }
      expect([second, answers]).to match([/User.books is already being recomputed by process #{Process.pid}/, whole(1)])
    end

    def in_another_process(code)
      script = <<~RUBY
        %w[logger active_record recommendable].each { require _1 }
        ActiveRecord::Base.establish_connection(ARGV[0])
        class User < ActiveRecord::Base; acts_as_recommendable :books; end
        #{code}
      RUBY
      Open3.capture2e(RbConfig.ruby, "-I#{App::ROOT}/lib", "-e", script, Databases::URLS[database]).first
    end

    it "takes over from a silent holder, who can then write nothing" do
      expect do
        recompute_until(:similar_users) do
          connection.update("UPDATE recommendable_builds SET updated_at = #{connection.quote(1.hour.ago)}")
          Recommendable.recompute
        end
      end.to raise_error(Recommendable::BusyError, /was taken over/)
      expect([answers, stored_builds.map(&:size)]).to eq([whole(1), [1, 1]])
    end

    it "never shows readers in other processes an empty or mixed list, and lets the app write" do
      stop = File.join(Databases::FOLDER, "stop-#{database}")
      # Each reader makes its file once it has seen the lists change.
      changed = Array.new(2) { "#{stop}-changed-#{_1}" }
      readers = changed.map do |file|
        child do
          seen = []
          until File.exist?(stop)
            seen |= answers
            FileUtils.touch(file) if seen.many?
            Rating.create!(user_id: 9, book_id: 30, stars: 5)
            sleep 0.005
          end
          seen.sort
        end
      end
      500.times do |round|
        break if round >= 12 && changed.all? { File.exist?(_1) }

        generation(round % 2)
        Recommendable.recompute
      end
      FileUtils.touch(stop)
      expect(readers.map(&:call)).to all(eq([whole(0).first, whole(1).first]))
    ensure
      FileUtils.touch(stop)
    end

    it "recomputes and reads in a forked child" do
      answers
      expect(child { Recommendable.recompute && answers }.call).to eq(whole(1))
    end

    it "sees an open transaction's rows, and leaves nothing after its rollback" do
      [1, 0].each do |number|
        ActiveRecord::Base.transaction do
          generation number
          Recommendable.recompute
          expect(answers).to eq(whole(number))
          raise ActiveRecord::Rollback
        end
        expect(answers).to eq(whole(0))
      end
    end

    it "reads again when its build is replaced between two statements" do
      Book.popular_items
      replaced = false
      replace = lambda do |event|
        next unless event.payload[:sql].start_with?("SELECT token") && !replaced

        replaced = true
        Recommendable.recompute
      end
      ids = ActiveSupport::Notifications.subscribed(replace, "sql.active_record") do
        Book.recommended_for([1], fallback: false).ids
      end
      expect(ids.sort).to eq(whole(1).last)
    end
  end

  on_databases :postgresql, :mysql do
    { reading: /COUNT.* FROM .ratings/, writing: /UPDATE .recommendable_builds/ }.each do |moment, statement|
      it "survives a connection that is dropped while #{moment}" do
        library(metric: :cosine)
        generation 0
        Recommendable.recompute
        generation 1
        Recommendable.config.batch_size = 5
        dropping_after(statement) { expect { Recommendable.recompute }.to raise_error(ActiveRecord::ActiveRecordError) }
        expect([answers, status]).to match([whole(0), /the last recompute failed/])
        expect_recovery
      end
    end

    def dropping_after(statement, &block)
      own = connection.select_value(database == :mysql ? "SELECT CONNECTION_ID()" : "SELECT pg_backend_pid()")
      drop = database == :mysql ? "KILL #{own}" : "SELECT pg_terminate_backend(#{own}, 5000)"
      subscriber = lambda do |event|
        next unless own && event.payload[:sql].match?(statement)

        Thread.new { ActiveRecord::Base.with_connection { _1.execute(drop) } }.join
        own = nil
      end
      ActiveSupport::Notifications.subscribed(subscriber, "sql.active_record", &block)
    end
  end

  on_databases :sqlite do
    it "survives a full disk" do
      library(metric: :cosine)
      generation 0
      Recommendable.recompute
      generation 1
      rate 50 => (100..400).index_with(5)
      connection.execute("VACUUM")
      connection.execute("PRAGMA max_page_count = #{connection.select_value("PRAGMA page_count") + 5}")
      expect { Recommendable.recompute }.to raise_error(ActiveRecord::StatementInvalid, /disk is full/)
      expect(answers).to eq(whole(0))
      connection.execute("PRAGMA max_page_count = 1000000")
      expect_recovery
    end
  end
end
