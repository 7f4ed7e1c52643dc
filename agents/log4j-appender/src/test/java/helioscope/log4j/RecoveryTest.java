package helioscope.log4j;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Random;
import org.apache.logging.log4j.Level;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RecoveryTest {
    private static final long SPOOL_BYTES = 1 << 20;
    private static final int BATCHES = 10;
    private static final String SEGMENT = "0000000001-INFO.events";

    @TempDir
    private Path spoolDir;
    private Ledger ledger = new Ledger();

    @Test
    void aCrashWithAnEmptySpoolIsStillReported() {
        SpoolRun crashed = new SpoolRun(spoolDir, SPOOL_BYTES);
        crashed.logBatches(3);
        crashed.send(ledger, true, 10);
        crashed.close();
        Instant crashedBy = Instant.now().plusMillis(1);

        Ledger.Stream stream = nextRunSendsEverything();

        stream.assertBalanced("crashed", 3);
        JsonNode closing = stream.lastHeartbeat();
        assertEquals(crashed.stream.node, closing.get("node").asText());
        assertFalse(Instant.parse(closing.get("event_timestamp").asText()).isAfter(crashedBy));
        assertFalse(closing.has("seq"));
    }

    @Test
    void aTruncatedSegmentLosesOnlyItsTail() throws IOException {
        Random random = new Random(7);
        for (int round = 0; round < 40; round++) {
            Path segment = crashedFolder().resolve(SEGMENT);
            byte[] content = Files.readAllBytes(segment);
            int length = round < 3 ? round * 6 : random.nextInt(content.length);
            BitSet lost = new BitSet();
            lost.set(Math.max(1, batchAt(content, length)), BATCHES + 1);
            Files.write(segment, Arrays.copyOf(content, length));

            assertLost(lost, nextRunSendsEverything());
        }
    }

    @Test
    void aCorruptByteLosesOnlyItsBatch() throws IOException {
        Random random = new Random(8);
        for (int round = 0; round < 70; round++) {
            Path segment = crashedFolder().resolve(SEGMENT);
            byte[] content = Files.readAllBytes(segment);
            // The first rounds visit every byte of the header and of the first frame.
            int position = round < 24 ? round : random.nextInt(content.length);
            BitSet lost = new BitSet();
            lost.set(batchAt(content, position));
            lost.clear(0);
            content[position] ^= (byte) (1 + random.nextInt(255));
            Files.write(segment, content);

            assertLost(lost, nextRunSendsEverything());
        }
    }

    @Test
    void aLossIsNotListedAsShedWhenItsSegmentIsShed() throws IOException {
        Path segment = crashedFolder().resolve(SEGMENT);
        byte[] content = Files.readAllBytes(segment);
        Files.write(segment, Arrays.copyOf(content, content.length - 1));
        Random random = new Random(9);
        try (SpoolRun next = new SpoolRun(spoolDir, 16 << 10)) {
            for (int i = 0; i < 40; i++) {
                next.log(Level.ERROR, Events.noise(random, 1000));
            }
            next.finish(ledger);
        }

        assertEquals("{1, 2, 3, 4, 5, 6, 7, 8, 9}", ledger.streams().get(0).shed.toString());
        assertEquals("{10}", ledger.streams().get(0).missing.toString());
    }

    @Test
    void eventsSurviveTheLossOfEitherCheckpointOrBoth() throws IOException {
        for (List<Integer> slots : List.of(List.of(0), List.of(1), List.of(0, 1))) {
            Path folder = crashedFolder();
            for (int slot : slots) {
                Files.writeString(folder.resolve("checkpoint." + slot), "torn");
            }

            nextRunSendsEverything().assertBalanced("crashed", BATCHES);
        }
    }

    @Test
    void aNewerFormatIsLeftAlone() throws IOException {
        Path segment = crashedFolder().resolve(SEGMENT);
        byte[] newer = ByteBuffer.wrap(Files.readAllBytes(segment)).put(SpoolFile.header(2)).array();
        Files.write(segment, newer);

        try (SpoolRun next = new SpoolRun(spoolDir, SPOOL_BYTES)) {
            next.finish(ledger);
            assertTrue(next.reported("has spool format 2"), next.reports::toString);
        }
        assertEquals(1, ledger.streams().size());
        assertArrayEquals(newer, Files.readAllBytes(segment));
    }

    @Test
    void aStrangersFolderIsLeftAlone() throws IOException {
        Path folder = Files.createDirectory(spoolDir.resolve("0123456789abcdef"));
        Path file = Files.writeString(folder.resolve("notes.txt"), "keep");

        nextRunSendsEverything().assertBalanced("stopped", 0);

        assertEquals(List.of(file), StreamDirectory.list(folder));
    }

    @Test
    void aRunningStreamIsNotAdopted() {
        try (SpoolRun running = new SpoolRun(spoolDir, SPOOL_BYTES)) {
            running.logBatches(2);
            nextRunSendsEverything().assertBalanced("stopped", 0);
            running.finish(ledger);
        }
        ledger.streams().get(0).assertBalanced("stopped", 2);
    }

    @Test
    void onlyTheOwnerCanReadTheFiles() throws IOException {
        List<Path> files = StreamDirectory.list(crashedFolder());

        assertEquals(4, files.size());
        for (Path file : files) {
            assertEquals("rw-------", PosixFilePermissions.toString(Files.getPosixFilePermissions(file)));
        }
    }

    @Test
    void anUnwritableSpoolShipsFromMemoryAndCatchesUpLater() throws IOException {
        // A file in the way stops even root.
        Path obstacle = Files.createFile(spoolDir.resolve("spool"));
        try (SpoolRun run = new SpoolRun(obstacle, SPOOL_BYTES)) {
            run.logBatches(5);
            run.send(ledger, true, 2);
            assertEquals(2, ledger.only().events.size());
            assertEquals(1, run.reports.size(), run.reports::toString);
            assertTrue(run.reported("cannot write to spoolDir"));
            Files.delete(obstacle);
            run.logBatches(1);
        }
        spoolDir = obstacle;

        Ledger.Stream stream = nextRunSendsEverything();
        stream.assertBalanced("crashed", 6);
        assertEquals(0, stream.duplicates);
    }

    @Test
    void aSpoolDeletedWhileRunningIsMadeAgain() throws IOException {
        try (SpoolRun run = new SpoolRun(spoolDir, SPOOL_BYTES)) {
            run.logBatches(2);
            for (Path file : StreamDirectory.list(run.folder)) {
                Files.delete(file);
            }
            Files.delete(run.folder);
            run.logBatches(3);
            run.finish(ledger);
            assertEquals(run.produced(), run.spool.eventCounts().settled());
        }
        assertEquals("{1, 2}", ledger.only().missing.toString());
        assertEquals(3, ledger.only().events.size());
    }

    private Path crashedFolder() {
        ledger = new Ledger();
        try (SpoolRun run = new SpoolRun(spoolDir, SPOOL_BYTES)) {
            run.logBatches(BATCHES);
            return run.folder;
        }
    }

    private Ledger.Stream nextRunSendsEverything() {
        try (SpoolRun next = new SpoolRun(spoolDir, SPOOL_BYTES)) {
            next.finish(ledger);
        }
        return ledger.streams().get(0);
    }

    private static void assertLost(BitSet lost, Ledger.Stream stream) {
        assertEquals("crashed", stream.state());
        assertEquals(lost, stream.missing);
        assertEquals(BATCHES - lost.cardinality(), stream.events.size());
        assertTrue(stream.shed.isEmpty());
    }

    /** Which batch, from 1, the byte belongs to; 0 for the header. */
    private static int batchAt(byte[] segment, int position) {
        int batch = 0;
        for (int end = 12; end <= position; end += 12 + ByteBuffer.wrap(segment).getInt(end + 4)) {
            batch++;
        }
        return batch;
    }
}
