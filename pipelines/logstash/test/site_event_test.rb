# frozen_string_literal: true

class SiteEventTest < Minitest::Test
  ARRIVAL = LogStash::Timestamp.new(Time.utc(2026, 1, 31, 9, 3, 8.069r))

  def stamp(fields)
    load_script("stamp_site_event", "host" => "meta-1").filter(LogStash::Event.new(fields.merge("@timestamp" => ARRIVAL)))
  end

  def post(fields) = deliver(stamp(fields)).first

  def test_defaults
    assert_equal({ "message" => "m", "event_timestamp" => "2026-01-31T09:03:08.069Z", "host" => "meta-1",
                   "origin" => "logstash", "source" => "other" }, post("message" => "m").except("id"))
    assert_equal %w[mine gc], post("origin" => "mine", "source" => "gc").values_at("origin", "source")
  end

  def test_identical_lines_differ_and_a_replay_does_not
    refute_equal post("message" => "m")["id"], post("message" => "m")["id"]
    queued = stamp("message" => "m")
    id = queued.first.get("id")
    2.times { assert_equal id, deliver(queued) { |event| event.set("id", "mine") }.first["id"] }
  end

  def test_only_metadata_chooses_the_id
    posted = post("id" => "user-7", "stream" => "stdout", "@metadata" => { "id" => "line-1", "helio" => { "part" => true } })
    assert_equal ["line-1", "user-7", nil, "stdout"], posted.values_at("id", "site_id", "stream", "site_stream")
  end

  def test_a_given_time_is_used_if_it_is_one
    assert_equal "2026-02-01T09:00:00.000Z", post("event_timestamp" => "2026-02-01T10:00:00+01:00")["event_timestamp"]
    ["noon", "2026-13-01T10:00:00Z", 7].each do |given|
      posted = post("event_timestamp" => given)
      assert_equal ["2026-01-31T09:03:08.069Z", given], posted.values_at("event_timestamp", "site_event_timestamp")
    end
  end

  def test_the_host_is_flat
    { "web-1" => "web-1", { "name" => "web-2", "ip" => "x" } => "web-2", { "ip" => ["192.0.2.1"] } => "192.0.2.1", {} => "meta-1" }
      .each { |given, flat| assert_equal flat, post("host" => given)["host"] }
  end
end
