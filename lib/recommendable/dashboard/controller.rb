# frozen_string_literal: true

require "action_controller"
require "action_view"

module Recommendable
  module Dashboard
    # Checks who is asking, finds the recommender and tenant that they ask about, and renders a page.
    class Controller < ActionController::Base
      TARGETS_A_PAGE = 20
      HEADERS = {
        "Content-Security-Policy" => [
          "default-src 'none'", "style-src 'sha256-#{Digest::SHA256.base64digest(Helpers::STYLE)}'",
          "img-src data:", "form-action 'self'", "frame-ancestors 'none'"
        ].join("; "),
        "Cache-Control" => "no-store",
        "X-Robots-Tag" => "noindex"
      }.freeze

      def self.controller_path = "recommendable"

      self.view_paths = ["#{__dir__}/views"]
      layout "recommendable"
      helper Helpers
      skip_forgery_protection

      before_action :guard
      around_action :on_target, only: %i[explore quality map]
      rescue_from(Error) { |error| say(error.message, error.is_a?(OptionError) ? 400 : 503) }

      def overview
        @page = param(:page).to_i.clamp(0, @targets.size / TARGETS_A_PAGE)
        @more = @targets.size > (@page + 1) * TARGETS_A_PAGE
        @statuses = @targets[@page * TARGETS_A_PAGE, TARGETS_A_PAGE].map do |target|
          target.enter { Operations::StatusReport.new(target) }
        end
        show
      end

      def explore
        @explorer = Explorer.new(@target)
        @entity = @explorer.entity(param(:side))
        @query = param(:q).strip
        @records = param(:id).empty? ? @explorer.search(@entity, @query) : @explorer.find(@entity, param(:id))
        show
      end

      def quality
        @evaluation = @target.store.builds.all.find(&:evaluated?)
        show
      end

      def map
        @map = Map.new(@target)
        show
      end

      private

      def guard
        HEADERS.each { |name, value| response.set_header(name, value) }
        access = Access.new(request)
        return forbid unless access.allowed?
        return head(:method_not_allowed, allow: "GET, HEAD") unless request.get? || request.head?

        @targets = access.targets
      end

      def forbid
        render plain: "Closed. Say who may enter with Recommendable.config.dashboard_access.", status: 403
      end

      def on_target(&page)
        wanted = param(:target)
        @target = wanted.empty? ? @targets.first : @targets.find { |target| target.to_s == wanted }
        return say("There is no such recommender.", 404) unless @target

        switch = @target.tenancy.switch
        @target.enter { switch ? switch.call(@target.tenant, &page) : Schema::Tenancy.lifting(&page) }
      end

      def param(name) = params[name].is_a?(String) ? params[name].delete("\0") : ""

      def show = render(action_name, formats: :html)

      def say(message, status)
        @message = message
        render "message", formats: :html, status:
      end
    end
  end
end
