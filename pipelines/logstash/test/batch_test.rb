# frozen_string_literal: true

# Runs the scripts of a rendered pipeline in their order, on whole batches, as Logstash does: a script's events replace
# the one that it was given, and a condition that fails cancels its event and forgets those behind it.
class RenderedPipeline
  attr_reader :dead_letters

  # The block is the site's one condition. Events that meet it are dropped with the tag.
  def initialize(name, &condition)
    config = File.read(File.expand_path("../testdata/rendered/#{name}.conf", __dir__))
    params = { "indexers" => config[/"indexers" => (\d+)/, 1] }
    @steps = config.scan(%r{RUBY_DIR\}/(\w+)\.rb|^  if \[@metadata\]\[helio\]\[identity\]})
                   .map { |script,| script && load_script(script, params) }
    @condition = condition
    @dead_letters = []
  end

  def run(batch) = @steps.reduce(batch) { |events, script| script ? run_script(script, events) : run_site_filters(events) }

  private

  def run_script(script, events)
    events.flat_map { |event| script.filter(event).tap { |results| event.cancel unless results.include?(event) } }
  end

  def run_site_filters(events)
    logs, others = events.partition { |event| event.get("[@metadata][helio][identity]") }
    passed = logs.take_while do |event|
      event.set("passes", event.get("passes").to_i + 1)
      event.set("tags", ["helio_drop"]) if @condition.call(event)
      true
    rescue ArgumentError, NoMethodError
      event.cancel
      @dead_letters << event.get("seq")
      false
    end
    passed.reject(&:cancelled?) + others
  end
end

class BatchTest < Minitest::Test
  HEARTBEAT = '{"record":"heartbeat"}'
  CONDITION = ->(event) { event.get("size") > 90 }

  def part(seqs, bad = [])
    records = seqs.map { |seq| JSON.generate("id" => "a-#{seq}", "seq" => seq, "size" => bad.include?(seq) ? "large" : seq) }
    LogStash::Event.new("records" => records + [HEARTBEAT]).tap { |event| event.set("[@metadata][helio][part]", true) }
  end

  # Returns what is posted, and the numbers of the dead letters.
  def route(batches, &condition)
    first, second = %w[deliver one-by-one].map { |name| RenderedPipeline.new(name, &condition) }
    skipped, posted = batches.flat_map { |batch| first.run(batch) }.partition { |event| event.get("[@metadata][helio][skipped]") }
    posted += skipped.flat_map { |event| second.run([event]) }
    [posted.map(&:to_hash), first.dead_letters + second.dead_letters]
  end

  def test_without_the_spares_a_failing_condition_costs_the_rest_of_its_batch
    posted = RenderedPipeline.new("one-by-one", &CONDITION).run([part(1..10, [3])])
    assert_equal([1, 2], posted.filter_map { |event| event.get("seq") })
  end

  def test_a_failing_condition_costs_only_its_own_event
    random = Random.new(1)
    ([[], [1], [100], [50, 51], (1..100).to_a] + Array.new(20) { (1..100).to_a.sample(5, random: random).sort }).each do |bad|
      posted, dead = route([[part(1..25, bad), part(26..50, bad)], [part([])], [part(51..100, bad)]], &CONDITION)
      heartbeats, events = posted.partition { |fields| fields["record"] }
      assert_equal [(1..100).to_a - bad, bad, 4], [events.map { |fields| fields["seq"] }.sort, dead.sort, heartbeats.size]
      # The filters did their work on each, and once.
      events.each { |fields| assert_equal fields["seq"] > 90 ? [["helio_drop"], nil] : [nil, 1], fields.values_at("tags", "passes") }
    end
  end

  def test_an_event_that_a_filter_cancels_does_not_come_back
    posted, dead = route([[part(1..3)]]) { |event| event.get("seq") == 2 && event.cancel }
    assert_equal [[1, 3], []], [posted.filter_map { |fields| fields["seq"] }, dead]
  end

  def test_workers_keep_their_spares_apart
    pipeline = RenderedPipeline.new("deliver", &CONDITION)
    workers = [1..40, 41..80].map do |seqs|
      Thread.new { Array.new(20) { pipeline.run([part(seqs, [5])]).filter_map { |e| e.get("seq") }.sort } }
    end
    assert_equal([[(1..40).to_a - [5]], [(41..80).to_a]], workers.map { |worker| worker.value.uniq })
  end

  def test_each_indexer_gets_two_workers_and_whole_batches
    pipeline = RenderedPipeline.new("spread-deliver", &CONDITION)
    workers = Array.new(6) do
      Thread.new { Array.new(3) { pipeline.run([part(1..5)]) }.flatten.map { |e| e.get("[@metadata][helio][indexer]") } }
    end
    assert_equal [%w[1], %w[1], %w[2], %w[2], %w[3], %w[3]], workers.map { |worker| worker.value.uniq }.sort
  end

  def test_a_part_grows_at_most_a_thousandfold
    message = LogStash::Event.new("message" => "[#{(['{}'] * 2500).join(',')}]")
    assert_operator load_script("split_message").filter(message).map { |event| event.get("records").size }.max, :<=, 1000
  end
end
