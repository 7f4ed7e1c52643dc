package helioscope.log4j;

import java.util.Collection;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** What one stream has not yet sent to the broker: segments, shed ranges and a closing heartbeat. Spool's lock guards it. */
final class Backlog {
    final StreamDirectory directory;
    final Checkpoint checkpoint;
    final EventCounts eventCounts = new EventCounts();

    private final ShedLog shedLog;
    private final TreeMap<Long, Segment> segments = new TreeMap<>();
    private final Map<Severity, Segment> appendable = new EnumMap<>(Severity.class);
    private Heartbeat.State state = Heartbeat.State.RUNNING;
    private long segmentBytes;
    private long memoryBytes;

    Backlog(StreamDirectory directory, Checkpoint checkpoint, ShedLog shedLog) {
        this.directory = directory;
        this.checkpoint = checkpoint;
        this.shedLog = shedLog;
    }

    long bytes() {
        return segmentBytes + shedLog.bytes();
    }

    long memoryBytes() {
        return memoryBytes;
    }

    Collection<Segment> oldestFirst() {
        return segments.values();
    }

    Collection<Segment> newestFirst() {
        return segments.descendingMap().values();
    }

    /** Returns false if the disk refused the batch, or if batches of its severity are collecting in memory. */
    boolean appendToDisk(Batch batch, long maxSegmentBytes) {
        Segment last = appendableSegment(batch.severity, maxSegmentBytes);
        if (last != null && last.isInMemory()) {
            return false;
        }
        return append(last == null ? Segment.onDisk(directory, batch) : last, batch);
    }

    void appendToMemory(Batch batch, long maxSegmentBytes) {
        Segment last = appendableSegment(batch.severity, maxSegmentBytes);
        append(last != null && last.isInMemory() ? last : Segment.inMemory(directory, batch), batch);
    }

    void addRecovered(Segment segment) {
        segments.put(segment.firstSeq(), segment);
        account(segment, segment.bytes());
    }

    /** Nothing more is appended to a segment that the sender has read. */
    void seal(Segment segment) {
        appendable.remove(segment.severity, segment);
    }

    /** The broker has confirmed {@code events} more of the segment, and {@code rest} is left. */
    void confirmed(Segment segment, long events, List<Batch> rest) {
        eventCounts.sent.addAndGet(events);
        if (rest.isEmpty()) {
            remove(segment, events);
        } else {
            segments.remove(segment.firstSeq());
            segment.confirmed(events, rest.get(0).firstSeq);
            segments.put(segment.firstSeq(), segment);
        }
    }

    void shed(SeqRanges seqs) {
        eventCounts.shed.addAndGet(seqs.count());
        shedLog.add(seqs);
    }

    /** Sheds a segment. Only its intact batches are listed as shed, so that damaged ones still show as missing. */
    void shed(Segment segment, List<Batch> intact) {
        SeqRanges seqs = new SeqRanges();
        intact.forEach(batch -> seqs.addAll(batch.seqs()));
        shed(seqs);
        checkpoint.save(directory, shedLog.open);
        remove(segment, seqs.count());
    }

    /** Writes the checkpoint. If that succeeds, it also writes what earlier failures left in memory. */
    void save() {
        if (state == Heartbeat.State.RUNNING) {
            checkpoint.aliveAtMillis = System.currentTimeMillis();
        }
        if (!checkpoint.save(directory, shedLog.open)) {
            return;
        }
        shedLog.save();
        for (Segment segment : newestFirst()) {
            if (memoryBytes == 0 || segment.isInMemory() && !moveToDisk(segment)) {
                break;
            }
        }
    }

    /** No more events will join this stream. */
    void end(boolean cleanly) {
        state = cleanly ? Heartbeat.State.STOPPED : Heartbeat.State.CRASHED;
        checkpoint.stoppedCleanly = cleanly;
    }

    /** The heartbeat to send now, or null. A running stream sends one when {@code due}, or to list more ranges. */
    Heartbeat nextHeartbeat(boolean due) {
        boolean running = state == Heartbeat.State.RUNNING;
        boolean closing = !running && segments.isEmpty();
        if (!(running && due || closing || shedLog.hasPages())) {
            return null;
        }
        SeqRanges shed = shedLog.nextReport();
        // Save before sending, so that the checkpoint is never behind a heartbeat that the meta node has seen.
        save();
        long firstUnsent = segments.isEmpty() ? Long.MAX_VALUE : segments.firstKey();
        long firstUnreported = Math.min(firstUnsent, shedLog.firstAfterNextReport());
        long lastSeq = checkpoint.lastSeq;
        if (closing && firstUnreported == Long.MAX_VALUE) {
            // It is dated one millisecond later, so that it sorts after every other heartbeat of the stream.
            return new Heartbeat(checkpoint.stream, state, checkpoint.aliveAtMillis + 1, lastSeq, lastSeq, shed);
        }
        return new Heartbeat(checkpoint.stream, Heartbeat.State.RUNNING, checkpoint.aliveAtMillis, lastSeq,
                Math.min(lastSeq, firstUnreported - 1), shed);
    }

    void confirmed(Heartbeat heartbeat) {
        if (!heartbeat.shed.isEmpty()) {
            shedLog.reported();
        }
    }

    private Segment appendableSegment(Severity severity, long maxSegmentBytes) {
        Segment last = appendable.get(severity);
        return last != null && last.bytes() < maxSegmentBytes ? last : null;
    }

    private boolean append(Segment segment, Batch batch) {
        long before = segment.bytes();
        if (!segment.append(batch)) {
            seal(segment);
            return false;
        }
        segments.put(segment.firstSeq(), segment);
        appendable.put(segment.severity, segment);
        account(segment, segment.bytes() - before);
        return true;
    }

    private boolean moveToDisk(Segment segment) {
        if (!segment.moveToDisk()) {
            return false;
        }
        memoryBytes -= segment.bytes();
        return true;
    }

    private void remove(Segment segment, long accountedEvents) {
        eventCounts.lost.addAndGet(Math.max(0, segment.events() - accountedEvents));
        seal(segment);
        segments.remove(segment.firstSeq());
        account(segment, -segment.bytes());
        segment.delete();
    }

    private void account(Segment segment, long bytes) {
        segmentBytes += bytes;
        if (segment.isInMemory()) {
            memoryBytes += bytes;
        }
    }
}
