# frozen_string_literal: true

module Recommendable
  # The files that a Dataset is read from, and what the caller has said about their layout.
  class RatingFiles
    COLUMNS = %i[user item score timestamp].freeze
    PATH = { "a path" => /\A[^\0]+\z/ }.freeze

    def initialize(paths, layout)
      @paths = paths
      @layout = Options.with_defaults(layout, :file)
    end

    def read
      files = @paths.flat_map { |path| files_at(path) }
      Native::FileRows.read(files, { **@layout, **column_names, **Recommendable.config.to_native })
    end

    private

    # The core takes an empty name for "no such column".
    def column_names
      @layout.slice(*COLUMNS).transform_values { |name| name == false ? "" : name&.to_s }
    end

    def files_at(path)
      path = path.to_path if path.respond_to?(:to_path)
      path = Options::Rule.check(:path, path, PATH).to_s
      return [path] unless File.directory?(path)

      names = Dir.glob("*", base: path)
      raise InputError, "#{path}: the folder is empty" if names.empty?

      names.map { |name| File.join(path, name) }
    end
  end
end
