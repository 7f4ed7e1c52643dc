package helioscope.log4j;

import java.util.Locale;

/** The kinds of request that have a latency histogram each. */
enum RequestKind {
    QUERY, UPDATE;

    final String label = name().toLowerCase(Locale.ROOT);
}
