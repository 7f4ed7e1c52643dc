package helioscope.log4j;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Address;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import com.rabbitmq.client.ConnectionFactory;
import com.rabbitmq.client.ShutdownSignalException;
import com.rabbitmq.client.impl.FrameHandler;
import com.rabbitmq.client.impl.FrameHandlerFactory;
import com.rabbitmq.client.impl.SocketFrameHandler;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.Socket;
import java.util.List;
import java.util.concurrent.TimeoutException;

/**
 * One connection to one broker. It makes its own TCP socket, because closing that is the only sure way to free a thread
 * that hangs in a write: the client's close and TLS's close both wait for the writer.
 */
final class BrokerConnection {
    private static final int CONNECT_TIMEOUT_MILLIS = 5000;
    private static final int AMQP_HEARTBEAT_SECONDS = 15;
    private static final int PERSISTENT = 2;
    private static final String NACK_REASON = "the broker rejected a message, as it does when the queue is full."
            + " Check that the meta node is consuming.";

    final Address address;
    private final Settings settings;
    private final Problems problems;
    private final Socket socket = new Socket(Proxy.NO_PROXY);
    private volatile Channel channel;
    private volatile Confirms pending = new Confirms(0, 0);
    private volatile boolean blocked;

    BrokerConnection(Address address, Settings settings, Problems problems) {
        this.address = address;
        this.settings = settings;
        this.problems = problems;
    }

    void open() throws IOException, TimeoutException {
        Connection connection = factory().newConnection(null, () -> List.of(address), "helio " + settings.node);
        connection.addBlockedListener(this::onBlocked, () -> blocked = false);
        Channel opened = connection.createChannel();
        opened.confirmSelect();
        opened.addConfirmListener((tag, multiple) -> pending.answer(tag, multiple, null),
                (tag, multiple) -> pending.answer(tag, multiple, NACK_REASON));
        opened.addReturnListener(returned -> pending.refuse(Long.parseLong(returned.getProperties().getMessageId()),
                "no queue is bound to exchange '" + settings.exchange + "' with routing key '" + settings.routingKey
                        + "'. Check exchange and routingKey."));
        opened.addShutdownListener(cause -> pending.abandon(explain(cause)));
        channel = opened;
    }

    boolean isOpen() {
        Channel opened = channel;
        return opened != null && opened.isOpen() && !socket.isClosed();
    }

    /** Whether the connection is open and the broker has reported an alarm that blocks publishing. */
    boolean isBlocked() {
        return blocked && isOpen();
    }

    /** Publishes the messages and waits, until {@link #abort} if need be, for an answer to each. */
    Confirms publish(List<byte[]> messages) throws InterruptedException {
        Confirms confirms = new Confirms(channel.getNextPublishSeqNo(), messages.size());
        pending = confirms;
        try {
            for (byte[] message : messages) {
                // A return carries no delivery tag, so the message id stands in for it.
                AMQP.BasicProperties properties = new AMQP.BasicProperties.Builder().deliveryMode(PERSISTENT)
                        .contentType("application/json").contentEncoding("gzip")
                        .messageId(Long.toString(channel.getNextPublishSeqNo())).build();
                channel.basicPublish(settings.exchange, settings.routingKey, true, properties, message);
            }
        } catch (IOException | ShutdownSignalException e) {
            abort(explain(e));
        }
        confirms.await();
        return confirms;
    }

    /** Closes the connection in an orderly way. With a frozen broker, this can block until {@link #abort} is called. */
    void close() {
        if (isOpen()) {
            channel.getConnection().abort(CONNECT_TIMEOUT_MILLIS);
        }
        abort("the connection was closed.");
    }

    /** Never blocks, and may be called from any thread. */
    void abort(String reason) {
        pending.abandon(reason);
        try {
            socket.close();
        } catch (IOException e) {
            problems.report("cannot close the socket to " + address + " (" + Problems.describe(e) + ").");
        }
    }

    private ConnectionFactory factory() throws IOException {
        ConnectionFactory factory = new ConnectionFactory() {
            @Override
            protected synchronized FrameHandlerFactory createFrameHandlerFactory() {
                return (target, name) -> connectSocket();
            }
        };
        factory.setVirtualHost(settings.virtualHost);
        factory.setUsername(settings.username);
        factory.setPassword(settings.readPassword());
        factory.setAutomaticRecoveryEnabled(false);
        factory.setRequestedHeartbeat(AMQP_HEARTBEAT_SECONDS);
        factory.setHandshakeTimeout(2 * CONNECT_TIMEOUT_MILLIS);
        factory.setChannelRpcTimeout(CONNECT_TIMEOUT_MILLIS);
        factory.setThreadFactory(task -> new AppenderThread("amqp", task));
        return factory;
    }

    private FrameHandler connectSocket() throws IOException {
        socket.setTcpNoDelay(true);
        socket.setSoTimeout(CONNECT_TIMEOUT_MILLIS);
        socket.connect(new InetSocketAddress(address.getHost(), address.getPort()), CONNECT_TIMEOUT_MILLIS);
        return new SocketFrameHandler(settings.tls ? Tls.secure(socket, address.getHost(), settings.caFile) : socket);
    }

    private void onBlocked(String reason) {
        blocked = true;
        problems.report("the broker at " + address + " has an alarm (" + reason + ") and takes no messages."
                + " Events wait in the spool until it clears.");
    }

    private static String explain(Exception error) {
        if (error instanceof ShutdownSignalException
                && ((ShutdownSignalException) error).getReason() instanceof AMQP.Channel.Close) {
            AMQP.Channel.Close close = (AMQP.Channel.Close) ((ShutdownSignalException) error).getReason();
            return close.getReplyText() + ". Check exchange, and that the account may write to it.";
        }
        return "the connection was lost (" + Problems.describe(error) + ").";
    }
}
