package helioscope.log4j;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.apache.logging.log4j.status.StatusLogger;

/** Reports a problem once, and again only if it comes back after five quiet minutes. */
final class Problems {
    private static final long QUIET_NANOS = TimeUnit.MINUTES.toNanos(5);
    private static final int REMEMBERED = 256;

    private final Map<String, Long> lastSeen = new LinkedHashMap<>(16, 0.75f, true);
    private final Consumer<String> output;

    Problems(Consumer<String> output) {
        this.output = output;
    }

    /** Errors are the only level that the status logger prints by default. */
    static Problems onStatusLogger(String appenderName) {
        return new Problems(text -> StatusLogger.getLogger().error("HelioAmqp appender '{}': {}", appenderName, text));
    }

    void report(String text) {
        report(text, text);
    }

    /** Texts with the same topic count as one problem. */
    void report(String topic, String text) {
        if (isNew(topic)) {
            output.accept(text);
        }
    }

    /** The innermost cause that has a message, as that is the one that says what happened. */
    static String describe(Throwable error) {
        Throwable innermost = error;
        for (Throwable cause = error; cause != null; cause = cause.getCause()) {
            if (cause.getMessage() != null) {
                innermost = cause;
            }
        }
        return innermost.getClass().getSimpleName() + (innermost.getMessage() == null ? "" : ": " + innermost.getMessage());
    }

    private synchronized boolean isNew(String topic) {
        long now = System.nanoTime();
        Long previous = lastSeen.put(topic, now);
        if (lastSeen.size() > REMEMBERED) {
            lastSeen.remove(lastSeen.keySet().iterator().next());
        }
        return previous == null || now - previous > QUIET_NANOS;
    }
}
