# frozen_string_literal: true

require "zlib"

RSpec.describe Recommendable::Dataset, ".read" do
  around { |example| Dir.mktmpdir { |folder| Dir.chdir(folder) { example.run } } }

  def read(text, name: "ratings.csv", **options)
    File.binwrite(name, text)
    described_class.read(name, **options)
  end

  def lists(dataset) = dataset.similar_items(metric: :euclidean, min_overlap: 1).to_h

  let(:clean) { lists(described_class.new([[1, 10, 4.5], [1, 20, 3], [2, 10, 1], [2, 30, 5]])) }

  {
    "no header" => "1,10,4.5\n1,20,3\n2,10,1\n2,30,5\n",
    "MovieLens's ratings.csv" => "userId,movieId,rating,timestamp\n1,10,4.5,9\n1,20,3.0,9\n2,10,1.0,9\n2,30,5.0,9\n",
    "MovieLens's u.data" => "1\t10\t4.5\t9\n1\t20\t3\t9\n2\t10\t1\t9\n2\t30\t5\t9\n",
    "MovieLens's ratings.dat" => "1::10::4.5::9\n1::20::3::9\n2::10::1::9\n2::30::5::9",
    "the Netflix Prize's layout" => "10:\n1,4.5,2005-09-06\n2,1,2005-05-13\n20:\n1,3,2005-10-19\n30:\n2,5,2004-01-01\n",
    "semicolons and decimal commas" => "user;item;score\n1;10;4,5\n1;20;3\n2;10;1,0\n2;30;5\n",
    "a BOM, CRLF and blank rows" => "\uFEFFuser,item,score\r\n1,10,4.5\r\n\r\n1,20,3\r\n,,\r\n2,10,1\r\n2,30,5\r\n",
    "UTF-16" => "\uFEFFuser\titem\tscore\n1\t10\t4.5\n1\t20\t3\n2\t10\t1\n2\t30\t5\n".encode("UTF-16LE"),
    "a title" => "Ratings 2024,,\nExported by us\n\nuser,item,score\n1,10,4.5\n1,20,3\n2,10,1\n2,30,5\n",
    "other case and order" => "ID,Stars,Book ID,Note,USER_ID\n1,4.5,10,,1\n2,3,20,\"a, b\",1\n3,1,10,,2\n4,5,30,,2\n",
    "ids saved as floats, or with a stray space" => "user,item,score\n1,10.0,4.5\n1 ,20.0,3\n2,10.0,1\n2,30.0,5\n",
    "an index from pandas" => ",user,item,score\n0,1,10,4.5\n1,1,20,3\n2,2,10,1\n3,2,30,5\n",
    "a last column with no name" => "user,item,rating,\n1,10,4.5,1\n1,20,3,1\n2,10,1,1\n2,30,5,1\n",
    "one unknown id beside a known one" => "recipe_id,user_id,rating\n10,1,4.5\n20,1,3\n10,2,1\n30,2,5\n",
    "RecBole's names" =>
      "item_id:token\tuser_id:token\trating:float\n10\t1\t4.5\n20\t1\t3\n10\t2\t1\n30\t2\t5\n",
    "runs of spaces" => " 1  10  4.5\n 1  20  3\n 2  10  1\n 2  30  5\n",
    "bars and decimal commas" => "1|10|4,5\n1|20|3,0\n2|10|1,0\n2|30|5,0\n",
    "joined files" => "\uFEFFuser,item,score\n1,10,4.5\n1,20,3\n\uFEFFuser,item,score\n2,10,1\n2,30,5\n",
    "quotes and spaces" => "\"1\", 10, 4.5\n\"1\", 20, 3\n\"2\", 10, 1\n\"2\", 30, 5\n",
    "a later rating first" =>
      "user,item,score,date\n1,10,4.5,2024-02-01 10:00\n1,10,2,2024-01-31\n1,20,3,\n2,10,1,\n2,30,5,\n"
  }.each do |form, text|
    it("reads #{form}") { expect(lists(read(text))).to eq(clean) }
  end

  [
    "alice,dune\nbob,dune\nbob,emma\ncarol,1984\n", "ann,dune,NA\nbob,dune,4\nbob,emma,3\ncy,emma,1\n",
    "alice,book,5\nreader,book,3\nbob,film,4\ncy,film,1\n", "Shop::User/1,1,5\nShop::User/2,1,5\n" * 2,
    "user,item\nfe80::1,1\nfe80::2,1\nfe80::3,1\nfe80::3,2\n", "1,2,3,2024-01-01 10:00:00\n" * 4
  ].each do |text|
    it("loses no row of #{text[0, 24].inspect}") { expect(read(text).counts).to include(rows: 4, null_key: 0) }
  end

  {
    "unknown names" => [
      "Exported, 2024\nkunde,buch,note\n1,10,4.5\n1,20,3\n2,10,1\n2,30,5\n",
      { user: "kunde", item: :buch, score: "Note" }
    ],
    "two unknown ids" =>
      ["recipe_id,reviewer_id,rating\n10,1,4.5\n20,1,3\n10,2,1\n30,2,5\n", { user: "reviewer_id" }],
    "the item first" => ["10,1,4.5\n20,1,3\n10,2,1\n30,2,5\n", { user: 1, item: 0 }],
    "times before scores" =>
      ["1,10,881250949,4.5\n1,20,881250949,3\n2,10,881250949,1\n2,30,881250949,5\n", { timestamp: 2, score: 3 }],
    "numbered columns from pandas" =>
      [",0,1,2\n0,1,10,4.5\n1,1,20,3\n2,2,10,1\n3,2,30,5\n", { header: true, user: 1, item: 2, score: 3 }],
    "an index from R" => [
      %("","V1","V2","V3"\n"1",1,10,4.5\n"2",1,20,3\n"3",2,10,1\n"4",2,30,5\n), { user: "V1", item: "V2", score: "V3" }
    ]
  }.each do |form, (text, options)|
    it("reads #{form} as it is told") { expect(lists(read(text, **options))).to eq(clean) }

    # Nothing in such a file shows that it is not in the usual order.
    next if form == "the item first"

    it("asks about #{form}") { expect { read(text) }.to raise_error(Recommendable::InputError, /user:|score: 2/) }
  end

  it "takes no times for scores" do
    recbole = read("user_id:token\titem_id:token\ttimestamp:float\n1\t10\t881250949\n1\t20\t881250950\n")
    told = read("1,10,881250949\n1,20,881250950\n", timestamp: 2)
    [recbole, told].each do |dataset|
      expect(dataset.feedback).to eq(:implicit)
      expect(dataset.split(split: :time, holdout: 0.5).map(&:size)).to eq([1, 1])
    end
  end

  [
    "userId,10,11,12\n1,5,3,4\n2,,3,1\n", "userId,10,11\n1,5,3\n", ",10,11\nann,5,3\n",
    "user,Dune,Emma,Ulysses\nann,5,3,4\nbob,1,2,3\n", "0 10 11 12\n", "0 10\n1 10 11 12 13\n2 11 12\n",
    "0\t10 11 12\n1\t10 12 13\n", "0\t10,11,12\n1\t10,12,13\n", "user,items\n0,\"[10, 11]\"\n1,[12]\n"
  ].each do |text|
    it "refuses the many items a line of #{text[0, 30].inspect}" do
      expect { read(text) }.to raise_error(Recommendable::InputError, /a pivot table or a list for each user/)
    end
  end

  it "reads another encoding, given its name or the Encoding" do
    ["latin1", Encoding::ISO_8859_1].each do |encoding|
      expect(lists(read("2;8475560806\xBA;6\n2;x;6\n", encoding:)).keys).to eq(%w[8475560806º x])
    end
    expect { read("1,a\xBA,6\n", encoding: "utf-8") }.to raise_error(Recommendable::InputError, /not in that encoding/)
    expect { read("1,2\n", encoding: "runes") }.to raise_error(Recommendable::InputError, /"runes" is unknown/)
  end

  # The rating of 4.5 is the later one, and comes first.
  {
    ["2024-02-01 10:00:00 +0100", "2024-02-01 11:30:00 +0300"] => {},
    ["2024-02-01 10:00:00 UTC", "2024-02-01T09:59:59.5Z"] => {},
    ["2024/02/03", "2024/01/15"] => {},
    ["3 Feb 2024", "15 Jan 2024"] => {},
    ["Feb 3, 2024 1:00 PM", "Sat, 03 Feb 2024 12:00:00 GMT"] => {},
    %w[2024-01-15 1705276799] => {},
    ["01/02/2024", "02/01/2024"] => { time_format: "%d/%m/%Y" }
  }.each do |(later, earlier), options|
    it "puts #{later} after #{earlier}" do
      text = %(user,item,score,date\n1,10,4.5,"#{later}"\n1,10,2,"#{earlier}"\n1,20,3,\n2,10,1,\n2,30,5,\n)
      expect(lists(read(text, **options))).to eq(clean)
    end
  end

  it "takes no row number, other id or time for a score" do
    ["order_id,user_id,product_id", "Unnamed: 0,user,item", "purchased_at,user_id,item_id"].each do |header|
      expect(read("#{header}\n7,1,2\n").feedback).to eq(:implicit)
    end
  end

  it "takes the caller's word on a header" do
    expect([true, false].map { read("user,title\nann,dune\n", header: _1, item: 1).size }).to eq([1, 2])
  end

  it "reads a pipe once" do
    File.mkfifo("pipe")
    writer = Thread.new { File.write("pipe", "1,10,5\n2,10,x\n") }
    expect { described_class.read("pipe") }.to raise_error(Recommendable::InputError, /pipe:2: the score "x"/)
    writer.join
  end

  it "refuses files that disagree on having scores" do
    File.write("a.csv", "1,2\n")
    File.write("b.csv", "1,2,3\n")
    expect { described_class.read("a.csv", "b.csv") }.to raise_error(Recommendable::InputError, /b.csv: some of/)
  end

  it "reads gzip" do
    expect(lists(read(Zlib.gzip("1,10,4.5\n1,20,3\n") + Zlib.gzip("2,10,1\n2,30,5\n"), name: "r.csv.gz"))).to eq(clean)
  end

  it "reads a folder of Netflix Prize files" do
    { 10 => "1,4.5,\n2,1,", 20 => "1,3,", 30 => "2,5," }.each do |id, rows|
      File.write("mv_#{id}.txt", "#{id}:\n#{rows}\n")
    end
    expect(lists(described_class.read(Pathname.pwd))).to eq(clean)
  end

  it "takes columns by name" do
    text = "a,b,c,d\n10,x,1,4.5\n20,x,1,3\n10,x,2,1\n30,x,2,5\n"
    expect(lists(read(text, user: "c", item: :a, score: "D"))).to eq(clean)
  end

  it "keeps a column as text unless all of it is plain integers" do
    dataset = read("user,item\n1,7\n1,007\n2,7\n")
    users = dataset.similar_users(metric: :cosine, min_overlap: 1)
    expect([lists(dataset).keys, users.to_h.keys]).to eq([%w[007 7], [1, 2]])
  end

  it "counts empty scores and keys" do
    expect(read("1,1,5\n1,2,\n1,3,NA\n,4,5\n").counts).to include(ratings: 1, no_score: 2, null_key: 1)
  end

  it "reads an empty file" do
    expect(read("").size).to eq(0)
  end

  it "takes the decimal mark where a file leaves it open" do
    expect(lists(read("1;10;1.234\n1;20;0\n", decimal: ","))[10]).to list({ 20 => 1 / 1235r }, within: 1e-9)
  end

  {
    "1,10,5\r\n\r\n1,20,five\r\n" => 'ratings.csv:3: the score "five" is not a number',
    "user,item,score\n1,10,5\n1,20\n" => "ratings.csv:3: expected 3 fields, found 2",
    "user,item,score\n1,10,4,5\n" => "ratings.csv:2: expected 3 fields, found 4",
    "1;10;1.234\n" => /ratings.csv:1: the score "1.234" could have decimals or thousands/,
    "user,item\n1,\"a\n2,b\n" => /ratings.csv:2: .* Is a quote left open\?/,
    "1,caf\xE9,5\n" => /ratings.csv:1: the id .* is not UTF-8. .* encoding:/,
    "1,10,881250949\n" => /the scores look like times. If they are, pass timestamp: 2/,
    "user,item,date\n1,2,monday\n" => /ratings.csv:2: "monday" is neither .* time_format:/,
    "user,track,artist\n1,2,3\n" => /cannot tell which of user, track, artist/,
    "7,1,10,5,881250949\n7,1,11,5,881250949\n" => /cannot tell which of the 5 columns/,
    "user,item,price,region\n1,2,3,4\n" => /cannot tell which of user, item, price, region hold the ratings/,
    "1,2,3,01/02/2024\n1,2,4,02/01/2024\n" => %r{ratings.csv:1: "01/02/2024" is neither a number nor a date},
    "user,item,price\n1,2,3\n" => /cannot tell which of user, item, price/,
    "user,title\nann,dune\n" => /cannot tell whether "user, title" is a header/,
    "user,item,rating,review\n1,10,5,\"Great\n2,10,4,ok\n" => /ratings.csv:2: .* Is a quote left open\?/,
    "hello\nworld\n" => /expected a user and an item on each line/,
    "1,2\n1,#{"x" * 2_000_000}\n" => /ratings.csv:2: the line is over 1048576 bytes/
  }.each do |text, message|
    it "names the fault in #{text[0, 30].inspect}" do
      expect { read(text) }.to raise_error(Recommendable::InputError, message)
    end
  end

  it "names a file that is missing or cut short" do
    expect { described_class.read("nowhere.csv") }
      .to raise_error(Recommendable::InputError, /nowhere.csv: No such file/)
    expect { read(Zlib.gzip("1,2\n" * 9)[...-9], name: "cut.gz") }.to raise_error(Recommendable::InputError, /cut.gz: /)
  end
end
