# frozen_string_literal: true

require "set"

# Hides every rating of a tenth of the items, and a fifth of the others, and asks what content gets back.
class ColdStart
  attr_reader :train

  # Takes [user, item, score] rows, and a Recommendable::Content.
  def initialize(rows, content, feedback:, seed:)
    random = Random.new(seed)
    @hidden = rows.map { _1[1] }.uniq.select { random.rand < 0.1 }.to_set
    cold, warm = rows.partition { @hidden.include?(_1[1]) }
    test, @train = warm.partition { random.rand < 0.2 }
    @wanted = cold.group_by(&:first).transform_values { |own| own.to_set { _1[1] } }
    @test = Recommendable::Dataset.new(test, feedback:)
    @plain, @blended = [{}, { content: }].map { Recommendable::Dataset.new(@train, feedback:, **_1) }
  end

  # Precision is the share of suggested hidden items that their user had in fact rated.
  def figures
    model = @blended.fit
    users = @train.map(&:first).uniq
    unasked = users.flat_map { |user| hits(user, model.recommend(user)) }
    asked = users.flat_map { |user| hits(user, model.recommend(user, among: @hidden)) }
    {
      chance: users.sum { @wanted[_1].to_a.size }.fdiv(users.size * @hidden.size),
      asked: asked.count(true).fdiv(asked.size), unasked: unasked.count(true).fdiv(unasked.size),
      places: unasked.size.fdiv(users.size * 10), plain: ndcg(@plain), blended: ndcg(@blended)
    }
  end

  private

  def hits(user, list) = list.map(&:first).select { @hidden.include?(_1) }.map { @wanted[user]&.include?(_1) }

  def ndcg(train) = Recommendable.evaluate(train:, test: @test).ndcg
end
