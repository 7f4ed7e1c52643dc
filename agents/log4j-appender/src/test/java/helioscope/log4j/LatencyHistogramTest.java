package helioscope.log4j;

import static helioscope.log4j.LatencyHistogram.BOUNDS_MILLIS;
import static helioscope.log4j.LatencyHistogram.MAX_COLLECTIONS;
import static helioscope.log4j.LatencyHistogram.OVERFLOW;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class LatencyHistogramTest {
    private static final long FORGET_NANOS = LatencyHistogram.FORGET_AFTER.toNanos();

    private final LatencyHistogram histogram = new LatencyHistogram();

    @Test
    void eachBucketCountsTheRequestsWithinItsBound() {
        Random random = new Random(1);
        long[] times = LongStream.concat(Arrays.stream(BOUNDS_MILLIS).mapToLong(bound -> (long) bound),
                random.ints(5000, 0, 24).mapToLong(bits -> random.nextInt(1 << bits))).toArray();
        Arrays.stream(times).forEach(millis -> histogram.add("shop", RequestKind.UPDATE, millis));

        LatencyHistogram.Row row = histogram.snapshot(0).get(0);
        long[] expected = DoubleStream.concat(Arrays.stream(BOUNDS_MILLIS), DoubleStream.of(Double.MAX_VALUE))
                .mapToLong(bound -> Arrays.stream(times).filter(millis -> millis <= bound).count()).toArray();
        assertArrayEquals(expected, row.cumulative);
        assertEquals(Arrays.stream(times).sum(), row.sumMillis);
    }

    /** The alerts and the boards read that file, and their tests hold it to 20%. */
    @Test
    void theColumnsAreTheBoundsOfTheSharedFile() throws Exception {
        String bounds = Files.readString(Path.of("latency-bounds.txt")) + "+Inf";
        Set<String> columns = new LatencyTable(histogram).getRequests().getTabularType().getRowType().keySet();

        assertEquals(Arrays.stream(bounds.split("\\s+")).map(bound -> "le_" + bound).collect(Collectors.toSet()),
                columns.stream().filter(column -> column.startsWith("le_")).collect(Collectors.toSet()));
    }

    @Test
    void aSnapshotIsOfOneMomentAndNoRequestIsLost() {
        Runnable writer = () -> LongStream.range(0, 200_000).forEach(i -> histogram.add("shop", RequestKind.QUERY, 3));
        CompletableFuture<Void> writers =
                CompletableFuture.allOf(CompletableFuture.runAsync(writer), CompletableFuture.runAsync(writer));
        while (!writers.isDone()) {
            histogram.snapshot(0).forEach(row -> assertEquals(3 * row.count(), row.sumMillis));
        }

        assertEquals(Map.of("shop", 400_000L), counts(0));
    }

    @Test
    void collectionsBeyondTheLimitShareANameUntilIdleOnesAreForgotten() {
        for (int i = 0; i < MAX_COLLECTIONS + 3; i++) {
            query("c" + i);
        }
        query("c0");
        Map<String, Long> full = counts(0);
        assertEquals(MAX_COLLECTIONS + 1, full.size());
        assertEquals(List.of(2L, 3L), List.of(full.get("c0"), full.get(OVERFLOW)));

        query("c0");
        assertEquals(MAX_COLLECTIONS + 1, counts(FORGET_NANOS - 1).size());
        assertEquals(Map.of("c0", 3L), counts(FORGET_NANOS));

        query("new");
        assertEquals(Map.of("c0", 3L, "new", 1L), counts(FORGET_NANOS));
    }

    private void query(String collection) {
        histogram.add(collection, RequestKind.QUERY, 1);
    }

    private Map<String, Long> counts(long nowNanos) {
        return histogram.snapshot(nowNanos).stream()
                .collect(Collectors.toMap(row -> row.collection, LatencyHistogram.Row::count));
    }
}
