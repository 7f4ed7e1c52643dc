# frozen_string_literal: true

class CollectdTest < Minitest::Test
  START = 1_800_000_000

  def setup
    @script = load_script("convert_collectd", "unknown" => -987_654_321)
  end

  # The fields are named as the codec names them.
  def convert(seconds, fields)
    base = { "host" => "web-1".b, "plugin" => "p", "collectd_type" => "t" }
    base["@timestamp"] = LogStash::Timestamp.new(Time.at(START + seconds))
    deliver(@script.filter(LogStash::Event.new(base.merge(fields)))).first
  end

  def rates(counts, fields = {})
    counts.each_with_index.map { |count, i| convert(10 * i, fields.merge("value" => count))["values"].first }
  end

  def test_gauges_take_collectds_own_shape
    fields = { "plugin_instance" => "0", "short" => 0.5, "mid" => -987_654_321, "long" => Float::INFINITY, "tags" => ["_collectdNaN"] }
    assert_equal({ "host" => "web-1", "plugin" => "p", "plugin_instance" => "0", "type" => "t", "type_instance" => "",
                   "values" => [0.5, nil, nil], "dsnames" => %w[short mid long], "time" => START + 0.25 }, convert(0.25, fields))
  end

  def test_each_series_has_its_own_rate
    convert(0, "rx" => 100, "tx" => 0)
    assert_equal [nil], convert(5, "host" => "web-2", "rx" => 900)["values"]
    assert_equal [5.0, 1.0], convert(10, "rx" => 150, "tx" => 10)["values"]
  end

  def test_wraps
    [32, 64].each { |bits| assert_equal [nil, 10.0, 10.0], rates([(1 << bits) - 150, (1 << bits) - 50, 50], "plugin" => bits.to_s) }
  end

  def test_a_reset_is_unknown
    assert_equal [nil, 10.0, nil, 2.0], rates([4_000_000_000, 4_000_000_100, 5, 25])
  end

  def test_absolute_values_count_from_the_last_reading
    assert_equal [nil, 3.0, 1.0], rates([50, 30, 10], "collectd_type" => "absolute")
  end

  def test_a_repeated_or_earlier_time_has_no_rate
    readings = [[10, 0], [10, 5], [0, 10], [10, 20]]
    assert_equal([nil, nil, nil, 1.0], readings.map { |at, count| convert(at, "value" => count)["values"].first })
  end

  def test_the_longest_silent_series_is_forgotten
    rates = Helio::Rates.new(max_series: 2)
    [["a", 0], ["b", 0], ["a", 1], ["c", 1]].each { |series, time| rates.rate(series, time, 0) }
    assert_equal [1.0, nil], [rates.rate("a", 2, 1), rates.rate("b", 2, 1)]
  end

  def test_a_notification_becomes_a_log_event
    posted = convert(0, "message" => "disk full".b, "severity" => 2)
    assert_equal ["disk full", "WARN", "2027-01-15T08:00:00.000Z"], posted.values_at("message", "level", "event_timestamp")
    refute_empty posted["id"]
  end

  def test_a_type_without_values_names_the_cure
    assert_match(/types\.db/, assert_raises(RuntimeError) { convert(0, {}) }.message)
  end
end
