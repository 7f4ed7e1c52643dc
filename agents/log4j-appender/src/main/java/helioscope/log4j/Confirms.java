package helioscope.log4j;

import java.util.BitSet;

/** The broker's answers to one group of messages. The connection's reader thread writes them. */
final class Confirms {
    private final long firstTag;
    private final int count;
    private final BitSet answered = new BitSet();
    private final BitSet refused = new BitSet();
    private String failure;
    private boolean abandoned;

    Confirms(long firstTag, int count) {
        this.firstTag = firstTag;
        this.count = count;
    }

    /** An ack, or a nack when {@code refusal} is not null. */
    synchronized void answer(long tag, boolean multiple, String refusal) {
        for (long each = multiple ? firstTag : tag; each <= tag; each++) {
            if (isOurs(each) && !answered.get(index(each))) {
                answered.set(index(each));
                if (refusal != null) {
                    refuse(each, refusal);
                }
            }
        }
        notifyAll();
    }

    /** A returned message is acked afterwards, although no queue has it. */
    synchronized void refuse(long tag, String reason) {
        if (isOurs(tag)) {
            refused.set(index(tag));
            failure = failure == null ? reason : failure;
        }
    }

    /** No more answers will come. The first reason given is kept. */
    synchronized void abandon(String reason) {
        failure = failure == null ? reason : failure;
        abandoned = true;
        notifyAll();
    }

    synchronized void await() throws InterruptedException {
        while (!abandoned && answered.cardinality() < count) {
            wait();
        }
    }

    /** How many messages, from the first on, the broker has confirmed. */
    synchronized int delivered() {
        int firstUnanswered = answered.nextClearBit(0);
        return refused.isEmpty() ? firstUnanswered : Math.min(firstUnanswered, refused.nextSetBit(0));
    }

    /** Why the other messages were not delivered, or null if all were. */
    synchronized String failure() {
        return delivered() == count ? null : failure;
    }

    private boolean isOurs(long tag) {
        return tag >= firstTag && tag < firstTag + count;
    }

    private int index(long tag) {
        return (int) (tag - firstTag);
    }
}
