# frozen_string_literal: true

require "action_controller"
require "action_view"

module Recommendable
  module Dashboard
    # Checks who is asking, finds the recommender and tenant that they ask about, and renders a page.
    class Controller < ActionController::Base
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
      helper Helpers, Charts
      skip_forgery_protection

      before_action :guard
      around_action :on_target, unless: :listing?
      rescue_from(Error) { |error| say(error.message, error.is_a?(OptionError) ? 400 : 503) }

      def overview
        return show unless listing?

        @pager = pager(@targets.size)
        @standings = @pager.slice(@targets).map do |target|
          target.enter { Standing.new(target, load_model: false) }
        end
        show "targets"
      end

      def explore
        @explorer = Explorer.new(@target)
        @entity = @explorer.entity(param(:side))
        @query = param(:q).strip
        return show_record(@explorer.find(@entity, param(:id))) if param(:id).present?
        return show_start if @query.empty?

        @search = Search.new(@explorer, @entity, @query, thorough: param(:all).present?)
        return show_record(@search.records.first) if @search.records.one? && @search.complete?

        @pager = pager(@search.records.size)
        show "search"
      end

      def quality = show

      def map
        @map = Map.new(@target)
        return show if param(:group).empty?

        @group = @map.groups.find { |group| group.number.to_s == param(:group) }
        return say("The map has no such group. A new build may have changed the groups.", 404) unless @group

        @pager = pager(@group.keys.size)
        show "group"
      end

      private

      def guard
        HEADERS.each { |name, value| response.set_header(name, value) }
        access = Access.new(request)
        return forbid unless access.allowed?
        return head(:method_not_allowed, allow: "GET, HEAD") unless request.get? || request.head?

        @targets = access.targets
        @errors = access.errors
      end

      def forbid
        render plain: "Closed. Say who may enter with Recommendable.config.dashboard_access.", status: 403
      end

      # The overview lists all targets, until one is chosen.
      def listing? = action_name == "overview" && param(:target).empty? && !@targets.one?

      def on_target(&page)
        wanted = param(:target)
        @target = wanted.empty? ? @targets.first : @targets.find { |target| target.to_s == wanted }
        return say(@errors.first || "There is no such recommender.", 404) unless @target

        @target.enter do
          @standing = Standing.new(@target)
          switch = @target.tenancy.switch
          Preview.during { switch ? switch.call(@target.tenant, &page) : yield }
        end
      end

      def show_start
        @pager = pager(@explorer.records(@entity).count(:all))
        show "start"
      end

      def show_record(record)
        return say("Nothing was found with this id.", 404) unless record

        @record = record
        return show("item") if @entity.side == :items

        @history = History.new(@target, record)
        @pager = pager(@history.size)
        show "user"
      end

      def pager(total) = Pager.new(param(:page).to_i, total)

      def param(name) = params[name].is_a?(String) ? params[name].delete("\0") : ""

      def show(template = action_name) = render(template, formats: :html)

      def say(message, status)
        @message = message
        render "message", formats: :html, status:
      end
    end
  end
end
