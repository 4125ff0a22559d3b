# frozen_string_literal: true

module Recommendable
  # Ratings in native memory, for use without ActiveRecord.
  class Dataset
    ROWS_AT_A_TIME = 10_000

    COLUMN = { "a column's name" => [String, Symbol] }.freeze
    OPTIONAL_COLUMN = COLUMN.merge("false" => false).freeze
    FILE = {
      user: COLUMN, item: COLUMN, score: OPTIONAL_COLUMN, timestamp: OPTIONAL_COLUMN, decimal: %w[. ,],
      header: [true, false]
    }.freeze

    RULES = { **Options::RATINGS, **Options::CONTENT, content: { "a Recommendable::Content" => Content } }.freeze

    class << self
      # Reads files, or every file in a folder.
      def read(path, *paths, **options)
        Check.all(options, FILE.merge(RULES))
        # The core takes an empty name for "no such column".
        names = %i[user item score timestamp].to_h { [_1, options[_1] == false ? "" : options[_1]&.to_s] }
        layout = { header: options[:header], decimal: options[:decimal], **names }
        rows = Native::FileRows.read([path, *paths].flatten.flat_map { files_at(_1) }, Options.native(layout))
        allocate.tap { |dataset| dataset.send(:finish, rows, options, scored: rows.scored?) }
      end

      private

      def files_at(path)
        path = Check.one(:path, path.respond_to?(:to_path) ? path.to_path : path, { "a path" => /\A[^\0]+\z/ }).to_s
        return [path] unless File.directory?(path)

        files = Dir.glob("*", base: path).map { File.join(path, _1) }
        files.empty? ? raise(InputError, "#{path}: the folder is empty") : files
      end
    end

    attr_reader :feedback, :range, :native

    # Takes any Enumerable of [user_id, item_id], [user_id, item_id, score] or [user_id, item_id, score, time].
    def initialize(rows, **options)
      Check.all(options, RULES)
      Check.one(:rows, rows, { "an Enumerable" => Enumerable })
      builder = Native::Builder.new(false, Recommendable.config.memory_limit)
      width = nil
      # An enumerator may yield the same array each time.
      (rows.is_a?(Array) ? rows : rows.each_entry.lazy.map(&:dup)).each_slice(ROWS_AT_A_TIME) do |slice|
        width ||= Array.try_convert(slice.first)&.size
        builder.add_rows(slice, width.to_i)
      end
      finish(builder, options, scored: width != 2)
    end

    def similar_items(**options) = neighbors(:items, options)

    def similar_users(**options) = neighbors(:users, options)

    def fit(**options) = Model.new(self, options)

    def svd(**options) = Embedding.new(self, options)

    # Returns the datasets to train and to test on.
    def split(**options)
      Check.all(options, Evaluation::SPLITTING)
      @native.split(Options.native(Evaluation::DEFAULTS.merge(options))).map { |part| dup.tap { _1.native = part } }
    end

    # What it was told about its scores, as options.
    def scoring = { feedback:, range: }.compact

    def size = counts.fetch(:ratings)

    # The numbers of users, items and ratings, and what became of the other rows.
    def counts = @native.counts

    def inspect = "#<#{self.class} #{counts.first(3).map { |name, count| "#{name}: #{count}" }.join(", ")}>"

    protected

    attr_writer :native

    private

    def finish(rows, options, scored:)
      settings = Options.ratings(options, scored:)
      @feedback = settings[:feedback]
      @range = options[:range]
      @native = rows.finish(Options.native(settings))
      content = options[:content] or return
      @native = @native.blend(content.lists({}), Options.native({ blend: options.fetch(:blend, Options::BLEND) }))
    end

    def neighbors(side, options)
      Check.all(options, Options::SIMILARITY)
      Fitter.open(@native, Options.settings({ **scoring, **options }, scored: true)) do |fitter|
        partition = fitter.partition(side)
        Lists.new(fitter.neighbors(side, partition:), partition&.recall)
      end
    end
  end
end
