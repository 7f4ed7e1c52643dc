package helioscope.log4j;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.logging.log4j.CloseableThreadContext;
import org.apache.logging.log4j.LogManager;
import org.apache.logging.log4j.Logger;

/**
 * Logs the request line that Solr leaves out for a search through its v2 API, so that the search is timed, shipped and
 * found like any other. The line has no hits, and its QTime includes sending the reply: Solr keeps neither figure.
 */
final class V2RequestLine {
    private static final Logger REQUESTS = LogManager.getLogger(RequestLine.REQUEST_LOGGER);
    /** A client may choose the id, and it is written as it is. */
    private static final Pattern PLAIN_ID = Pattern.compile("[\\w.:-]+");

    private V2RequestLine() {
    }

    /** The call is Solr's V2HttpCall, with its core and its request. */
    static void log(Object call, int status) {
        if (!REQUESTS.isInfoEnabled()) {
            return;
        }
        Object solrRequest = Reflect.field(call, "solrReq");
        double millis = (Double) Reflect.call(Reflect.call(solrRequest, "getRequestTimer"), "getTime");
        // This ties the line to those of the search's shards.
        String rid = (String) Reflect.call(Reflect.call(solrRequest, "getParams"), "get", "rid");
        String line = "webapp=/api path=" + Reflect.field(call, "path")
                + " params={" + loggedParams(call, solrRequest) + "}"
                + (rid != null && PLAIN_ID.matcher(rid).matches() ? " rid=" + rid : "")
                + " status=" + (status < ReplyCounts.FIRST_CLIENT_ERROR ? 0 : status) + " QTime=" + (long) millis;
        CoreIdentity identity = new CoreIdentity(Reflect.call(Reflect.field(call, "core"), "getCoreDescriptor"));
        CloseableThreadContext.Instance context = CloseableThreadContext.putAll(Map.of("collection",
                identity.collection, "shard", identity.shard, "replica", identity.replica, "core", identity.core));
        try {
            REQUESTS.info(line);
        } finally {
            context.close();
        }
    }

    /** Shows no more than Solr's own lines do: no JSON body, and only what logParamsList names, if it is given. */
    private static String loggedParams(Object call, Object solrRequest) {
        String all = (String) Reflect.call(solrRequest, "getParamString");
        String list = (String) Reflect.call(Reflect.call(solrRequest, "getParams"), "get", "logParamsList");
        List<String> listed = list == null ? null : Arrays.asList(list.split(","));
        // By now Solr has put the body among the parameters.
        boolean jsonIsInUrl = Reflect.call(Reflect.field(call, "queryParams"), "get", "json") != null;
        return Arrays.stream(all.split("&"))
                .filter(pair -> jsonIsInUrl || !pair.startsWith("json="))
                .filter(pair -> listed == null || listed.contains(pair.split("=", 2)[0]))
                .collect(Collectors.joining("&"));
    }
}
