# frozen_string_literal: true

module Recommendable
  # Ratings in native memory, for use without ActiveRecord.
  class Dataset
    ROWS_AT_A_TIME = 10_000

    class << self
      # Reads files, or every file in a folder.
      def read(path, *paths, content: nil, **options)
        Options.check(options, :file, :scores, :dataset)
        layout = options.slice(*Options.names(:file))
        rows = RatingFiles.new([path, *paths].flatten, layout).read

        dataset = allocate
        dataset.send(:fill, rows, content, scored: rows.scored?, **options.except(*layout.keys))
        dataset
      end

      # Scores a model of one dataset on another.
      def evaluate(train:, test:, **options, &on_list)
        { train:, test: }.each { |name, given| Options::Rule.check(name, given, { "a Dataset" => Dataset }) }
        Options.check(options, *Fitting::Experiment::MODEL_GROUPS, :scoring)
        changes, protocol = Fitting::Experiment.sort_options(options)

        settings = train.settings.with(**changes)
        evaluation = Fitting::Evaluation.new(train.native, test.native, protocol)
        evaluation.run(settings, opinions: settings.opinions? && test.settings.opinions?, &on_list)
      end
    end

    attr_reader :native, :settings

    # Takes any Enumerable of [user_id, item_id], with an optional score and then an optional time.
    def initialize(rows, content: nil, **options)
      Options.check(options, :scores, :dataset)
      Options::Rule.check(:rows, rows, { "an Enumerable" => Enumerable })

      builder = Native::Builder.new(false, Recommendable.config.memory_limit)
      width = nil
      # An enumerator may yield the same array each time.
      rows = rows.each_entry.lazy.map(&:dup) unless rows.is_a?(Array)
      rows.each_slice(ROWS_AT_A_TIME) do |slice|
        width ||= Array.try_convert(slice.first)&.size
        builder.add_rows(slice, width.to_i)
      end
      fill(builder, content, scored: width != 2, **options)
    end

    def similar_items(**options) = neighbors(:items, options)

    def similar_users(**options) = neighbors(:users, options)

    def fit(**options)
      Options.check(options, :scores, :similarity, :model, :output)
      Model.new(native, settings.with(**options))
    end

    def svd(**options)
      Options.check(options, :similarity, :svd, only: %i[factors seed min_overlap])
      Embedding.new(native, settings.with(**options))
    end

    # Returns the datasets to train and to test on.
    def split(split: :random, **options)
      protocol = Options.with_defaults(Options.check({ split:, **options }, :split), :split)
      parts = native.split(protocol.merge(Recommendable.config.to_native))
      parts.map { |part| dup.replace_ratings(part) }
    end

    def experiment(options)
      changes, protocol = Fitting::Experiment.sort_options(options)
      Fitting::Experiment.new(native, settings.with(**changes), protocol)
    end

    def feedback = settings.feedback

    def size = counts.fetch(:ratings)

    # The numbers of users, items and ratings, and what became of the other rows.
    def counts = native.counts

    def inspect
      sizes = counts.slice(:users, :items, :ratings).map { |name, count| "#{name}: #{count}" }
      "#<#{self.class} #{sizes.join(", ")}>"
    end

    protected

    def replace_ratings(native)
      @native = native
      self
    end

    private

    def fill(rows, content, **options)
      Options::Rule.check(:content, content, { "a Recommendable::Content" => [Content, nil] })
      @settings = Options::Settings.new(**options)
      @native = rows.finish(settings.to_native)
      @native = native.blend(content.lists, settings.to_native) if content
    end

    def neighbors(side, options)
      Options.check(options, :similarity)
      Fitting::Fitter.open(native, settings.with(**options)) do |fitter|
        partition = fitter.partition(side)
        Lists.new(fitter.neighbors(side, partition:), partition&.recall)
      end
    end
  end
end
