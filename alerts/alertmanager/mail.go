package alertmanager

import (
	"fmt"
	"net"
	"strings"

	"helioscope/platform/settings"
)

// implicitTLSPort is the port on which Alertmanager always opens TLS first.
// It compares the port as text, so "0465" must be trimmed.
const implicitTLSPort = "465"

// mailConnection is how Alertmanager reaches the mail server.
type mailConnection struct {
	Server   string
	StartTLS bool
}

func mailConnectionOf(alerting settings.Alerting) (mailConnection, error) {
	if alerting.SMTPServer == "" {
		return mailConnection{}, nil
	}
	host, port, err := net.SplitHostPort(alerting.SMTPServer)
	if err != nil {
		return mailConnection{}, fmt.Errorf("alerting.smtp_server: %w", err)
	}
	port = strings.TrimLeft(port, "0")
	connection := mailConnection{Server: net.JoinHostPort(host, port)}
	isLocal := strings.EqualFold(host, "localhost") || net.ParseIP(host).IsLoopback()
	switch {
	case port == implicitTLSPort:
		// Before 0.31, Alertmanager would ask for STARTTLS inside that TLS, which no server offers.
	case alerting.SMTPTLS == "required":
		connection.StartTLS = true
	case alerting.SMTPPassword != "" && !isLocal:
		// Alertmanager's AUTH LOGIN does not check that the connection is encrypted.
		return mailConnection{}, fmt.Errorf("alerting.smtp_tls is off, so alerting.smtp_password would go to %s in clear; "+
			"set alerting.smtp_tls to required, or remove the login", host)
	}
	return connection, nil
}
