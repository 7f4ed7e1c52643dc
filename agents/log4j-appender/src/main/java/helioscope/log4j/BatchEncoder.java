package helioscope.log4j;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Packs numbered events into gzipped JSON arrays. Not thread-safe. */
final class BatchEncoder {
    static final int MAX_EVENTS = 1000;
    static final int MAX_BYTES = 1 << 20;

    /** Room for the id, seq, timestamp and punctuation. */
    private static final int NUMBERING_BYTES = 128;

    private final byte[] idPrefix;
    private final byte[] sharedMembers;
    private final long maxBytes;
    private final JsonBuffer json = new JsonBuffer(1 << 16);
    private final TimestampWriter timestamps = new TimestampWriter();

    BatchEncoder(StreamIdentity stream, String source, long spoolBytes) {
        idPrefix = new JsonBuffer(32).raw("{\"id\":\"").raw(stream.id).raw("-").toBytes();
        sharedMembers = stream.writeTo(new JsonBuffer(256)).member("source", source).toBytes();
        // A small spool must still hold several batches.
        maxBytes = Math.min(MAX_BYTES, spoolBytes / 4);
    }

    /** Returns the most severe batches first, so that they have first claim on the spool. */
    List<Batch> encode(Map<Severity, List<Event>> bySeverity) {
        List<Batch> batches = new ArrayList<>();
        Severity[] severities = Severity.values();
        for (int i = severities.length - 1; i >= 0; i--) {
            List<Event> events = bySeverity.get(severities[i]);
            int start = 0;
            while (start < events.size()) {
                Batch batch = encodeFirst(events.subList(start, Math.min(events.size(), start + MAX_EVENTS)));
                batches.add(batch);
                start += (int) batch.events;
            }
        }
        return batches;
    }

    /** Packs as many of the events as fit in a message, and at least one. */
    private Batch encodeFirst(List<Event> events) {
        json.clear();
        SeqRanges seqs = new SeqRanges();
        long runStart = events.get(0).seq;
        long previous = runStart - 1;
        for (Event event : events) {
            int size = NUMBERING_BYTES + sharedMembers.length + event.members.length;
            if (json.size() > 0 && json.size() + size > maxBytes) {
                break;
            }
            write(event);
            if (event.seq != previous + 1) {
                seqs.add(runStart, previous);
                runStart = event.seq;
            }
            previous = event.seq;
        }
        seqs.add(runStart, previous);
        return new Batch(events.get(0).severity, seqs, json.raw("]").gzip());
    }

    private void write(Event event) {
        json.raw(json.size() == 0 ? "[" : ",").raw(idPrefix).digits(event.seq, 10);
        json.raw("\",\"seq\":").digits(event.seq, 1);
        timestamps.write(json, event.timeMillis);
        json.raw(sharedMembers).raw(event.members).raw("}");
    }
}
