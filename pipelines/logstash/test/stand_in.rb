# frozen_string_literal: true

require "json"

# A stand-in for the little of Logstash that the scripts use. It is stricter than the real one, which accepts
# or rewrites some of what raises here, depending on its version.
module LogStash
  Timestamp = Struct.new(:time) do
    def to_json(*) = time.getutc.iso8601(9).to_json
  end

  class Event
    def initialize(fields = {})
      check(fields)
      raise TypeError, "@metadata must be a map" unless fields.fetch("@metadata", {}).is_a?(Hash)
      raise TypeError, "tags must be strings" unless Array(fields["tags"]).all?(String)
      raise TypeError, "not a timestamp" unless fields.fetch("@timestamp", Timestamp.new).is_a?(Timestamp)

      @fields = { "@version" => "1", "@timestamp" => Timestamp.new(Time.now) }.merge(copy(fields))
    end

    def get(reference) = copy(@fields.dig(*path(reference)))

    def set(reference, value)
      *parents, name = path(reference)
      parents.reduce(@fields) { |object, parent| object[parent] ||= {} }[name] = copy(value)
    end

    def remove(reference)
      *parents, name = path(reference)
      (parents.empty? ? @fields : @fields.dig(*parents))&.delete(name)
    end

    def to_hash = copy(@fields.except("@metadata"))

    def clone = Event.new(@fields)

    def cancel = @cancelled = true

    def cancelled? = @cancelled == true

    private

    def path(reference)
      return [reference] if reference.match?(/\A[^\[\]]+\z/)
      raise ArgumentError, "invalid field reference #{reference}" unless reference.match?(/\A(\[[^\[\]]+\])+\z/)

      reference.scan(/[^\[\]]+/)
    end

    def check(value)
      case value
      when Array then value.each { |element| check(element) }
      when Hash
        raise ArgumentError, "invalid field name" if value.keys.any?(/[\[\]]|\A\z/)

        check(value.values)
      end
    end

    def copy(value)
      case value
      when Array then value.map { |element| copy(element) }
      when Hash then value.transform_values { |element| copy(element) }
      else value
      end
    end
  end
end

# Loads a script as the ruby filter does: evaluated inside an object of its own.
def load_script(name, params = {})
  path = File.expand_path("../ruby/#{name}.rb", __dir__)
  script = Object.new
  script.instance_eval(File.read(path), path, 1)
  script.register(params) if script.respond_to?(:register)
  script
end

# Runs the deliver pipeline, with the block for the site's filters, and returns what the indexer would parse.
def deliver(events)
  open_part = load_script("open_part")
  finish = load_script("finish_event")
  events = events.flat_map { |event| open_part.filter(event) }
  events.each { |event| yield event if block_given? && event.get("[@metadata][helio][identity]") }
  JSON.parse(JSON.generate(events.flat_map { |event| finish.filter(event) }.map { |event| event.to_hash.except("@version") }))
end
