# frozen_string_literal: true

RSpec.describe "The stored format" do
  include Library

  def rewrite(kind)
    adapter = Recommendable::Database.adapter_for(connection)
    store.lists.page(kind, token: store.builds.active_token).each do |key, list|
      connection.update("UPDATE recommendable_lists SET list = #{adapter.blob(yield(list))} " \
                        "WHERE kind = '#{kind}' AND record_key = #{adapter.blob(key)}")
    end
  end

  on_databases do
    {
      similar_items: -> { book(1).similar_books.load }, recommendations: -> { user(1).recommended_books.load },
      shelf_0: -> { user(1).recommended_books.load }, predictions: -> { user(1).predicted_rating(1) }
    }.each do |kind, read|
      context "with #{kind}" do
        before do
          library
          rate Library::CLASSIC
          Recommendable.recompute
        end

        it "says that it is truncated" do
          rewrite(kind) { _1[...-1] }
          expect { instance_exec(&read) }
            .to raise_error(Recommendable::FormatError, /is truncated.*recommendable:recompute/)
        end

        it "says that it is newer" do
          rewrite(kind) { "\x09#{_1[1..]}" }
          expect { instance_exec(&read) }.to raise_error(Recommendable::FormatError, /newer format 9.*Upgrade the gem/)
        end
      end
    end

    # The fixture holds what version 1 stored for Library::CLASSIC, and the answers that it gave. It is never remade.
    JSON.parse(File.read("#{__dir__}/../fixtures/format_1.json")).fetch("builds").each do |algorithm, stored|
      it "reads a version 1 build with #{algorithm}" do
        library(algorithm: algorithm.to_sym)
        rate Library::CLASSIC
        id = store.builds.insert(state: "active", token: algorithm, format_version: 1, details: stored["details"])
        stored["lists"].each do |kind, rows|
          store.lists.insert(id, kind, rows.map { |key, list| [key.b, list.unpack1("m")] })
        end

        expect(scored(book(1).similar_books)).to list(stored["similar_books"])
        expect(scored(user(1).similar_users)).to list(stored["similar_users"])
        expect(scored(user(2).recommended_books, :recommendation_score))
          .to list(stored["recommended_books"], within: 1e-4)
        expect(user(2).predicted_rating(3)).to be_within(1e-3).of(stored["predicted_rating"])
        expect(status).to include("read 11 ratings of 6 items by 4 users")
      end
    end
  end

  it "reads version 1 lists with every kind of key" do
    uuid = "8a345678-1234-4234-8234-123456789012"
    lists = { 7 => [0, "07000000"], -2 => [1, "feffffffffffffff"], uuid => [2, uuid.delete("-")],
              "é" => [3, "0200c3a9"] }
    lists.each do |key, (width, hex)|
      expect(Recommendable::Native.unpack([1, width, 1, 0.5, hex].pack("CCVeH*"))).to eq([[key], [0.5]])
    end
  end
end
