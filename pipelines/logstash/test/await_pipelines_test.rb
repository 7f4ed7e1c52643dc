# frozen_string_literal: true

require "socket"

class AwaitPipelinesTest < Minitest::Test
  # An API whose report has "early" running at once, "late" from the third time that it is asked, and "broken" never.
  def setup
    @server = TCPServer.new("127.0.0.1", 0)
    @asked = 0
    @thread = Thread.new do
      loop { answer(@server.accept) }
    end
  end

  def teardown
    @thread.kill.join
    @server.close
  end

  def answer(client)
    is_report = client.gets("\r\n\r\n").start_with?("GET /_health_report ")
    @asked += 1
    states = { "early" => "RUNNING", "late" => @asked > 2 ? "RUNNING" : "LOADING", "broken" => "TERMINATED" }
    pipelines = states.transform_values { |state| { "details" => { "status" => { "state" => state } } } }
    # Logstash's other routes show the workers of a pipeline that has failed too.
    body = is_report ? { "indicators" => { "pipelines" => { "indicators" => pipelines } } } : { "workers" => 1 }
    client.write("HTTP/1.0 200 OK\r\n\r\n#{JSON.generate(body)}")
    client.close
  end

  def await(pipelines, seconds)
    load_script("await_pipelines", "api" => "http://127.0.0.1:#{@server.addr[1]}", "pipelines" => pipelines, "seconds" => seconds)
  end

  def test_it_waits_for_every_pipeline
    await("early late", 30)
    assert_equal 3, @asked
  end

  def test_it_names_the_one_that_never_starts
    assert_match(/did not start: broken, unknown;/, assert_raises(RuntimeError) { await("early broken unknown", 0) }.message)
  end
end
