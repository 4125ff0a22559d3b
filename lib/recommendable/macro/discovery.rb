# frozen_string_literal: true

module Recommendable
  module Macro
    # Finds the app's files that use the macro, and loads them.
    class Discovery
      MACRO = /^[^#\n]*\bacts_as_recommendable\b/
      CONCERN = /^\s*(included\b|def self\.included)/
      WITHOUT_MODELS = %w[channels components controllers helpers jobs mailers views].freeze

      def initialize(loader)
        @loader = loader
        @files = Concurrent::Array.new(find_files)
      end

      def done? = @files.empty?

      # Loading one model loads others, each of which would start this again.
      def load_models
        return if Thread.current[:recommendable_discovering]

        begin
          Thread.current[:recommendable_discovering] = true
          @files.dup.each { |file| load_model(file) }
        ensure
          Thread.current[:recommendable_discovering] = false
        end
      end

      private

      def load_model(file)
        @loader.load_file(file)
        @files.delete(file)
      rescue StandardError, ScriptError
        # The file is ignored by the autoloader, or is broken. Whoever names its class will be told why.
        @files.delete(file)
      end

      # A concern does not say who includes it, so the files that name it are loaded too.
      def find_files
        sources = ruby_files.index_with { |file| File.binread(file) }
        users = sources.select { |_file, source| uses_macro?(source) }
        concerns = users.select { |_, source| source.match?(CONCERN) }
        names = concerns.keys.map { |file| /\b#{Regexp.escape(File.basename(file, ".rb").delete("_"))}\b/i }

        users.keys | sources.select { |_, source| names.any? { |name| source.match?(name) } }.keys
      end

      # Looking for the name alone is far quicker, and rules out nearly every file.
      def uses_macro?(source) = source.include?("acts_as_recommendable") && source.match?(MACRO)

      def ruby_files
        folders = @loader.dirs.reject { |folder| WITHOUT_MODELS.include?(File.basename(folder)) }
        files = folders.flat_map do |folder|
          Dir.glob("**/*.rb", base: folder).map { |file| File.join(folder, file) }
        end
        files.uniq.select { |file| File.file?(file) }
      end
    end
  end
end
