package helioscope.log4j;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import javax.management.openmbean.CompositeDataSupport;
import javax.management.openmbean.CompositeType;
import javax.management.openmbean.OpenDataException;
import javax.management.openmbean.OpenType;
import javax.management.openmbean.SimpleType;
import javax.management.openmbean.TabularData;
import javax.management.openmbean.TabularDataSupport;
import javax.management.openmbean.TabularType;

/** Shows a histogram as a JMX table, whose index jmx_exporter can turn into labels. */
final class LatencyTable implements LatencyMBean {
    private static final String[] INDEX = {"collection", "kind"};
    private static final String[] COLUMNS = columns();

    private final LatencyHistogram histogram;

    LatencyTable(LatencyHistogram histogram) {
        this.histogram = histogram;
    }

    @Override
    public TabularData getRequests() throws OpenDataException {
        CompositeType rowType = rowType();
        TabularData table = new TabularDataSupport(new TabularType("Requests", "Requests by QTime", rowType, INDEX));
        for (LatencyHistogram.Row row : histogram.snapshot(System.nanoTime())) {
            List<Object> values = new ArrayList<>(List.of(row.collection, row.kind.label, row.sumMillis / 1000.0));
            for (long count : row.cumulative) {
                values.add(count);
            }
            table.put(new CompositeDataSupport(rowType, COLUMNS, values.toArray()));
        }
        return table;
    }

    private static String[] columns() {
        List<String> columns = new ArrayList<>(List.of(INDEX));
        columns.add("seconds");
        for (double millis : LatencyHistogram.BOUNDS_MILLIS) {
            columns.add("le_" + BigDecimal.valueOf(millis).movePointLeft(3).stripTrailingZeros().toPlainString());
        }
        columns.add("le_+Inf");
        return columns.toArray(new String[0]);
    }

    private static CompositeType rowType() throws OpenDataException {
        OpenType<?>[] types = new OpenType<?>[COLUMNS.length];
        Arrays.fill(types, SimpleType.LONG);
        Arrays.fill(types, 0, INDEX.length, SimpleType.STRING);
        types[INDEX.length] = SimpleType.DOUBLE;
        return new CompositeType("Histogram", "One collection's requests of one kind", COLUMNS, COLUMNS, types);
    }
}
