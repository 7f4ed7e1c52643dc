package helioscope.log4j;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.logging.log4j.Level;

/** One run of the appender with its threads replaced by calls, so that a test decides the order of things. */
final class SpoolRun implements AutoCloseable {
    private static final AtomicLong START_MILLIS = new AtomicLong(1_798_189_388_069L);

    final List<String> reports = new ArrayList<>();
    final StreamIdentity stream;
    final Spool spool;
    final Path folder;
    private final EventQueue queue = new EventQueue(16 << 20, () -> { });
    private final BatchEncoder encoder;

    SpoolRun(Path spoolDir, long spoolBytes) {
        Problems problems = new Problems(reports::add);
        long start = START_MILLIS.incrementAndGet();
        stream = new StreamIdentity(StreamIdentity.newId(start), "demo", "host-a", "node-" + start);
        folder = spoolDir.resolve(stream.id);
        encoder = new BatchEncoder(stream, "solr", spoolBytes);
        spool = new Spool(spoolDir, spoolBytes, stream, problems);
        tick();
        spool.adopt(new Recovery(spoolDir, stream, problems).adoptOrphans());
    }

    void log(Level level, String message) {
        queue.offer(Events.encoded(level, message));
    }

    /** Logs that many INFO events, each in a batch of its own. */
    void logBatches(int count) {
        for (int i = 0; i < count; i++) {
            log(Level.INFO, "event");
            tick();
        }
    }

    long produced() {
        return queue.lastSeq();
    }

    void tick() {
        EventQueue.Drained drained = queue.drain();
        spool.accept(drained.lastSeq, encoder.encode(drained.bySeverity), drained.shed());
    }

    /** Delivers the heartbeats and at most {@code max} batches. Returns whether there was anything. */
    boolean send(Ledger ledger, boolean heartbeatDue, int max) {
        List<Heartbeat> heartbeats = spool.nextHeartbeats(heartbeatDue);
        for (Heartbeat heartbeat : heartbeats) {
            ledger.receive(heartbeat.toMessage());
            spool.confirmed(heartbeat);
        }
        List<Batch> batches = max == 0 ? List.of() : spool.nextBatches(max);
        batches.forEach(batch -> ledger.receive(batch.body));
        spool.confirmed(batches.size());
        return !heartbeats.isEmpty() || !batches.isEmpty();
    }

    /** Stops cleanly with the broker up. */
    void finish(Ledger ledger) {
        tick();
        spool.endStream();
        boolean more = true;
        while (more) {
            more = send(ledger, false, 100);
        }
    }

    boolean reported(String text) {
        return reports.stream().anyMatch(report -> report.contains(text));
    }

    /** Without {@link #finish} or Spool.endStream, this leaves on disk what a crash would. */
    @Override
    public void close() {
        spool.close();
    }
}
