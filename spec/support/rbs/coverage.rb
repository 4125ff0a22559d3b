# frozen_string_literal: true

# Fails if the gem defines a method that has no signature, or has a signature for a method that is gone.

require "logger"
require "rails"
require "active_record"
require "rbs"
require "recommendable"
require "generators/recommendable/install_generator"

ROOT = File.expand_path("../../..", __dir__)

def modules(outer)
  inner = outer.constants(false).map { outer.const_get(_1) }.grep(Module).select { _1.name.start_with?("#{outer}::") }
  # Rails makes this one for each controller.
  inner.reject! { _1.name.end_with?("::HelperMethods") }
  [outer, *inner.flat_map { modules(_1) }]
end

def own_methods(owner)
  (owner.instance_methods(false) + owner.private_instance_methods(false)).select do |name|
    file = owner.instance_method(name).source_location&.first
    file ? file.start_with?("#{ROOT}/lib") : owner.inspect.include?("Native")
  end
end

loader = RBS::EnvironmentLoader.new.tap { _1.add(path: Pathname("#{ROOT}/sig")) }
builder = RBS::DefinitionBuilder.new(env: RBS::Environment.from_loader(loader).resolve_type_names)

def faults(owner, definition)
  signed = definition.methods.select { |_, method| method.defs.any? { _1.member.location.name.to_s.start_with?(ROOT) } }
  gone = signed.keys.reject { owner.method_defined?(_1) || owner.private_method_defined?(_1) }
  (own_methods(owner) - signed.keys).map { "#{owner} #{_1} has no signature" } + gone.map { "#{owner} #{_1} is gone" }
end

found = modules(Recommendable).flat_map do |mod|
  namespace = RBS::Namespace.parse("::#{mod.name.deconstantize}")
  type = RBS::TypeName.new(name: mod.name.demodulize.to_sym, namespace:)
  faults(mod, builder.build_instance(type)) + faults(mod.singleton_class, builder.build_singleton(type))
end
found.empty? ? puts("Every method has a signature") : abort(found.join("\n"))
