package helioscope.log4j;

import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.apache.logging.log4j.core.LogEvent;

/** One stream from start to stop: owns the queue, the spool and the sender, and runs the spooler thread. */
final class Shipper implements AppenderMetricsMBean {
    private static final long TICK_NANOS = TimeUnit.MILLISECONDS.toNanos(200);
    private static final long ORPHAN_SEARCH_NANOS = TimeUnit.SECONDS.toNanos(5);
    /** How much longer than shutdownTimeout a stop waits for a slow disk. */
    private static final long DISK_GRACE_MILLIS = 1000;

    private final Settings settings;
    private final LatencyHistogram latency;
    private final Problems problems;
    private final Thread spooler = new AppenderThread("spooler", this::runSpooler);
    private final EventQueue queue;
    private final BatchEncoder encoder;
    private final Spool spool;
    private final Recovery recovery;
    private final Sender sender;
    private long nextOrphanSearchNanos = System.nanoTime();
    private volatile Long stopDeadlineNanos;

    Shipper(Settings settings, LatencyHistogram latency, Problems problems) {
        this.settings = settings;
        this.latency = latency;
        this.problems = problems;
        String id = StreamIdentity.newId(System.currentTimeMillis());
        StreamIdentity stream = new StreamIdentity(id, settings.cluster, settings.host, settings.node);
        queue = new EventQueue(settings.queueBytes, () -> LockSupport.unpark(spooler));
        encoder = new BatchEncoder(stream, settings.source, settings.spoolBytes);
        spool = new Spool(settings.spoolDir, settings.spoolBytes, stream, problems);
        recovery = new Recovery(settings.spoolDir, stream, problems);
        sender = new Sender(settings, spool, problems);
    }

    void start() {
        spooler.start();
        sender.start();
    }

    void append(LogEvent event) {
        boolean shipped = EventEncoder.levelOf(event).isMoreSpecificThan(settings.level);
        if (RequestLine.mayBe(event)) {
            String line = EventEncoder.format(event.getMessage());
            RequestLine.count(event, line, latency);
            if (shipped) {
                queue.offer(EventEncoder.encode(event, line));
            }
        } else if (shipped) {
            queue.offer(EventEncoder.encode(event));
        }
    }

    /** Returns within shutdownTimeout and the disk's grace, whatever the broker and the disk do. */
    void stop() {
        queue.close();
        if (stopDeadlineNanos == null) {
            stopDeadlineNanos = System.nanoTime() + settings.shutdownTimeout.toNanos();
        }
        LockSupport.unpark(spooler);
        boolean interrupted = Thread.interrupted();
        try {
            spooler.join(settings.shutdownTimeout.toMillis() + DISK_GRACE_MILLIS);
        } catch (InterruptedException e) {
            interrupted = true;
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    private void runSpooler() {
        while (stopDeadlineNanos == null) {
            tick();
            LockSupport.parkNanos(TICK_NANOS);
            // An interrupt would close the spool's files and turn every park into a spin.
            Thread.interrupted();
        }
        tick();
        spool.endStream();
        try {
            sender.stop(stopDeadlineNanos);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } finally {
            spool.close();
        }
    }

    private void tick() {
        try {
            spoolQueue();
            // Repeated, because the appender that a reconfiguration replaces stops after this one starts.
            if (System.nanoTime() - nextOrphanSearchNanos >= 0) {
                nextOrphanSearchNanos = System.nanoTime() + ORPHAN_SEARCH_NANOS;
                spool.adopt(recovery.adoptOrphans());
                sender.wake();
            }
            sender.abortIfStuck();
        } catch (RuntimeException | OutOfMemoryError e) {
            problems.report("spooling failed (" + Problems.describe(e) + "). Some events may show as missing.");
        }
    }

    private void spoolQueue() {
        EventQueue.Drained drained = queue.drain();
        List<Batch> batches = encoder.encode(drained.bySeverity);
        SeqRanges shed = drained.shed();
        spool.accept(drained.lastSeq, batches, shed);
        if (!batches.isEmpty()) {
            sender.wake();
        }
        if (!shed.isEmpty()) {
            problems.report("events arrive faster than they can be spooled, so the least severe are being shed and"
                    + " counted. Log less, or raise queueSize.");
        }
    }

    @Override
    public long getEventsProduced() {
        return queue.lastSeq();
    }

    @Override
    public long getEventsSent() {
        return spool.eventCounts().sent.get();
    }

    @Override
    public long getEventsShed() {
        return spool.eventCounts().shed.get();
    }

    @Override
    public long getQueuedEvents() {
        long settled = spool.eventCounts().settled();
        return queue.lastSeq() - settled;
    }

    @Override
    public long getSpoolBytes() {
        return spool.bytes();
    }

    @Override
    public long getSpoolLimitBytes() {
        return settings.spoolBytes;
    }

    @Override
    public long getConnectionFailures() {
        return sender.connectionFailures();
    }

    @Override
    public long getConnected() {
        return sender.isConnected() ? 1 : 0;
    }
}
