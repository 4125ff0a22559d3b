# frozen_string_literal: true

# With GC_STRESS=1, the collector runs at every allocation while the extension is at work. Stressing ActiveRecord too
# would take days, and only the extension can hold an object that the collector does not know of.
if ENV["GC_STRESS"]
  # Minor collections keep it bearable, and free any young object that is not marked.
  MINOR_ONLY = 0x01

  native = Recommendable::Native
  classes = native.constants.map { native.const_get(_1) }.grep(Module)
  [native.singleton_class, *classes, *classes.map(&:singleton_class)].each do |owner|
    stressed = Module.new
    owner.instance_methods(false).each do |name|
      stressed.define_method(name) do |*arguments, &block|
        GC.stress = MINOR_ONLY
        super(*arguments, &block&.then { calm(_1) })
      ensure
        GC.stress = false
      end
    end
    owner.prepend(stressed)
  end

  def calm(block)
    proc do |*values|
      GC.stress = false
      block.call(*values)
    ensure
      GC.stress = MINOR_ONLY
    end
  end
end
