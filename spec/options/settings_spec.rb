# frozen_string_literal: true

RSpec.describe Recommendable::Options::Settings do
  it "is frozen, and refuses a name that is not in the table" do
    expect(described_class.new(metric: :cosine)).to be_frozen
    expect { described_class.new(metrik: :cosine) }.to raise_error(ArgumentError, /no setting :metrik/)
  end

  it "works its defaults out anew when an option changes" do
    settings = described_class.new(scored: false)
    expect(settings).to have_attributes(feedback: :implicit, duplicates: :max, shrinkage: 10, algorithm: :ridge)
    expect(settings.with(scored: true, metric: :cosine, engine: :sql))
      .to have_attributes(feedback: :explicit, duplicates: :last, shrinkage: 0, algorithm: :item_knn)
  end

  it "has each of the macro's options in the reference" do
    names = Recommendable::Options.names(*Recommendable::Definition::Validation::GROUPS)
    reference = File.read("#{App::ROOT}/docs/reference.md")
    expect(names.reject { reference.include?("`#{_1}:`") }).to be_empty
  end
end
