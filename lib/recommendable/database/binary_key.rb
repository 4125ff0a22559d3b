# frozen_string_literal: true

module Recommendable
  module Database
    # The key of a binary column is its bytes in hexadecimal, so that it can travel and be stored as text.
    module BinaryKey
      def self.encode(bytes) = bytes.unpack1("H*")

      def self.decode(key) = [key].pack("H*")
    end
  end
end
