package helioscope.log4j;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;

/**
 * The shed ranges of one stream that no confirmed heartbeat has listed yet. New ones are merged into an open set,
 * which the checkpoint saves. When that set is large, or a heartbeat is due, its lowest ranges move into a page. Each page is kept
 * packed in memory, saved as one file, and listed by one heartbeat.
 */
final class ShedLog {
    static final int PAGE_RANGES = 2000;
    static final long MAX_BYTES = 8 << 20;

    private static final String SUFFIX = ".shed";

    final SeqRanges open = new SeqRanges();
    private final Deque<Page> pages = new ArrayDeque<>();
    private final StreamDirectory directory;
    private final Problems problems;
    private long bytes;

    ShedLog(StreamDirectory directory, Problems problems) {
        this.directory = directory;
        this.problems = problems;
    }

    /** Takes in the file if it is a page, and returns its highest number, or 0. */
    long recover(Path file) throws IOException {
        String name = file.getFileName().toString();
        if (!name.endsWith(SUFFIX)) {
            return 0;
        }
        List<ByteBuffer> records = SpoolFile.read(file).records;
        if (records.isEmpty()) {
            problems.report("spool damage", file + " is corrupt. The shed events it listed will show as missing.");
            return 0;
        }
        SeqRanges ranges = SeqRanges.read(records.get(0));
        Page page = new Page(ranges);
        page.saved = true;
        keep(page);
        return ranges.last();
    }

    void add(SeqRanges ranges) {
        open.addAll(ranges);
        while (open.rangeCount() > PAGE_RANGES) {
            if (bytes < MAX_BYTES) {
                closePage();
            } else {
                open.takeFirst(PAGE_RANGES);
                problems.report("too many separate ranges of events were shed to remember them all."
                        + " Some will show as missing instead of shed.");
            }
        }
    }

    boolean hasPages() {
        return !pages.isEmpty();
    }

    long bytes() {
        return bytes;
    }

    /** What the next heartbeat lists. It stays the same until {@link #reported}. */
    SeqRanges nextReport() {
        if (pages.isEmpty() && !open.isEmpty()) {
            closePage();
        }
        return pages.isEmpty() ? new SeqRanges() : SeqRanges.read(ByteBuffer.wrap(pages.getFirst().packed));
    }

    /** The lowest shed number that {@link #nextReport} leaves out, or Long.MAX_VALUE. */
    long firstAfterNextReport() {
        long firstOpen = open.isEmpty() ? Long.MAX_VALUE : open.first();
        return pages.stream().skip(1).mapToLong(page -> page.firstSeq).reduce(firstOpen, Math::min);
    }

    void reported() {
        Page page = pages.removeFirst();
        bytes -= page.fileBytes();
        directory.delete(page.firstSeq + SUFFIX);
    }

    /** Writes the pages that are not on disk yet, until one fails. */
    void save() {
        for (Page page : pages) {
            page.saved = page.saved || directory.write(page.firstSeq + SUFFIX, 0, List.of(page.packed));
            if (!page.saved) {
                return;
            }
        }
    }

    private void closePage() {
        keep(new Page(open.takeFirst(PAGE_RANGES)));
        save();
    }

    private void keep(Page page) {
        pages.addLast(page);
        bytes += page.fileBytes();
    }

    private static final class Page {
        final long firstSeq;
        final byte[] packed;
        boolean saved;

        Page(SeqRanges ranges) {
            firstSeq = ranges.first();
            packed = ranges.toBytes();
        }

        int fileBytes() {
            return SpoolFile.HEADER_BYTES + SpoolFile.FRAME_BYTES + packed.length;
        }
    }
}
