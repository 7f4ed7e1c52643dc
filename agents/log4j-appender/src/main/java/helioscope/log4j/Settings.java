package helioscope.log4j;

import com.rabbitmq.client.Address;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.apache.logging.log4j.Level;

/** The appender's attributes, checked and with their defaults. */
final class Settings {
    private static final int AMQP_PORT = 5672;
    private static final int AMQPS_PORT = 5671;
    private static final String BYTE_ORDER_MARK = "\uFEFF";

    final String name;
    final List<Address> addresses;
    final String virtualHost;
    final String username;
    final boolean tls;
    final Path caFile;
    final String exchange;
    final String routingKey;
    final String cluster;
    final String host;
    final String node;
    final String source;
    final Level level;
    final Path spoolDir;
    final long spoolBytes;
    final long queueBytes;
    final Duration heartbeatInterval;
    final Duration confirmTimeout;
    final Duration shutdownTimeout;
    private final String password;
    private final Path passwordFile;

    /** Throws IllegalArgumentException with every mistake and its fix. */
    Settings(Map<String, String> values) {
        Attributes attributes = new Attributes(values);
        name = attributes.name("name", "");
        tls = attributes.flag("tls");
        addresses = attributes.addresses("addresses", tls ? AMQPS_PORT : AMQP_PORT);
        virtualHost = attributes.name("virtualHost", "/");
        username = attributes.name("username", "");
        password = attributes.secret("password");
        passwordFile = attributes.path("passwordFile");
        caFile = attributes.path("caFile");
        exchange = attributes.name("exchange", "helio");
        routingKey = attributes.name("routingKey", "logs");
        cluster = attributes.name("cluster", "");
        host = attributes.has("host") ? attributes.name("host", "") : HostName.ofThisMachine();
        node = attributes.name("node", host);
        source = attributes.name("source", "solr");
        level = attributes.level("level");
        spoolDir = attributes.path("spoolDir");
        spoolBytes = attributes.size("spoolSize", "256 MB");
        queueBytes = attributes.size("queueSize", "16 MB");
        heartbeatInterval = attributes.duration("heartbeatInterval", "5 s", 100);
        confirmTimeout = attributes.duration("confirmTimeout", "20 s", 100);
        shutdownTimeout = attributes.duration("shutdownTimeout", "2 s", 0);
        checkCombinations(attributes);
        if (!attributes.mistakes.isEmpty()) {
            throw new IllegalArgumentException(String.join("; ", attributes.mistakes));
        }
    }

    /** Read for each connection, so that a new password needs no restart. */
    String readPassword() throws UnusableFileException {
        if (passwordFile == null) {
            return password;
        }
        try (BufferedReader in = Files.newBufferedReader(passwordFile)) {
            String line = in.readLine();
            if (line != null && line.startsWith(BYTE_ORDER_MARK)) {
                line = line.substring(1);
            }
            if (line == null || line.isEmpty()) {
                throw new IOException("its first line is empty");
            }
            return line;
        } catch (IOException | SecurityException e) {
            throw new UnusableFileException("passwordFile", passwordFile, e, "the password on its first line");
        }
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof Settings && values().equals(((Settings) other).values());
    }

    @Override
    public int hashCode() {
        return values().hashCode();
    }

    private List<Object> values() {
        return Arrays.asList(name, addresses, virtualHost, username, password, passwordFile, tls, caFile, exchange,
                routingKey, cluster, host, node, source, level, spoolDir, spoolBytes, queueBytes, heartbeatInterval,
                confirmTimeout, shutdownTimeout);
    }

    private void checkCombinations(Attributes attributes) {
        attributes.require("name", "give the name that AppenderRef will use");
        attributes.require("addresses", "give the broker as host:port");
        attributes.require("username", "give the broker account that may publish to the exchange");
        attributes.require("spoolDir", "give a folder for unsent events, in Solr one inside the log directory");
        if (attributes.has("password") == attributes.has("passwordFile")) {
            attributes.mistakes.add("set exactly one of passwordFile and password");
        }
        if (attributes.has("caFile") && !tls) {
            attributes.mistakes.add("caFile is set but tls is off: add tls=\"true\", or remove caFile");
        }
    }
}
