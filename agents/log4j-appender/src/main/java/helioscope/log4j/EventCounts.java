package helioscope.log4j;

import java.util.concurrent.atomic.AtomicLong;

/** Counts one stream's sent, shed and lost events. It can be read without the spool's lock, which disk I/O may hold. */
final class EventCounts {
    final AtomicLong sent = new AtomicLong();
    final AtomicLong shed = new AtomicLong();
    final AtomicLong lost = new AtomicLong();

    long settled() {
        return sent.get() + shed.get() + lost.get();
    }
}
