# frozen_string_literal: true

require_relative "titles"

# The best 100 by TF-IDF and by Levenshtein, from strings in memory, beside scikit-learn with similaripy, and RapidFuzz.
class ContentSuite
  include Harness

  WORDS = { "text" => 30, "levenshtein" => 4 }.freeze

  def run(counts)
    table "Content", "kind", "items", "ours", "peer", "lead", "share of the peer's best ten scores"
    WORDS.keys.product(counts.empty? ? %w[5000 50000] : counts) do |kind, count|
      path = texts_file(Integer(count), WORDS[kind])
      own, other = ours(:content, kind, path), peer(:content, kind, path, THREADS)
      same = own[:scores].flatten.zip(other[:scores].flatten).count { (_1 - _2).abs < 1e-4 }
      row kind, count, cost(own), cost(other), times(other[:seconds] / own[:seconds]), *rounded(same / 1000.0)
    end
  end

  private

  def texts_file(count, words)
    titles = Titles.new(Integer(SEED))
    "#{WORK}/texts.txt".tap { File.write(_1, Array.new(count) { "#{titles.words(words)}\n" }.join) }
  end
end
