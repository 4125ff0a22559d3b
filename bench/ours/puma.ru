# frozen_string_literal: true

require_relative "../lib/probe"
require_relative "../lib/measure"

ActiveRecord::Base.connection_handler.clear_all_connections!(:all)

run(lambda do |env|
  answer = case env["PATH_INFO"]
           when "/memory" then [Process.pid, Measure.megabytes("VmHWM")]
           else Probe.lists(Integer(env["QUERY_STRING"]))
           end
  [200, {}, [JSON.generate(answer)]]
end)
