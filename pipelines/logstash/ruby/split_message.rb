# frozen_string_literal: true

# Turns an AMQP message into parts: events whose field "records" has the JSON text of some of its elements.
require File.expand_path("helio/body", File.dirname(__FILE__))
require File.expand_path("helio/splitter", File.dirname(__FILE__))

PART_BYTES = 1 << 20
# From 9.4, Logstash posts a batch that grew more than this many times in pieces of a few events.
PART_RECORDS = 1000
# An id and a time alone take more than 50 bytes, so 32 MiB of real events stay below this.
MAX_RECORDS = 700_000
MAX_BAD_RECORDS = 1000

def filter(event)
  bytes = event.get("message").encode(Encoding::ISO_8859_1).b
  begin
    split(Helio::Body.unpack(bytes))
  rescue StandardError => e
    [Helio::Unreadable.event(bytes, e.message)]
  end
end

def split(content)
  parts = []
  bad = []
  room = count = 0
  Helio::Splitter.new(content).each do |record, fault|
    raise Helio::Unreadable, "it has over #{MAX_RECORDS} elements" if (count += 1) > MAX_RECORDS

    if fault
      raise Helio::Unreadable, "over #{MAX_BAD_RECORDS} of its elements are bad: #{fault}" if bad.size == MAX_BAD_RECORDS

      bad << [record, fault]
      next
    end
    # The queue stores text. The indexer replaces invalid bytes in the same way.
    record = record.force_encoding(Encoding::UTF_8).scrub
    if record.bytesize > room || parts.last.size == PART_RECORDS
      parts << []
      room = PART_BYTES
    end
    parts.last << record
    room -= record.bytesize
  end
  raise Helio::Unreadable, bad.first.last if parts.empty? && bad.any?

  parts.map { |records| part(records) } + bad.map { |record, fault| Helio::Unreadable.event(record, fault) }
end

def part(records)
  event = LogStash::Event.new("records" => records)
  event.set("[@metadata][helio][part]", true)
  event
end
