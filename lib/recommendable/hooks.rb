# frozen_string_literal: true

# Joins ActiveRecord and Rails, whether they are loaded before the gem, after it or never.

add_hooks = lambda do
  ActiveSupport.on_load(:active_record) { extend Recommendable::Macro }

  if defined?(Rails::Railtie)
    require_relative "railtie"
  else
    ActiveSupport.on_load(:before_configuration) { require_relative "railtie" }
  end
end

if defined?(ActiveSupport.on_load)
  add_hooks.call
else
  watch = TracePoint.new(:end) do |trace|
    next unless defined?(ActiveSupport) && trace.self.equal?(ActiveSupport)
    next unless ActiveSupport.respond_to?(:on_load)

    watch.disable
    add_hooks.call
  end
  watch.enable
end
