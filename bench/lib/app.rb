# frozen_string_literal: true

require "logger"
require "erb"
require "active_record"
require "recommendable"

ActiveRecord::Base.establish_connection(ENV.fetch("BENCH_DATABASE_URL"))
Recommendable.config.threads = Integer(ENV.fetch("THREADS"))

class Book < ActiveRecord::Base
end

class Rating < ActiveRecord::Base
  belongs_to :book
end

class User < ActiveRecord::Base
  has_many :ratings
  has_many :books, through: :ratings
end
