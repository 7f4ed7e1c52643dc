package helioscope.log4j;

/** A thread of the appender. It is a daemon, so it never keeps the JVM up, and what it logs is not shipped, which would recurse. */
final class AppenderThread extends Thread {
    AppenderThread(String role, Runnable task) {
        super(null, task, "helio-appender-" + role, 0, false);
        setDaemon(true);
    }

    static boolean isCurrent() {
        return currentThread() instanceof AppenderThread;
    }
}
