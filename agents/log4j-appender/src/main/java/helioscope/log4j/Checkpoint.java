package helioscope.log4j;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * What the next run needs to close a stream. Two files are overwritten in turn, so a torn write leaves the previous
 * checkpoint intact, and the write needs no new space on a full disk.
 */
final class Checkpoint {
    final StreamIdentity stream;
    long lastSeq;
    long aliveAtMillis;
    boolean stoppedCleanly;
    private long generation;

    Checkpoint(StreamIdentity stream) {
        this.stream = stream;
    }

    /** Returns the newest intact checkpoint and adds its ranges to {@code shed}, or returns null. */
    static Checkpoint load(StreamDirectory directory, String streamId, SeqRanges shed) throws IOException {
        ByteBuffer newest = null;
        for (int slot = 0; slot < 2; slot++) {
            Path file = directory.path.resolve(fileName(slot));
            List<ByteBuffer> records = Files.exists(file) ? SpoolFile.read(file).records : List.of();
            if (!records.isEmpty() && (newest == null || generationOf(records.get(0)) > generationOf(newest))) {
                newest = records.get(0);
            }
        }
        if (newest == null) {
            return null;
        }
        long generation = newest.getLong();
        Checkpoint checkpoint = new Checkpoint(new StreamIdentity(streamId, text(newest), text(newest), text(newest)));
        checkpoint.generation = generation;
        checkpoint.lastSeq = newest.getLong();
        checkpoint.aliveAtMillis = newest.getLong();
        checkpoint.stoppedCleanly = newest.get() != 0;
        shed.addAll(SeqRanges.read(newest));
        return checkpoint;
    }

    boolean save(StreamDirectory directory, SeqRanges shed) {
        byte[] ranges = shed.toBytes();
        int textChars = stream.cluster.length() + stream.host.length() + stream.node.length();
        ByteBuffer out = ByteBuffer.allocate(64 + 3 * textChars + ranges.length).putLong(generation + 1);
        for (String text : List.of(stream.cluster, stream.host, stream.node)) {
            byte[] utf8 = text.getBytes(StandardCharsets.UTF_8);
            out.putInt(utf8.length).put(utf8);
        }
        out.putLong(lastSeq).putLong(aliveAtMillis).put((byte) (stoppedCleanly ? 1 : 0)).put(ranges);
        byte[] record = new byte[out.position()];
        out.flip().get(record);
        // After a failure the same slot is tried again, so the good one is not overwritten.
        boolean saved = directory.write(fileName(generation + 1), 0, List.of(record));
        if (saved) {
            generation++;
        }
        return saved;
    }

    private static String fileName(long generation) {
        return "checkpoint." + generation % 2;
    }

    private static long generationOf(ByteBuffer record) {
        return record.getLong(record.position());
    }

    private static String text(ByteBuffer in) {
        byte[] utf8 = new byte[in.getInt()];
        in.get(utf8);
        return new String(utf8, StandardCharsets.UTF_8);
    }
}
