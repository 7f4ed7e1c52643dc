package helioscope.log4j;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * One stream's folder in the spool. Only the holder of its lock file may change it.
 *
 * <pre>
 * lock              locked while the stream's appender runs
 * checkpoint.0, .1  the stream's identity, last number and recent shed ranges, written at least once a second
 * SEQ-LEVEL.events  messages of one level with their event numbers; SEQ is the first that is unconfirmed
 * SEQ.shed          shed ranges for one heartbeat
 * </pre>
 */
final class StreamDirectory {
    private static final String LOCK_FILE = "lock";
    private static final Pattern SPOOL_FILE = Pattern.compile("checkpoint\\.[01]|\\d+\\.shed|\\d+-[A-Z]+\\.events");
    private static final Set<StandardOpenOption> CREATE_OR_WRITE =
            Set.of(StandardOpenOption.CREATE, StandardOpenOption.WRITE);
    /** By stream id. Closing any channel to a file drops the whole process's lock on it, so none is opened twice. */
    private static final Map<String, FileChannel> LOCKS_IN_THIS_JVM = new HashMap<>();

    final Path path;
    private final String streamId;
    private final Problems problems;
    private final FileAttribute<?>[] folderMode;
    private final FileAttribute<?>[] fileMode;
    private boolean locked;

    StreamDirectory(Path spoolDir, String streamId, Problems problems) {
        this.path = spoolDir.resolve(streamId);
        this.streamId = streamId;
        this.problems = problems;
        this.folderMode = mode("rwx------");
        this.fileMode = mode("rw-------");
    }

    static List<Path> list(Path directory) throws IOException {
        List<Path> entries = new ArrayList<>();
        try (DirectoryStream<Path> stream = Files.newDirectoryStream(directory)) {
            stream.forEach(entries::add);
        } catch (DirectoryIteratorException e) {
            throw e.getCause();
        }
        Collections.sort(entries);
        return entries;
    }

    static boolean isSpoolFile(Path file) {
        return SPOOL_FILE.matcher(file.getFileName().toString()).matches();
    }

    /** Everything but the lock file, which must not be opened. */
    List<Path> dataFiles() throws IOException {
        List<Path> files = list(path);
        files.remove(path.resolve(LOCK_FILE));
        return files;
    }

    /** Returns false if a running appender, in this JVM or another, holds the folder. */
    boolean tryLock() throws IOException {
        synchronized (LOCKS_IN_THIS_JVM) {
            if (LOCKS_IN_THIS_JVM.containsKey(streamId)) {
                return false;
            }
            FileChannel channel = open(LOCK_FILE);
            try {
                locked = channel.tryLock() != null;
            } catch (OverlappingFileLockException e) {
                // A copy of this class in another class loader holds the lock, which closing the channel would drop.
                LOCKS_IN_THIS_JVM.put(streamId, channel);
                return false;
            } catch (IOException e) {
                channel.close();
                throw e;
            }
            if (locked) {
                LOCKS_IN_THIS_JVM.put(streamId, channel);
            } else {
                channel.close();
            }
            return locked;
        }
    }

    void unlock() {
        if (locked) {
            locked = false;
            synchronized (LOCKS_IN_THIS_JVM) {
                attempt(LOCKS_IN_THIS_JVM.remove(streamId)::close);
            }
        }
    }

    /** Writes records at an offset. A failure is reported, and leaves the caller to keep them in memory. */
    boolean write(String name, long offset, List<byte[]> records) {
        return attempt(() -> {
            claim();
            ByteBuffer bytes = SpoolFile.frame(offset == 0, records);
            try (FileChannel file = open(name)) {
                while (bytes.hasRemaining()) {
                    file.write(bytes, offset + bytes.position());
                }
            }
        });
    }

    boolean rename(String from, String to) {
        return attempt(() -> Files.move(path.resolve(from), path.resolve(to)));
    }

    void delete(String name) {
        attempt(() -> Files.deleteIfExists(path.resolve(name)));
    }

    /** Removes the folder of a stream that has been sent completely. */
    void destroy() {
        if (locked) {
            attempt(() -> {
                for (Path file : dataFiles()) {
                    if (isSpoolFile(file)) {
                        Files.delete(file);
                    }
                }
                Files.deleteIfExists(path.resolve(LOCK_FILE));
                Files.delete(path);
            });
        }
        unlock();
    }

    /** Makes the folder on first use, and again if someone has cleaned out the log directory. */
    private void claim() throws IOException {
        if (locked && Files.exists(path.resolve(LOCK_FILE))) {
            return;
        }
        unlock();
        Files.createDirectories(path, folderMode);
        if (!tryLock()) {
            throw new IOException("another process holds " + path.resolve(LOCK_FILE));
        }
    }

    private FileChannel open(String name) throws IOException {
        return FileChannel.open(path.resolve(name), CREATE_OR_WRITE, fileMode);
    }

    /** Given at creation, because Solr 10's security policy forbids changing a mode afterwards. */
    private FileAttribute<?>[] mode(String permissions) {
        if (!path.getFileSystem().supportedFileAttributeViews().contains("posix")) {
            return new FileAttribute<?>[0];
        }
        FileAttribute<?> mode = PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString(permissions));
        return new FileAttribute<?>[] {mode};
    }

    private boolean attempt(DiskAction action) {
        try {
            action.run();
            return true;
        } catch (IOException | SecurityException e) {
            problems.report("spool write", "cannot write to spoolDir " + path.getParent() + " (" + Problems.describe(e)
                    + "). Events wait in memory and will not survive a restart. Free some space, or choose a folder"
                    + " that this process may write: in Solr, one inside the log directory.");
            return false;
        }
    }

    private interface DiskAction {
        void run() throws IOException;
    }
}
