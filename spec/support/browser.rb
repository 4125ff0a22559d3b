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

  # What examples do with a +browser+ and the +address+ of a dashboard.
  module Steps
    def visit(page) = browser.navigate.to("#{address}#{page}")

    def all(selector) = browser.find_elements(css: selector)

    def text(selector = "main") = browser.find_element(css: selector).text

    def leaving
      page = browser.find_element(css: "html")
      yield
      Selenium::WebDriver::Wait.new(interval: 0.02).until { all("html").any? { _1 != page } }
    end

    def click(selector, text = "") = leaving { all(selector).find { _1.text.include?(text) }.click }

    # Tabs to a link or a field, types any +keys+, and presses Enter.
    def press(selector, text = "", keys: "")
      wanted = all(selector).find { _1.text.include?(text) }
      reached = 150.times.any? do
        browser.action.send_keys(:tab).perform
        browser.switch_to.active_element == wanted
      end
      raise "the keyboard does not reach #{selector} #{text}" unless reached

      leaving { wanted.send_keys(keys, :enter) }
    end

    def width = browser.execute_script("return document.documentElement.scrollWidth")
  end
end
