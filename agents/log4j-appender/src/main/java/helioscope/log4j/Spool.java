package helioscope.log4j;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;

/**
 * Holds every batch from the moment it is packed until the broker confirms it, and decides what to shed. The spooler
 * and the sender share it; its lock is held across disk I/O but never across the network.
 */
final class Spool {
    /** The most that waits on the heap while the disk refuses writes. */
    static final long MEMORY_LIMIT_BYTES = 16 << 20;

    private static final long MAX_SEGMENT_BYTES = 1 << 20;
    private static final long IDLE_CHECKPOINT_NANOS = TimeUnit.MILLISECONDS.toNanos(700);

    private final long limitBytes;
    private final long segmentBytes;
    private final Problems problems;
    private final Backlog current;
    /** Earlier streams, then the current one. Empty once closed. */
    private final List<Backlog> backlogs = new ArrayList<>();
    private Lease lease;
    private long nextCheckpointNanos = System.nanoTime();
    private volatile long bytes;

    Spool(Path directory, long limitBytes, StreamIdentity stream, Problems problems) {
        this.limitBytes = limitBytes;
        this.segmentBytes = Math.min(MAX_SEGMENT_BYTES, limitBytes / 16);
        this.problems = problems;
        StreamDirectory own = new StreamDirectory(directory, stream.id, problems);
        current = new Backlog(own, new Checkpoint(stream), new ShedLog(own, problems));
        backlogs.add(current);
    }

    long bytes() {
        return bytes;
    }

    EventCounts eventCounts() {
        return current.eventCounts;
    }

    synchronized void adopt(List<Backlog> earlier) {
        backlogs.addAll(backlogs.size() - 1, earlier);
        measure();
    }

    /** Takes all that was numbered up to {@code lastSeq} in one step, so that no heartbeat reports a half-stored state. */
    synchronized void accept(long lastSeq, List<Batch> batches, SeqRanges alreadyShed) {
        boolean changed = lastSeq != current.checkpoint.lastSeq;
        current.checkpoint.lastSeq = lastSeq;
        current.shed(alreadyShed);
        for (Batch batch : batches) {
            if (!store(batch)) {
                current.shed(batch.seqs());
                reportShedding();
            }
        }
        if (changed || System.nanoTime() - nextCheckpointNanos >= 0) {
            nextCheckpointNanos = System.nanoTime() + IDLE_CHECKPOINT_NANOS;
            current.save();
        }
        measure();
    }

    /** The oldest unconfirmed batches, or none. They are safe from shedding, as the broker may already have them. */
    synchronized List<Batch> nextBatches(int max) {
        while (lease == null || lease.unconfirmed.isEmpty()) {
            lease = leaseOldest();
            if (lease == null) {
                return List.of();
            }
            if (lease.unconfirmed.isEmpty()) {
                lease.backlog.confirmed(lease.segment, 0, List.of());
                measure();
            }
        }
        return List.copyOf(lease.unconfirmed.subList(0, Math.min(max, lease.unconfirmed.size())));
    }

    /** The broker has confirmed the first {@code count} of {@link #nextBatches}. */
    synchronized void confirmed(int count) {
        if (count == 0 || backlogs.isEmpty()) {
            return;
        }
        List<Batch> done = lease.unconfirmed.subList(0, count);
        long events = 0;
        for (Batch batch : done) {
            events += batch.events;
        }
        done.clear();
        lease.backlog.confirmed(lease.segment, events, lease.unconfirmed);
        measure();
    }

    /** At most one heartbeat for each stream. */
    synchronized List<Heartbeat> nextHeartbeats(boolean due) {
        List<Heartbeat> heartbeats = new ArrayList<>();
        for (Backlog backlog : backlogs) {
            Heartbeat heartbeat = backlog.nextHeartbeat(due);
            if (heartbeat != null) {
                heartbeats.add(heartbeat);
            }
        }
        return heartbeats;
    }

    synchronized void confirmed(Heartbeat heartbeat) {
        for (Backlog backlog : List.copyOf(backlogs)) {
            if (backlog.checkpoint.stream == heartbeat.stream) {
                backlog.confirmed(heartbeat);
                if (heartbeat.closesStream()) {
                    backlog.directory.destroy();
                    backlogs.remove(backlog);
                }
            }
        }
        measure();
    }

    /** Records a clean stop, after the last {@link #accept}. */
    synchronized void endStream() {
        current.checkpoint.aliveAtMillis = System.currentTimeMillis();
        current.end(true);
        current.save();
    }

    /** Leaves what is unsent to the next run. A sender that is still busy finds the spool empty. */
    synchronized void close() {
        if (current.memoryBytes() > 0) {
            problems.report("stopped with events that neither the broker nor the disk would take. They are lost.");
        }
        backlogs.forEach(backlog -> backlog.directory.unlock());
        backlogs.clear();
        lease = null;
    }

    private boolean store(Batch batch) {
        long size = batch.spoolBytes() + SpoolFile.HEADER_BYTES;
        while (measure() + size > limitBytes) {
            if (!shedOneBelow(batch.severity, false)) {
                return false;
            }
        }
        if (current.appendToDisk(batch, segmentBytes)) {
            return true;
        }
        while (current.memoryBytes() + size > MEMORY_LIMIT_BYTES) {
            if (!shedOneBelow(batch.severity, true)) {
                return false;
            }
        }
        current.appendToMemory(batch, segmentBytes);
        return true;
    }

    /** Sheds the newest segment of the lowest severity. The oldest are kept, as the start of an outage tells most about its cause. */
    private boolean shedOneBelow(Severity limit, boolean onlyFromMemory) {
        for (Severity severity : Severity.values()) {
            for (int i = backlogs.size() - 1; i >= 0 && severity.isBelow(limit); i--) {
                if (shedNewest(backlogs.get(i), severity, onlyFromMemory)) {
                    reportShedding();
                    return true;
                }
            }
        }
        return false;
    }

    private boolean shedNewest(Backlog backlog, Severity severity, boolean onlyFromMemory) {
        for (Segment segment : backlog.newestFirst()) {
            boolean leased = lease != null && lease.segment == segment;
            if (segment.severity == severity && !leased && (segment.isInMemory() || !onlyFromMemory)) {
                List<Batch> intact = readOrNull(segment);
                if (intact != null) {
                    backlog.shed(segment, intact);
                    return true;
                }
            }
        }
        return false;
    }

    private Lease leaseOldest() {
        for (Backlog backlog : backlogs) {
            for (Segment segment : backlog.oldestFirst()) {
                List<Batch> batches = readOrNull(segment);
                if (batches != null) {
                    backlog.seal(segment);
                    return new Lease(backlog, segment, batches);
                }
            }
        }
        return null;
    }

    /** A file that cannot be read now, as when the process is out of descriptors, is passed over and kept. */
    private List<Batch> readOrNull(Segment segment) {
        try {
            return segment.read(problems);
        } catch (IOException | SecurityException e) {
            problems.report("spool read", "cannot read a spool file (" + Problems.describe(e)
                    + "). It will be tried again; delete it to give up its events.");
            return null;
        }
    }

    private long measure() {
        long total = 0;
        for (Backlog backlog : backlogs) {
            total += backlog.bytes();
        }
        bytes = total;
        return total;
    }

    private void reportShedding() {
        problems.report("the spool is full, so the least severe events are being shed and counted."
                + " Bring the broker back, or raise spoolSize.");
    }

    /** The segment that the sender is working through. */
    private static final class Lease {
        final Backlog backlog;
        final Segment segment;
        final List<Batch> unconfirmed;

        Lease(Backlog backlog, Segment segment, List<Batch> unconfirmed) {
            this.backlog = backlog;
            this.segment = segment;
            this.unconfirmed = unconfirmed;
        }
    }
}
