package helioscope.log4j;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Finds the streams in a spool whose appender is gone, and takes them over. */
final class Recovery {
    private final Path spoolDir;
    private final StreamIdentity self;
    private final Problems problems;
    /** A folder that cannot be deleted once it is sent must not be sent again at every search. */
    private final Set<String> taken = new HashSet<>();

    Recovery(Path spoolDir, StreamIdentity self, Problems problems) {
        this.spoolDir = spoolDir;
        this.self = self;
        this.problems = problems;
        taken.add(self.id);
    }

    /** Returns them oldest first, locked. */
    List<Backlog> adoptOrphans() {
        List<Backlog> adopted = new ArrayList<>();
        for (String id : otherStreams()) {
            StreamDirectory directory = new StreamDirectory(spoolDir, id, problems);
            try {
                // A folder without data may belong to an appender that is about to lock it.
                if (hasReadableData(directory) && directory.tryLock()) {
                    adopted.add(load(directory, id));
                    taken.add(id);
                }
            } catch (NoSuchFileException e) {
                // Its owner changed it while we looked; the next search will see the result.
                directory.unlock();
            } catch (IOException | RuntimeException e) {
                directory.unlock();
                problems.report("recover " + id, "cannot read the earlier spool " + directory.path + " ("
                        + Problems.describe(e) + "). Give this process access to it, or delete it.");
            }
        }
        return adopted;
    }

    private List<String> otherStreams() {
        List<String> ids = new ArrayList<>();
        try {
            for (Path entry : Files.isDirectory(spoolDir) ? StreamDirectory.list(spoolDir) : List.<Path>of()) {
                String name = entry.getFileName().toString();
                if (StreamIdentity.ID.matcher(name).matches() && !taken.contains(name) && Files.isDirectory(entry)) {
                    ids.add(name);
                }
            }
        } catch (IOException | SecurityException e) {
            problems.report("spool list", "cannot look for earlier events in spoolDir " + spoolDir + " ("
                    + Problems.describe(e) + "). Give this process access to it.");
        }
        return ids;
    }

    /** A folder is ours only if it has a file of ours: anything else is never locked, read or deleted. */
    private boolean hasReadableData(StreamDirectory directory) throws IOException {
        boolean found = false;
        for (Path file : directory.dataFiles()) {
            int version = Files.isRegularFile(file) ? SpoolFile.version(file) : 0;
            if (version > SpoolFile.VERSION) {
                problems.report("newer " + directory.path, file + " has spool format " + version
                        + ", and this appender reads up to " + SpoolFile.VERSION
                        + ". Its folder is left alone: run the newer appender to send it, or delete it.");
                return false;
            }
            found |= StreamDirectory.isSpoolFile(file);
        }
        return found;
    }

    private Backlog load(StreamDirectory directory, String id) throws IOException {
        List<Path> files = directory.dataFiles();
        ShedLog shedLog = new ShedLog(directory, problems);
        Checkpoint checkpoint = Checkpoint.load(directory, id, shedLog.open);
        if (checkpoint == null) {
            checkpoint = new Checkpoint(new StreamIdentity(id, self.cluster, self.host, self.node));
            for (Path file : files) {
                long written = Files.getLastModifiedTime(file).toMillis();
                checkpoint.aliveAtMillis = Math.max(checkpoint.aliveAtMillis, written);
            }
        }
        Backlog backlog = new Backlog(directory, checkpoint, shedLog);
        for (Path file : files) {
            checkpoint.lastSeq = Math.max(checkpoint.lastSeq, shedLog.recover(file));
            Segment segment = Segment.recover(directory, file);
            if (segment != null) {
                backlog.addRecovered(segment);
            }
        }
        checkpoint.lastSeq = Math.max(checkpoint.lastSeq, highestSpooled(backlog));
        backlog.end(checkpoint.stoppedCleanly);
        return backlog;
    }

    /** The checkpoint may be behind the segments. The highest number is in the newest readable segment of some severity. */
    private long highestSpooled(Backlog backlog) throws IOException {
        long highest = 0;
        Set<Severity> known = EnumSet.noneOf(Severity.class);
        for (Segment segment : backlog.newestFirst()) {
            highest = Math.max(highest, segment.firstSeq());
            List<Batch> batches = known.contains(segment.severity) ? List.of() : segment.read(problems);
            if (!batches.isEmpty()) {
                known.add(segment.severity);
                highest = Math.max(highest, batches.get(batches.size() - 1).seqs().last());
            }
        }
        return highest;
    }
}
