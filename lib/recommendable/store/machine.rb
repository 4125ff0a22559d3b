# frozen_string_literal: true

require "socket"

module Recommendable
  class Store
    # Tells whether two process ids can be compared. Containers often share a hostname, and never their ids.
    module Machine
      BOOT = "/proc/sys/kernel/random/boot_id"
      PROCESSES = "/proc/self/ns/pid"

      # Where there are no such files, there are no containers either.
      def self.identity
        boot = File.read(BOOT).chomp if File.readable?(BOOT)
        processes = File.readlink(PROCESSES) if File.symlink?(PROCESSES)
        [Socket.gethostname, boot, processes].compact.join(" ")
      end
    end
  end
end
