# frozen_string_literal: true

module Recommendable
  # The files that a Dataset is read from, and what the caller has said about their layout.
  class RatingFiles
    PATH = { "a path" => /\A[^\0]+\z/ }.freeze

    def initialize(paths, layout)
      @paths = paths
      @layout = Options.with_defaults(layout, :file)
    end

    def read
      files = @paths.flat_map { |path| files_at(path) }
      encoding = @layout[:encoding]&.to_s
      Native::FileRows.read(files, { **@layout, encoding:, **Recommendable.config.to_native })
    end

    private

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
