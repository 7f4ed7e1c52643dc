package helioscope.log4j;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Counts requests by collection, kind and QTime, in bounded memory. */
final class LatencyHistogram {
    static final int MAX_COLLECTIONS = 250;
    /** Stands for the collections beyond the limit. Solr allows no such name. */
    static final String OVERFLOW = "(other)";
    static final Duration FORGET_AFTER = Duration.ofHours(6);
    /**
     * Each bucket's inclusive upper bound, as in latency-bounds.txt. One more bucket takes the rest. Prometheus may
     * put a percentile anywhere in its bucket, so every point of a bucket is within 20% of every QTime that it can
     * hold. That is why the smallest QTimes have an empty bucket below them.
     */
    static final double[] BOUNDS_MILLIS = {
        0, 0.85, 1, 1.7, 2, 2.5, 3, 3.5, 4, 5, 6, 7, 8, 9, 10, 12, 14, 16, 18, 20, 24, 27, 30, 35, 42, 50, 60, 70, 75,
        85, 100, 120, 140, 150, 175, 200, 225, 250, 300, 350, 420, 500, 600, 700, 750, 850, 1000, 1200, 1400, 1500,
        1750, 2000, 2250, 2500, 3000, 3500, 4200, 5000, 6000, 7000, 8400, 10_000, 12_000, 14_000, 15_000, 17_500,
        20_000, 22_500, 25_000, 30_000, 35_000, 42_000, 50_000, 60_000, 72_000, 86_000, 102_000, 120_000, 144_000,
        172_000, 205_000, 245_000, 294_000, 350_000, 420_000, 500_000, 600_000, 720_000, 860_000, 1_030_000, 1_235_000,
        1_480_000, 1_775_000, 2_125_000, 2_550_000, 3_050_000, 3_600_000};

    private static final RequestKind[] KINDS = RequestKind.values();

    private final Map<String, Counts> collections = new HashMap<>();

    synchronized void add(String collection, RequestKind kind, long millis) {
        Counts counts = collections.get(collection);
        if (counts == null) {
            int named = collections.size() - (collections.containsKey(OVERFLOW) ? 1 : 0);
            counts = collections.computeIfAbsent(named < MAX_COLLECTIONS ? collection : OVERFLOW, name -> new Counts());
        }
        int found = Arrays.binarySearch(BOUNDS_MILLIS, millis);
        int bucket = found >= 0 ? found : -found - 1;
        counts.buckets[kind.ordinal()][bucket]++;
        counts.sumMillis[kind.ordinal()] += millis;
        counts.usedSinceSnapshot = true;
    }

    /** Also forgets idle collections. Timing them here spares each request a look at the clock. */
    synchronized List<Row> snapshot(long nowNanos) {
        collections.values().removeIf(counts -> counts.idleNanos(nowNanos) >= FORGET_AFTER.toNanos());
        List<Row> rows = new ArrayList<>();
        collections.forEach((collection, counts) -> {
            for (RequestKind kind : KINDS) {
                Row row = new Row(collection, kind, counts.buckets[kind.ordinal()], counts.sumMillis[kind.ordinal()]);
                if (row.count() > 0) {
                    rows.add(row);
                }
            }
        });
        return rows;
    }

    /** One collection's requests of one kind. */
    static final class Row {
        final String collection;
        final RequestKind kind;
        /** The requests within each bound, and then all of them. */
        final long[] cumulative;
        final long sumMillis;

        private Row(String collection, RequestKind kind, long[] buckets, long sumMillis) {
            this.collection = collection;
            this.kind = kind;
            this.sumMillis = sumMillis;
            cumulative = buckets.clone();
            for (int i = 1; i < cumulative.length; i++) {
                cumulative[i] += cumulative[i - 1];
            }
        }

        long count() {
            return cumulative[cumulative.length - 1];
        }
    }

    private static final class Counts {
        final long[][] buckets = new long[KINDS.length][BOUNDS_MILLIS.length + 1];
        final long[] sumMillis = new long[KINDS.length];
        boolean usedSinceSnapshot;
        private long seenUsedAtNanos;

        long idleNanos(long nowNanos) {
            if (usedSinceSnapshot) {
                usedSinceSnapshot = false;
                seenUsedAtNanos = nowNanos;
            }
            return nowNanos - seenUsedAtNanos;
        }
    }
}
