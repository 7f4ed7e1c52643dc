package helioscope.log4j;

import com.rabbitmq.client.AuthenticationFailureException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicLong;
import javax.net.ssl.SSLException;

/** The only thread that talks to the broker. It is allowed to block on the network, as no other thread waits for it. */
final class Sender {
    private static final int MAX_WINDOW = 128;
    private static final long FIRST_BACKOFF_MILLIS = 100;
    private static final long MAX_BACKOFF_MILLIS = 5000;
    private static final long STOP_POLL_MILLIS = 20;

    private final Settings settings;
    private final Spool spool;
    private final Problems problems;
    private final Thread thread = new AppenderThread("sender", this::run);
    private final Semaphore work = new Semaphore(0);
    private final CountDownLatch stopping = new CountDownLatch(1);
    private final AtomicLong connectionFailures = new AtomicLong();
    private volatile BrokerConnection connection;
    private volatile boolean abandoned;
    /** When the wait for the broker's answer began, by System.nanoTime, or null. */
    private volatile Long waitingSince;
    /** When there was last no connection, or an alarm. The timeout for an answer is counted from then. */
    private long timeoutStartNanos = System.nanoTime();
    private int nextAddress;
    private int window = MAX_WINDOW;
    private long nextHeartbeatNanos = System.nanoTime();
    private long backoffMillis = FIRST_BACKOFF_MILLIS;

    Sender(Settings settings, Spool spool, Problems problems) {
        this.settings = settings;
        this.spool = spool;
        this.problems = problems;
    }

    void start() {
        thread.start();
    }

    void wake() {
        if (work.availablePermits() == 0) {
            work.release();
        }
    }

    boolean isConnected() {
        BrokerConnection current = connection;
        return current != null && current.isOpen();
    }

    long connectionFailures() {
        return connectionFailures.get();
    }

    /** Called from another thread. An alarm is waited out, as a new connection would only send duplicates. */
    void abortIfStuck() {
        BrokerConnection current = connection;
        long timeout = settings.confirmTimeout.toNanos();
        if (current == null || current.isBlocked()) {
            timeoutStartNanos = System.nanoTime();
        } else if (hasWaited(timeout) && System.nanoTime() - timeoutStartNanos > timeout) {
            current.abort("the broker did not answer within confirmTimeout.");
        }
    }

    /** Lets the sender empty the spool until the deadline, but not wait for a broker that has stopped answering. */
    void stop(long deadlineNanos) throws InterruptedException {
        stopping.countDown();
        wake();
        while (thread.isAlive() && System.nanoTime() - deadlineNanos < 0 && !isStalled()) {
            thread.join(STOP_POLL_MILLIS);
        }
        abandoned = true;
        BrokerConnection current = connection;
        if (current != null) {
            current.abort("the appender stopped.");
        }
    }

    private boolean isStalled() {
        BrokerConnection current = connection;
        return current != null && current.isBlocked() || hasWaited(settings.shutdownTimeout.toNanos() / 2);
    }

    private boolean hasWaited(long nanos) {
        Long since = waitingSince;
        return since != null && System.nanoTime() - since > nanos;
    }

    private void run() {
        try {
            boolean finalPass = false;
            while (!finalPass && !abandoned) {
                finalPass = stopping.getCount() == 0;
                boolean emptied = sendAll();
                if (!finalPass) {
                    pause(emptied);
                }
            }
            if (connection != null) {
                waitingSince = System.nanoTime();
                connection.close();
            }
        } catch (InterruptedException e) {
            problems.report("the sender thread was interrupted. Events wait in the spool for the next run.");
            Thread.currentThread().interrupt();
        }
    }

    private void pause(boolean emptied) throws InterruptedException {
        if (emptied) {
            backoffMillis = FIRST_BACKOFF_MILLIS;
            work.tryAcquire(nextHeartbeatNanos - System.nanoTime(), TimeUnit.NANOSECONDS);
        } else {
            // The jitter keeps a fleet from reconnecting in step.
            long delay = ThreadLocalRandom.current().nextLong(backoffMillis / 2, backoffMillis);
            backoffMillis = Math.min(MAX_BACKOFF_MILLIS, backoffMillis * 2);
            stopping.await(delay, TimeUnit.MILLISECONDS);
        }
    }

    /** Returns true when nothing is left to send, and false after a failure. */
    private boolean sendAll() throws InterruptedException {
        try {
            if (!ensureConnected()) {
                return false;
            }
            while (!abandoned) {
                boolean due = System.nanoTime() - nextHeartbeatNanos >= 0;
                List<Heartbeat> heartbeats = spool.nextHeartbeats(due);
                if (!sendHeartbeats(heartbeats)) {
                    return false;
                }
                if (due) {
                    nextHeartbeatNanos = System.nanoTime() + settings.heartbeatInterval.toNanos();
                }
                List<Batch> batches = spool.nextBatches(window);
                if (batches.isEmpty() && heartbeats.isEmpty()) {
                    return true;
                }
                if (!batches.isEmpty() && !sendBatches(batches)) {
                    return false;
                }
            }
        } catch (RuntimeException | OutOfMemoryError e) {
            problems.report("sending failed (" + Problems.describe(e) + ") and will be tried again.");
            if (connection != null) {
                connection.abort("sending failed.");
            }
        }
        return false;
    }

    private boolean sendHeartbeats(List<Heartbeat> heartbeats) throws InterruptedException {
        for (Heartbeat heartbeat : heartbeats) {
            if (publish(List.of(heartbeat.toMessage())) == 0) {
                return false;
            }
            spool.confirmed(heartbeat);
        }
        return true;
    }

    private boolean sendBatches(List<Batch> batches) throws InterruptedException {
        List<byte[]> bodies = new ArrayList<>();
        batches.forEach(batch -> bodies.add(batch.body));
        int delivered = publish(bodies);
        spool.confirmed(delivered);
        // All that follows a refused message is sent again, so start small after a failure.
        window = delivered == batches.size() ? Math.min(MAX_WINDOW, window * 2) : 1;
        if (delivered > 0) {
            backoffMillis = FIRST_BACKOFF_MILLIS;
        }
        return delivered == batches.size();
    }

    private int publish(List<byte[]> messages) throws InterruptedException {
        waitingSince = System.nanoTime();
        Confirms confirms = connection.publish(messages);
        waitingSince = null;
        if (confirms.failure() != null) {
            reportDelay("cannot publish to " + connection.address + ": " + confirms.failure());
        }
        return confirms.delivered();
    }

    /** Tries each address once, starting after the one last used. */
    private boolean ensureConnected() {
        if (isConnected()) {
            return true;
        }
        if (connection != null) {
            connectionFailures.incrementAndGet();
            connection.abort("the connection was lost.");
        }
        for (int tried = 0; tried < settings.addresses.size() && !abandoned; tried++) {
            // The first attempt is not timed, because loading the client's classes makes it slow whatever the broker does.
            waitingSince = connectionFailures.get() == 0 ? null : System.nanoTime();
            connection = new BrokerConnection(settings.addresses.get(nextAddress), settings, problems);
            nextAddress = (nextAddress + 1) % settings.addresses.size();
            try {
                connection.open();
                return true;
            } catch (IOException | TimeoutException | RuntimeException e) {
                connectionFailures.incrementAndGet();
                reportDelay("cannot connect to " + connection.address + ": " + explain(e));
                connection.abort("connecting failed.");
                connection = null;
            } finally {
                waitingSince = null;
            }
        }
        return false;
    }

    private void reportDelay(String text) {
        if (!abandoned) {
            problems.report(text + " Events wait in the spool.");
        }
    }

    private static String explain(Exception error) {
        if (error instanceof UnusableFileException) {
            return error.getMessage();
        }
        String advice = "Check addresses, tls and virtualHost, and that the broker is up.";
        if (error instanceof AuthenticationFailureException) {
            advice = "Check username and the password.";
        } else if (error instanceof SSLException) {
            advice = "Check that the port speaks TLS, that caFile holds the broker's CA, and that the broker's"
                    + " certificate names this host.";
        }
        return Problems.describe(error) + ". " + advice;
    }
}
