package alertmanager

import (
	"crypto/tls"
	"encoding/base64"
	"encoding/pem"
	"errors"
	"fmt"
	"net"
	"net/http/httptest"
	"net/textproto"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"helioscope/platform/component"
	"helioscope/platform/service"
	"helioscope/platform/settings"
)

// mailServer asks for a login. It notes what it hears under "encrypted" or "clear", and each connection's end under "closed".
type mailServer struct {
	inbox
	config *tls.Config
	// offersStartTLS is false for a server that has TLS from the start, or none.
	offersStartTLS bool
}

func (m *mailServer) serve(conn net.Conn) {
	defer m.put("closed", strings.NewReader(""))
	defer conn.Close()
	peer := textproto.NewConn(conn)
	for reply := "220 ready"; peer.PrintfLine("%s", reply) == nil; {
		channel := "clear"
		_, isEncrypted := conn.(*tls.Conn)
		if isEncrypted {
			channel = "encrypted"
		}
		line, err := peer.ReadLine()
		if err != nil || line == "QUIT" {
			_ = peer.PrintfLine("221 bye")
			return
		}
		reply = "250 ok"
		switch verb, _, _ := strings.Cut(line, " "); verb {
		case "EHLO":
			reply = "250-hello\r\n250 AUTH LOGIN"
			if m.offersStartTLS {
				reply = "250-hello\r\n250-STARTTLS\r\n250 AUTH LOGIN"
			}
		case "STARTTLS":
			_ = peer.PrintfLine("220 go on")
			conn = tls.Server(conn, m.config)
			peer = textproto.NewConn(conn)
			// The client greets again, and is answered as before.
			_, _ = peer.ReadLine()
			reply = "250-hello\r\n250 AUTH LOGIN"
		case "AUTH":
			_ = peer.PrintfLine("334 %s", base64.StdEncoding.EncodeToString([]byte("Password:")))
			answer, _ := peer.ReadLine()
			m.put(channel, base64.NewDecoder(base64.StdEncoding, strings.NewReader(answer)))
			reply = "235 welcome"
		case "DATA":
			_ = peer.PrintfLine("354 go on")
			m.put(channel, peer.DotReader())
		}
	}
}

// alertByMail has the real Alertmanager send one alert to a server, whose certificate it trusts.
func alertByMail(t *testing.T, listener net.Listener, hasImplicitTLS, offersStartTLS bool) *mailServer {
	// It lends its certificate, which is for 127.0.0.1.
	web := httptest.NewTLSServer(nil)
	web.Close()
	trusted := filepath.Join(t.TempDir(), "ca.pem")
	must(t, os.WriteFile(trusted, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: web.Certificate().Raw}), 0o600))
	server := &mailServer{inbox: inbox{messages: map[string][]string{}}, config: web.TLS, offersStartTLS: offersStartTLS}
	if hasImplicitTLS {
		listener = tls.NewListener(listener, server.config)
	}
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			go server.serve(conn)
		}
	}()
	address := run(t, map[string]string{"SSL_CERT_FILE": trusted}, settings.Overrides{
		"alerting.email_to": "a@example.com", "alerting.email_from": "helio@example.com", "alerting.smtp_server": listener.Addr().String(),
		"alerting.smtp_username": "helio", "alerting.smtp_password": "hunter2", "alerting.group_wait": "1s",
	})
	fire(t, address, time.Now().Add(time.Hour), "Slow cluster=shop")
	return server
}

func TestMailToPort465Arrives(t *testing.T) {
	t.Parallel()
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:465")
	if errors.Is(err, syscall.EACCES) || errors.Is(err, syscall.EADDRINUSE) {
		t.Skipf("Alertmanager opens TLS first on port 465 alone, which this test cannot have: %v", err)
	}
	must(t, err)
	defer listener.Close()
	server := alertByMail(t, listener, true, false)
	server.await(t, "encrypted", "hunter2")
	server.await(t, "encrypted", "Subject: [CRITICAL] Slow")
}

func TestOtherPortsStartTLSBeforeTheLogin(t *testing.T) {
	t.Parallel()
	server := alertByMail(t, listen(t), false, true)
	server.await(t, "encrypted", "hunter2")
	server.await(t, "encrypted", "Subject: [CRITICAL] Slow")
}

func TestAServerWithoutTLSGetsNoPassword(t *testing.T) {
	t.Parallel()
	server := alertByMail(t, listen(t), false, false)
	server.await(t, "closed")
	heard := server.matching("clear")
	if len(heard) > 0 {
		t.Errorf("it heard %q", heard)
	}
}

func TestAPasswordLeavesThisHostOnlyEncrypted(t *testing.T) {
	for _, c := range []struct{ server, tls, password, want string }{
		{"mail.example.com:25", "off", "p", "would go to mail.example.com in clear"},
		{"mail.example.com:25", "off", "", "require_tls: false"},
		{"localhost:25", "off", "p", "require_tls: false"},
		{"[::1]:25", "off", "p", "require_tls: false"},
		{"mail.example.com:465", "off", "p", "require_tls: false"},
		{"mail.example.com:0465", "required", "p", `smarthost: "mail.example.com:465"`},
		{"mail.example.com:4650", "required", "p", "require_tls: true"},
	} {
		alerting := settings.Alerting{EmailTo: "a@example.com", SMTPServer: c.server, SMTPTLS: c.tls, SMTPPassword: c.password}
		svc, err := Describe(service.Site{Locate: component.Cache{}.Locate}, alerting)
		got := fmt.Sprint(err)
		if err == nil {
			got = string(svc.Files[0].Content)
		}
		if !strings.Contains(got, c.want) {
			t.Errorf("%v: got %s", c, got)
		}
	}
}
