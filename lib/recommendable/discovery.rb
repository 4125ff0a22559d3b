# frozen_string_literal: true

module Recommendable
  # Loads the models that use the macro. Without eager loading, Book can be asked for similar books before anything
  # has loaded the User that declares them.
  class Discovery
    MACRO = /^[^#\n]*\bacts_as_recommendable\b/
    CONCERN = /^\s*(included\b|def self\.included)/

    def initialize(loader)
      @loader = loader
    end

    def call
      files.each do |file|
        source = File.binread(file)
        next unless source.include?("acts_as_recommendable") && source.match?(MACRO)

        # A concern does not say who includes it.
        source.match?(CONCERN) ? @loader.eager_load : @loader.load_file(file)
      end
    end

    private

    def files = @loader.dirs.flat_map { |dir| Dir.glob("**/*.rb", base: dir).map { File.join(dir, _1) } }.uniq
  end
end
