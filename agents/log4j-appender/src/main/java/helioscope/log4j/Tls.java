package helioscope.log4j;

import java.io.IOException;
import java.io.InputStream;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.TrustManagerFactory;

/** TLS that always verifies the chain and the host name. */
final class Tls {
    private Tls() {
    }

    /** Trusts only {@code caFile}, or the JVM's trust store if that is null. */
    static Socket secure(Socket connected, String host, Path caFile) throws IOException {
        SSLSocket socket = (SSLSocket) context(caFile).getSocketFactory()
                .createSocket(connected, host, connected.getPort(), true);
        SSLParameters parameters = socket.getSSLParameters();
        parameters.setEndpointIdentificationAlgorithm("HTTPS");
        socket.setSSLParameters(parameters);
        socket.startHandshake();
        return socket;
    }

    /** Makes a new context, because the application may have told the JVM's default one to trust anything. */
    private static SSLContext context(Path caFile) throws IOException {
        try {
            TrustManagerFactory trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
            trust.init(caFile == null ? null : authorities(caFile));
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(null, trust.getTrustManagers(), null);
            return context;
        } catch (GeneralSecurityException e) {
            throw new IOException(e);
        }
    }

    private static KeyStore authorities(Path caFile) throws GeneralSecurityException, UnusableFileException {
        KeyStore store = KeyStore.getInstance("PKCS12");
        try (InputStream in = Files.newInputStream(caFile)) {
            store.load(null, null);
            for (Certificate certificate : CertificateFactory.getInstance("X.509").generateCertificates(in)) {
                store.setCertificateEntry("ca-" + store.size(), certificate);
            }
            if (store.size() == 0) {
                throw new CertificateException("no certificate in it");
            }
        } catch (IOException | CertificateException | SecurityException e) {
            throw new UnusableFileException("caFile", caFile, e, "the broker's CA certificate in PEM form");
        }
        return store;
    }
}
