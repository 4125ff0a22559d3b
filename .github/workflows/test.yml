# Runs the specs over the supported Rubies, Rails versions and databases. This workflow has not been run yet.
name: Test

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

jobs:
  checks:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - run: .ci/run

  arm:
    runs-on: ${{ matrix.runner }}
    strategy:
      fail-fast: false
      matrix:
        runner: [ubuntu-24.04-arm, macos-latest]
    steps:
      - uses: actions/checkout@v4
      - run: bin/test-arm

  specs:
    runs-on: ${{ matrix.runner }}
    strategy:
      fail-fast: false
      matrix:
        include:
          - { ruby: "3.1", rails: "~> 7.2.0", postgres: "12", mysql: "mariadb:10.6", runner: ubuntu-latest }
          - { ruby: "3.3", rails: "~> 8.0.0", postgres: "15", mysql: "mysql:8.0", runner: ubuntu-latest }
          - { ruby: "3.4", rails: "~> 8.1.0", postgres: "17", mysql: "mariadb:11.4", runner: ubuntu-24.04-arm }
          - { ruby: "4.0", rails: "~> 8.1.0", postgres: "18", mysql: "mysql:8.4", adapter: trilogy, runner: ubuntu-latest }
    services:
      postgres:
        image: postgres:${{ matrix.postgres }}
        env: { POSTGRES_HOST_AUTH_METHOD: trust }
        ports: ["5432"]
      mysql:
        image: ${{ matrix.mysql }}
        env: { MYSQL_ALLOW_EMPTY_PASSWORD: "yes", MYSQL_DATABASE: recommendable }
        ports: ["3306"]
    env:
      RAILS_VERSION: ${{ matrix.rails }}
      MYSQL_ADAPTER: ${{ matrix.adapter || 'mysql2' }}
    steps:
      - uses: actions/checkout@v4
      - run: sudo apt-get update -qq && sudo apt-get install -qq libclang-dev libmariadb-dev redis-server
      - uses: ruby/setup-ruby@v1
        with:
          ruby-version: ${{ matrix.ruby }}
          bundler-cache: true
      - run: bundle exec rake spec
        env:
          RECOMMENDABLE_POSTGRES_URL: postgresql://postgres@127.0.0.1:${{ job.services.postgres.ports['5432'] }}/postgres
          RECOMMENDABLE_MYSQL_URL: ${{ env.MYSQL_ADAPTER }}://root@127.0.0.1:${{ job.services.mysql.ports['3306'] }}/recommendable?encoding=utf8mb4
