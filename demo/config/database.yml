development:
  adapter: sqlite3
  database: db/demo.sqlite3
  timeout: 5000
