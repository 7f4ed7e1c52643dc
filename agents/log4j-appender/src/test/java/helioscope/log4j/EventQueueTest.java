package helioscope.log4j;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class EventQueueTest {
    private static final int EVENT_BYTES = event(Severity.INFO).heapBytes();

    private final AtomicInteger wakeUps = new AtomicInteger();

    @Test
    void aFullQueueShedsTheLeastSevereAndNumbersThemAll() {
        EventQueue queue = queueFor(3);
        for (Severity severity : List.of(Severity.INFO, Severity.DEBUG, Severity.INFO, Severity.INFO, Severity.ERROR,
                Severity.TRACE)) {
            queue.offer(event(severity));
        }
        EventQueue.Drained drained = queue.drain();

        assertEquals("2-2,4-4,6-6", drained.shed().toString());
        assertEquals(6, drained.lastSeq);
        assertTrue(queue.drain().shed().isEmpty());
    }

    @Test
    void anEventLargerThanTheQueueDisplacesNothing() {
        EventQueue queue = queueFor(3);
        queue.offer(event(Severity.DEBUG));
        queue.offer(new Event(Severity.FATAL, 0, new byte[4 * EVENT_BYTES]));

        assertEquals("2-2", queue.drain().shed().toString());
    }

    @Test
    void concurrentLoggersLeaveNoHolesAndWakeTheSpoolerOnce() {
        EventQueue queue = queueFor(20_000);
        IntStream.range(0, 20_000).parallel().forEach(i -> queue.offer(event(Severity.INFO)));

        List<Event> events = queue.drain().bySeverity.get(Severity.INFO);
        assertEquals(20_000, IntStream.range(0, events.size()).filter(i -> events.get(i).seq == i + 1).count());
        assertEquals(1, wakeUps.get());
    }

    @Test
    void aClosedQueueGivesOutNoNumbers() {
        EventQueue queue = queueFor(3);
        queue.close();
        queue.offer(event(Severity.ERROR));

        assertEquals(0, queue.lastSeq());
    }

    private EventQueue queueFor(int events) {
        return new EventQueue((long) events * EVENT_BYTES, wakeUps::incrementAndGet);
    }

    private static Event event(Severity severity) {
        return new Event(severity, 0, new byte[100]);
    }
}
