package helioscope.log4j;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.logging.log4j.Level;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class SheddingTest {
    private static final int SPOOL_BYTES = 64 << 10;
    private static final Level[] LEVELS = {Level.DEBUG, Level.INFO, Level.WARN, Level.ERROR};

    @TempDir
    private Path spoolDir;
    private final Ledger ledger = new Ledger();

    static IntStream seeds() {
        return IntStream.range(0, 12);
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void theLeastSevereGoFirst(int seed) throws IOException {
        Random random = new Random(seed);
        List<Level> logged = new ArrayList<>();
        try (SpoolRun run = new SpoolRun(spoolDir, SPOOL_BYTES)) {
            // Warnings and errors would fill half the spool, and INFO events three times over.
            for (int i = 0; i < 2000; i++) {
                logged.add(LEVELS[random.nextInt(20) == 0 ? 2 + random.nextInt(2) : random.nextInt(2)]);
                run.log(logged.get(i), Events.noise(random, 200));
                if (random.nextInt(25) == 0) {
                    run.tick();
                    assertTrue(bytesOnDisk() <= SPOOL_BYTES);
                }
            }
            run.finish(ledger);

            assertEquals(ledger.only().shed.cardinality(), run.spool.eventCounts().shed.get());
            assertEquals(ledger.only().events.size(), run.spool.eventCounts().sent.get());
            assertEquals(1, run.reports.size(), run.reports::toString);
        }
        ledger.only().assertBalanced("stopped", 2000);
        assertTrue(ledger.only().shed.stream().allMatch(seq -> logged.get(seq - 1).isLessSpecificThan(Level.INFO)));
        assertTrue(sent("INFO") > 3 * sent("DEBUG"), sent("INFO") + " INFO, " + sent("DEBUG") + " DEBUG");
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void producedIsSentPlusShedThroughOutagesAndRestarts(int seed) throws IOException {
        Random random = new Random(seed);
        List<Long> produced = new ArrayList<>();
        List<String> states = new ArrayList<>();
        for (int life = 0; life < 4; life++) {
            try (SpoolRun run = new SpoolRun(spoolDir, SPOOL_BYTES)) {
                for (int step = 0; step < 80; step++) {
                    actAtRandom(run, random);
                }
                boolean clean = life == 3 || random.nextBoolean();
                if (life == 3) {
                    run.finish(ledger);
                } else if (clean) {
                    run.spool.endStream();
                }
                produced.add(run.produced());
                states.add(clean ? "stopped" : "crashed");
            }
        }
        for (int life = 0; life < 4; life++) {
            ledger.streams().get(life).assertBalanced(states.get(life), produced.get(life));
            assertEquals(0, ledger.streams().get(life).duplicates);
        }
        assertTrue(ledger.streams().stream().anyMatch(stream -> !stream.shed.isEmpty()));
        assertEquals(List.of(), StreamDirectory.list(spoolDir));
    }

    @Test
    void manyRangesTakeSeveralHeartbeatsAndSurviveACrash() {
        Random random = new Random(4);
        try (SpoolRun run = new SpoolRun(spoolDir, 256 << 10)) {
            for (int i = 1; i <= 7000; i++) {
                run.log(Level.WARN, "small");
                run.log(Level.INFO, Events.noise(random, 300));
                if (i % 500 == 0) {
                    run.tick();
                }
            }
        }
        try (SpoolRun next = new SpoolRun(spoolDir, 256 << 10)) {
            next.finish(ledger);
        }
        Ledger.Stream stream = ledger.streams().get(0);
        stream.assertBalanced("crashed", 14_000);
        assertTrue(stream.heartbeats.stream().filter(heartbeat -> heartbeat.has("shed")).count() >= 3);
    }

    @Test
    void anUnconfirmedHeartbeatsRangesAreListedAgain() {
        try (SpoolRun run = new SpoolRun(spoolDir, SPOOL_BYTES)) {
            run.log(Level.INFO, Events.noise(new Random(5), 2 * SPOOL_BYTES));
            run.tick();

            assertEquals("1-1", run.spool.nextHeartbeats(true).get(0).shed.toString());
            run.send(ledger, true, 0);
            assertEquals("1-1", ledger.only().lastHeartbeat().get("shed").asText());
            run.send(ledger, true, 0);
            assertFalse(ledger.only().lastHeartbeat().has("shed"));
        }
    }

    @Test
    void whatTheBrokerMayHaveIsNotShed() {
        Random random = new Random(6);
        try (SpoolRun run = new SpoolRun(spoolDir, SPOOL_BYTES)) {
            run.logBatches(1);
            ledger.receive(run.spool.nextBatches(1).get(0).body);
            for (int i = 0; i < 100; i++) {
                run.log(Level.ERROR, Events.noise(random, i < 50 ? 2000 : 1));
                run.tick();
            }
            run.finish(ledger);
        }
        ledger.only().assertBalanced("stopped", 101);
    }

    @Test
    void theMemoryOfShedRangesIsBounded() {
        List<String> reports = new ArrayList<>();
        Problems problems = new Problems(reports::add);
        StreamDirectory directory = new StreamDirectory(spoolDir, StreamIdentity.newId(1), problems);
        ShedLog log = new ShedLog(directory, problems);
        long seq = 1;
        while (reports.isEmpty()) {
            SeqRanges ranges = new SeqRanges();
            for (int i = 0; i < ShedLog.PAGE_RANGES; i++) {
                ranges.add(seq, seq + (1L << 36));
                seq += 1L << 37;
            }
            log.add(ranges);
            assertTrue(log.bytes() < ShedLog.MAX_BYTES * 1.01 && log.open.rangeCount() <= ShedLog.PAGE_RANGES);
        }
        directory.destroy();

        assertTrue(reports.get(0).contains("missing instead of shed"), reports::toString);
    }

    private void actAtRandom(SpoolRun run, Random random) {
        for (int i = random.nextInt(20); i > 0; i--) {
            run.log(LEVELS[random.nextInt(LEVELS.length)], Events.noise(random, random.nextInt(400)));
        }
        run.tick();
        if (random.nextInt(5) == 0) {
            run.send(ledger, random.nextBoolean(), random.nextInt(4));
        } else if (random.nextInt(10) == 0) {
            // Taken by the sender, and never confirmed.
            run.spool.nextHeartbeats(true);
            run.spool.nextBatches(2);
        }
    }

    private long sent(String level) {
        return ledger.only().events.values().stream().filter(e -> level.equals(e.get("level").asText())).count();
    }

    private long bytesOnDisk() throws IOException {
        try (Stream<Path> files = Files.walk(spoolDir)) {
            return files.filter(file -> file.toString().endsWith(".events")).mapToLong(f -> f.toFile().length()).sum();
        }
    }
}
