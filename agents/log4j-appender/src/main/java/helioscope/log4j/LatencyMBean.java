package helioscope.log4j;

import javax.management.openmbean.OpenDataException;
import javax.management.openmbean.TabularData;

/** The attribute of {@code helioscope:type=Latency,name=NAME}. There is only one, so that it is read at one moment. */
public interface LatencyMBean {
    /** A row for each collection and kind, with cumulative counts from le_0 to le_+Inf, and the sum in seconds. */
    TabularData getRequests() throws OpenDataException;
}
