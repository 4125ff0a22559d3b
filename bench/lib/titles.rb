# frozen_string_literal: true

# Made-up titles and blurbs, whose words are as unevenly common as a language's.
class Titles
  def initialize(seed)
    @random = Random.new(seed)
    @words = Array.new(50_000) { Array.new(@random.rand(3..9)) { ("a".ord + @random.rand(26)).chr }.join }
  end

  def words(count) = Array.new(count) { @words[(@words.size**@random.rand).to_i - 1] }.join(" ")
end
