# frozen_string_literal: true

require "ripper"
require "tsort"

RSpec.describe "The layout of lib/recommendable" do
  # Each layer may use those before it, and each folder of a layer only itself.
  layers = [
    %w[version errors preview wording], %w[options], %w[configuration], %w[fitting], %w[plain],
    %w[compat], %w[database], %w[definition], %w[schema], %w[source], %w[sql_engine], %w[store], %w[relation],
    %w[target], %w[recompute reads], %w[macro], %w[jobs operations], %w[dashboard],
    %w[engine extension hooks railtie test_helper]
  ]
  apart = { "store" => %w[source sql_engine], "relation" => %w[source sql_engine store] }
  root = "#{App::ROOT}/lib/recommendable"

  define_method(:files) { Dir.glob("**/*.rb", base: root) }

  def folder(file) = file[/\A\w+/]

  # The constant that Zeitwerk expects of a file.
  def constant(file) = file.delete_suffix(".rb").sub(%r{\A(plain|compat|jobs)/}, "").delete("_").split("/")

  define_method(:names_in) do |file|
    tokens = Ripper.lex(File.read("#{root}/#{file}")).map do |_, type, text|
      (type == :on_const && text.match?(/[a-z]/)) || text == "::" ? text : " "
    end
    tokens.join.split.map { |name| name.downcase.delete_prefix("recommendable::").split("::") }
  end

  # The files whose constants a file names, looked up from the inside out as Ruby does.
  def used_by(file)
    owners = files.index_by { constant(_1) }
    nesting = constant(file)
    named = names_in(file).filter_map do |name|
      scope = nesting.size.downto(0).map { nesting.first(_1) }.find do |outer|
        owners.keys.any? { |path| path.first(outer.size + 1) == [*outer, name.first] }
      end
      name.size.downto(1).filter_map { owners[scope + name.first(_1)] }.first if scope
    end
    # A file opens the classes that it is nested in, and that is no use of them.
    named.uniq.reject { |other| nesting.first(constant(other).size) == constant(other) }
  end

  let(:uses) { files.index_with { used_by(_1) } }

  it "has a place for every folder" do
    expect(files.map { folder(_1) }.uniq).to match_array(layers.flatten)
  end

  it "lets a folder use only those before it" do
    expect(uses.fetch("recompute/output.rb")).to include("store/list_rows.rb", "recompute/silent_reporter.rb")
    forbidden = uses.flat_map do |file, others|
      own = folder(file)
      allowed = [own, *layers.take_while { _1.exclude?(own) }.flatten] - apart.fetch(own, [])
      others.reject { allowed.include?(folder(_1)) }.map { "#{file} uses #{_1}" }
    end
    expect(forbidden).to be_empty
  end

  it "has no cycle among its files" do
    each_file = ->(&visit) { uses.each_key(&visit) }
    each_use = ->(file, &visit) { uses.fetch(file).each(&visit) }
    expect(TSort.strongly_connected_components(each_file, each_use).select(&:many?)).to be_empty
  end

  it "keeps Rails out of the folders that plain Ruby needs" do
    plain = files.select { layers.first(5).flatten.include?(folder(_1)) }
    expect(plain.flat_map { names_in(_1) }.map(&:first) & %w[activerecord arel rails]).to be_empty
  end

  it "has signatures in the same places" do
    signed = Dir.glob("**/*.rbs", base: "#{App::ROOT}/sig/recommendable").map(&:chop)
    expect(signed - %w[native.rb install_generator.rb]).to match_array(files - %w[extension.rb hooks.rb])
  end
end
