package helioscope.log4j;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/** Numbers events and holds them for the spooler, up to a size. Its lock is never held across I/O. */
final class EventQueue {
    private static final Severity[] LEAST_SEVERE_FIRST = Severity.values();

    private final long limitBytes;
    private final Runnable onFilling;
    private Map<Severity, List<Event>> bySeverity = emptyLists();
    private long bytes;
    private long lastSeq;
    private long drainedSeq;
    private boolean closed;

    /** {@code onFilling} runs when a burst has taken an eighth of the queue, so that it can be drained early. */
    EventQueue(long limitBytes, Runnable onFilling) {
        this.limitBytes = limitBytes;
        this.onFilling = onFilling;
    }

    synchronized void offer(Event event) {
        if (closed) {
            return;
        }
        event.seq = ++lastSeq;
        long before = bytes;
        if (makeRoomFor(event)) {
            bySeverity.get(event.severity).add(event);
            bytes += event.heapBytes();
        }
        if (before < limitBytes / 8 && bytes >= limitBytes / 8) {
            onFilling.run();
        }
    }

    synchronized Drained drain() {
        Drained drained = new Drained(bySeverity, drainedSeq + 1, lastSeq);
        bySeverity = emptyLists();
        bytes = 0;
        drainedSeq = lastSeq;
        return drained;
    }

    synchronized long lastSeq() {
        return lastSeq;
    }

    /** Later events get no number, so the stream's last number is final. */
    synchronized void close() {
        closed = true;
    }

    private boolean makeRoomFor(Event event) {
        long allowed = limitBytes - event.heapBytes();
        for (Severity severity : LEAST_SEVERE_FIRST) {
            if (bytes <= allowed || allowed < 0 || !severity.isBelow(event.severity)) {
                break;
            }
            List<Event> events = bySeverity.get(severity);
            while (bytes > allowed && !events.isEmpty()) {
                bytes -= events.remove(events.size() - 1).heapBytes();
            }
        }
        return bytes <= allowed;
    }

    private static Map<Severity, List<Event>> emptyLists() {
        Map<Severity, List<Event>> bySeverity = new EnumMap<>(Severity.class);
        for (Severity severity : LEAST_SEVERE_FIRST) {
            bySeverity.put(severity, new ArrayList<>());
        }
        return bySeverity;
    }

    /** What was numbered between two drains. */
    static final class Drained {
        final Map<Severity, List<Event>> bySeverity;
        final long lastSeq;
        private final long firstSeq;

        private Drained(Map<Severity, List<Event>> bySeverity, long firstSeq, long lastSeq) {
            this.bySeverity = bySeverity;
            this.firstSeq = firstSeq;
            this.lastSeq = lastSeq;
        }

        /** The numbers of the events that were shed. They are worked out here, so that the logging thread need not record them. */
        SeqRanges shed() {
            SeqRanges shed = new SeqRanges();
            long kept = 0;
            for (List<Event> events : bySeverity.values()) {
                kept += events.size();
            }
            if (kept == lastSeq - firstSeq + 1) {
                return shed;
            }
            long next = firstSeq;
            for (long seq : bySeverity.values().stream().flatMap(List::stream).mapToLong(e -> e.seq).sorted().toArray()) {
                shed.add(next, seq - 1);
                next = seq + 1;
            }
            shed.add(next, lastSeq);
            return shed;
        }
    }
}
