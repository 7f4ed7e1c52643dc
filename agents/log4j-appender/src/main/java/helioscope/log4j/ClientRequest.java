package helioscope.log4j;

import java.util.function.UnaryOperator;

/**
 * The rule for what a client's query or update is. The indexer has the same rule in Go, and both are tested against
 * request-lines.tsv.
 */
final class ClientRequest {
    private static final String[] ADMIN_HANDLERS = {
        "/admin", "/replication", "/schema", "/schema-designer", "/config", "/dataimport"};
    /** What one node adds to a request that it passes on to another, besides isShard. */
    private static final String[] FORWARDED = {"shards.purpose", "update.distrib", "distrib.from", "commit_end_point"};
    /** What replicas ask of each other's /get handler. */
    private static final String[] PEER_SYNC = {
        "getVersions", "getUpdates", "getFingerprint", "getInputDocument", "checkCanHandleVersionRanges", "sync",
        "syncWithLeader"};

    private ClientRequest() {
    }

    /**
     * Returns null for an admin call, and for what nodes ask of each other.
     *
     * @param path the handler's path, such as /select
     * @param updates whether the handler is known to take updates, whatever its path
     * @param params gives a parameter's first value, or null
     */
    static RequestKind kind(String path, boolean updates, UnaryOperator<String> params) {
        if (!path.startsWith("/") || isAdmin(path) || isBetweenNodes(path, params) || isAliveCheck(params)) {
            return null;
        }
        return updates || isUnder(path, "/update") ? RequestKind.UPDATE : RequestKind.QUERY;
    }

    private static boolean isAdmin(String path) {
        for (String handler : ADMIN_HANDLERS) {
            if (isUnder(path, handler)) {
                return true;
            }
        }
        return false;
    }

    private static boolean isBetweenNodes(String path, UnaryOperator<String> params) {
        return "true".equals(params.apply("isShard"))
                || hasAny(params, FORWARDED)
                || isUnder(path, "/get") && hasAny(params, PEER_SYNC);
    }

    /** The query with which SolrJ pings a node that had failed. */
    private static boolean isAliveCheck(UnaryOperator<String> params) {
        return "false".equals(params.apply("distrib"))
                && "0".equals(params.apply("rows"))
                && "_docid_ asc".equals(params.apply("sort"));
    }

    private static boolean hasAny(UnaryOperator<String> params, String[] names) {
        for (String name : names) {
            if (params.apply(name) != null) {
                return true;
            }
        }
        return false;
    }

    private static boolean isUnder(String path, String handler) {
        return path.startsWith(handler) && (path.length() == handler.length() || path.charAt(handler.length()) == '/');
    }
}
