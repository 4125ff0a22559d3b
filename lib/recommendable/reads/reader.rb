# frozen_string_literal: true

module Recommendable
  module Reads
    # What every kind of read shares. A reader serves one call.
    class Reader
      # A list in another order is made of so many of the best.
      DEPTH = 500
      SUBJECTS_AT_A_TIME = 1000

      # +tenant+ is the one that the caller passed, if any.
      def initialize(definition, operation, tenant)
        @definition = definition
        @operation = operation
        @schema = Schema.of(definition)
        @tenant = tenant
      end

      private

      attr_reader :definition, :schema

      delegate :settings, :explaining, to: :definition, private: true
      delegate :users, :items, :tenancy, to: :schema, private: true

      def target_of(subject) = Target.new(definition, tenancy.of(subject, @tenant))

      def require_part(part)
        return if definition.parts.include?(part)

        explaining { raise OptionError, "build: leaves out #{part.inspect}. Add it, and recompute" }
      end

      # Yields a model with its build and its lists. Returns nil if there is none.
      def serve(target, part, &block)
        require_part(part)
        from_store(target, part) { |store| store.models.serve(part, &block) }
      end

      # Yields the Scoring of the build that is serving. Returns nil if there is none.
      def with_scoring(target)
        found = serve(target, :recommendations) { |served| yield Scoring.new(target, served) }
        return found if found || !settings.friends_of_friends?

        # Friends are counted from the rows, and need a build only for the filler.
        yield Scoring.new(target, Store::Models::Served.new(model: Native::Ranker.empty))
      end

      # A lazy relation of +scope+. The block gives its ranker.
      def list(target, table, scope, subject, **terms, &ranker)
        terms = { limit: settings.limit, depth:, about: about(target, subject), **terms }
        Relation::Plan.new(table, scope, **terms, &ranker).relation
      end

      # A list of all the +given+ items. The block takes the request, and gives the ranker that sorts them.
      def sorted(target, given, user, options)
        request = Request.new(items, options, include_seen: true)
        # A limit or a list decides its rows by its own order, which is about to be replaced.
        ordered = given.limit_value || given.offset_value || given.is_a?(Relation::List)
        scope = request.narrow(ordered ? given.only(:includes, :preload, :eager_load, :select) : given)

        list(target, recommendation_table, scope, user, limit: nil, depth: Float::INFINITY) do
          Sorted.new(yield(request), excluded: request.excluded, members: (given.pluck(items.attribute) if ordered))
        end
      end

      def recommendation_table = Relation::ScoreTable.new(items, :recommendation_score)

      def depth = [DEPTH, settings.limit].max

      def about(target, subject)
        { recommender: definition.name, operation: @operation, subject:, tenant: target.tenant }
      end

      # Yields each tenant's target with a batch of its subjects. The block returns their lists, and this
      # returns them all, as { subject => [records] }.
      def each_batch(entity, given)
        subjects = given.to_a.uniq
        rule = { "#{entity.model} records" => entity.model }
        subjects.each { |subject| Options::Rule.check(entity.side, subject, rule) }

        lists = subjects.index_with(nil)
        subjects.group_by { |subject| tenancy.of(subject, @tenant) }.each do |tenant, own|
          own.each_slice(SUBJECTS_AT_A_TIME) { |batch| lists.merge!(yield(Target.new(definition, tenant), batch)) }
        end
        lists
      end

      # The block gives a subject's scope, which is one for all unless candidates: asks who they are.
      def scopes_by_subject(subjects, &scope)
        schema.candidates.personal? ? subjects.index_with(&scope) : subjects.index_with(yield(subjects.first))
      end

      # Takes { subject => scope }. The block is the ranker of Relation::ManyLists.
      def many_lists(target, scopes, score_name, limit, &rank)
        lists = Relation::ManyLists.new(Relation::ScoreTable.new(items, score_name), limit, &rank)
        lists.load(scopes) { |subject| about(target, subject) }
      end

      # Yields the target's store, and if that has no build, the one that served before the macro was edited.
      # The block returns nil where it finds nothing.
      def from_store(target, part, key: nil)
        found = yield target.store
        return found unless found.nil?

        build = target.store.builds.active
        log_absence(target.store, build, part, key)
        earlier = target.predecessor.store_for(schema.entity(Options::Parts.side(part))) unless build
        yield earlier if earlier
      end

      # The records that may appear in a list for the subject.
      def visible(target, entity, list, subject, base: entity.model.default_scoped)
        schema.candidates.narrow(tenancy.narrow(base, target.tenant), entity, list, subject)
      end

      # An empty list looks the same whatever its cause, so the log tells the causes apart.
      def log_absence(store, build, part, key)
        logger = ActiveRecord::Base.logger
        if !build&.parts&.include?(part)
          logger&.warn { "#{store} has never been built. Run bin/rails recommendable:recompute" }
        elsif build.empty?
          logger&.info { "#{store} had no ratings when it was built" }
        elsif key
          logger&.debug { "#{store}: #{key.inspect} had nothing in common with another in #{part}" }
        end
      end
    end
  end
end
