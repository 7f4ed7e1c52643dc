package helioscope.log4j;

import java.util.Locale;
import java.util.concurrent.ThreadLocalRandom;

/** A stream's periodic report of its progress, from which the meta node tells shed events from missing ones. */
final class Heartbeat {
    enum State { RUNNING, STOPPED, CRASHED }

    final StreamIdentity stream;
    final State state;
    final long timeMillis;
    final long lastSeq;
    final long sentSeq;
    final SeqRanges shed;

    Heartbeat(StreamIdentity stream, State state, long timeMillis, long lastSeq, long sentSeq, SeqRanges shed) {
        this.stream = stream;
        this.state = state;
        this.timeMillis = timeMillis;
        this.lastSeq = lastSeq;
        this.sentSeq = sentSeq;
        this.shed = shed;
    }

    boolean closesStream() {
        return state != State.RUNNING;
    }

    byte[] toMessage() {
        String unique = Long.toString(timeMillis, Character.MAX_RADIX)
                + Long.toUnsignedString(ThreadLocalRandom.current().nextLong(), Character.MAX_RADIX);
        JsonBuffer json = new JsonBuffer(512).raw("[{\"record\":\"heartbeat\"");
        stream.writeTo(json.member("id", stream.id + "-hb-" + unique));
        new TimestampWriter().write(json, timeMillis);
        json.raw(",\"last_seq\":").digits(lastSeq, 1).raw(",\"sent_seq\":").digits(sentSeq, 1);
        json.member("shed", shed.toString()).member("state", state.name().toLowerCase(Locale.ROOT));
        return json.raw("}]").gzip();
    }
}
