# frozen_string_literal: true

# Headless Chromium, with none of its own traffic.
module Browser
  FLAGS = %w[--headless --no-sandbox --disable-gpu --disable-quic --no-first-run --disable-background-networking
             --disable-component-update --disable-sync --disable-dev-shm-usage --no-proxy-server].freeze

  def self.installed? = system("which chromium chromedriver", out: File::NULL)

  def self.start
    require "selenium-webdriver"
    options = Selenium::WebDriver::Chrome::Options.new(args: FLAGS.dup, binary: `which chromium`.chomp)
    options.add_option("goog:loggingPrefs", { browser: "ALL" })
    Selenium::WebDriver.for(:chrome, options:)
  end

  def self.resize(browser, width, height)
    screen = { width:, height:, deviceScaleFactor: 1, mobile: width < 600 }
    browser.execute_cdp("Emulation.setDeviceMetricsOverride", **screen)
  end
end
