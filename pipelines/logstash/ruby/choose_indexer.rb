# frozen_string_literal: true

# Gives each worker an indexer of its own, in turn. A batch is then one request, and an indexer that is down holds up
# only its own workers.
def register(params)
  @indexers = params.fetch("indexers").to_i
  @workers = 0
  @lock = Mutex.new
end

def filter(event)
  event.set("[@metadata][helio][indexer]", Thread.current[:helio_indexer] ||= next_indexer)
  [event]
end

def next_indexer
  worker = @lock.synchronize { @workers += 1 }
  (((worker - 1) % @indexers) + 1).to_s
end
