# frozen_string_literal: true

# Sidekiq processes for an App, and the Redis between them, on a private socket.
class Workers
  def self.run(app)
    yield workers = new(app)
  ensure
    workers&.stop
  end

  def initialize(app)
    @app = app
    @pids = []
    socket = "#{app.folder}/redis.sock"
    # Sidekiq brings its own adapter to a newer Rails, if it is loaded before the app starts.
    application = File.read("#{app.folder}/config/application.rb")
    app.write "config/application.rb", application.sub("module Demo", %(require "sidekiq"\n\n\\0))
    app.write "config/initializers/sidekiq.rb", <<~RUBY
      %i[configure_server configure_client].each { |side| Sidekiq.send(side) { _1.redis = { url: "unix://#{socket}" } } }
      Rails.application.config.after_initialize { ActiveJob::Base.queue_adapter = :sidekiq }
    RUBY
    options = ["--port", "0", "--unixsocket", socket, "--save", ""]
    @pids << spawn("redis-server", *options, chdir: app.folder, out: File::NULL)
    wait_until("Redis starts") { File.socket?(socket) }
  end

  def start
    command = [RbConfig.ruby, "-rbundler/setup", "-rsidekiq/cli", "-e", "Sidekiq::CLI.instance.tap(&:parse).run"]
    log = ["#{@app.folder}/sidekiq.log", "a"]
    @pids << spawn(@app.env, *command, "--", "-c", "1", chdir: @app.folder, %i[out err] => log)
  end

  def kill(pid)
    Process.kill("KILL", @pids.delete(pid))
    Process.wait(pid)
  end

  def stop = @pids.reverse.each { kill(_1) }

  def wait_until(what)
    Timeout.timeout(90) { sleep 0.05 until yield }
  rescue Timeout::Error
    raise "waited in vain until #{what}\n#{Dir.glob("#{@app.folder}/sidekiq.log").map { File.read(_1) }.join}"
  end
end
