package settings

import (
	"fmt"
	"net"
	"net/mail"
	"regexp"
	"strconv"
	"strings"
	"time"
)

// Alerting says where Alertmanager sends alerts, and how often.
type Alerting struct {
	WebhookURL, SlackURL       string
	PagerDutyKey, PagerDutyURL string
	EmailTo, EmailFrom         string
	SMTPServer                 string
	SMTPUsername, SMTPPassword string
	SMTPTLS                    string
	HeartbeatURL               string

	GroupWait, GroupInterval, RepeatInterval time.Duration
}

// SendsAnything tells whether any destination is set.
func (a Alerting) SendsAnything() bool {
	return a.WebhookURL+a.SlackURL+a.PagerDutyKey+a.EmailTo+a.HeartbeatURL != ""
}

func (a *Alerting) parsers() map[string]parser {
	const keyAdvice = "give the 32 letters and digits of an Events API v2 integration key"
	return map[string]parser{
		"alerting.webhook_url":     webAddress(&a.WebhookURL),
		"alerting.slack_url":       webAddress(&a.SlackURL),
		"alerting.pagerduty_key":   optional(&a.PagerDutyKey, integrationKey.MatchString, keyAdvice),
		"alerting.pagerduty_url":   webAddress(&a.PagerDutyURL),
		"alerting.email_to":        mailboxes(&a.EmailTo, 100),
		"alerting.email_from":      mailboxes(&a.EmailFrom, 1),
		"alerting.smtp_server":     optional(&a.SMTPServer, isHostAndPort, "give a host and a port, such as mail.example.com:587"),
		"alerting.smtp_username":   text(&a.SMTPUsername),
		"alerting.smtp_password":   text(&a.SMTPPassword),
		"alerting.smtp_tls":        oneOf(&a.SMTPTLS, "required", "off"),
		"alerting.heartbeat_url":   webAddress(&a.HeartbeatURL),
		"alerting.group_wait":      duration(&a.GroupWait, time.Second),
		"alerting.group_interval":  duration(&a.GroupInterval, time.Second),
		"alerting.repeat_interval": duration(&a.RepeatInterval, time.Minute),
	}
}

// IsSecret tells whether a setting's value must stay out of messages and of cluster.json. Webhook addresses count,
// because anyone who knows one can send false alerts to it.
func IsSecret(key string) bool {
	switch key {
	case "alerting.webhook_url", "alerting.slack_url", "alerting.heartbeat_url", "alerting.pagerduty_key", "alerting.smtp_password":
		return true
	}
	return false
}

// missingDependency returns a setting that is set, and another that it needs but is not set. Both are "" if all is well.
func (a Alerting) missingDependency() (given, needed string) {
	switch {
	case a.EmailTo != "" && a.SMTPServer == "":
		return "alerting.email_to", "alerting.smtp_server"
	case a.EmailTo != "" && a.EmailFrom == "":
		return "alerting.email_to", "alerting.email_from"
	case a.SMTPServer != "" && a.EmailTo == "":
		return "alerting.smtp_server", "alerting.email_to"
	case a.SMTPPassword != "" && a.SMTPUsername == "":
		return "alerting.smtp_password", "alerting.smtp_username"
	case a.SMTPUsername != "" && a.SMTPPassword == "":
		return "alerting.smtp_username", "alerting.smtp_password"
	}
	return "", ""
}

// webAddress refuses braces, as Alertmanager would run "{{" in an address as a template.
func webAddress(target *string) parser {
	return validated(target, func(value string) bool {
		address, ok := parseWebURL(value)
		return value == "" || ok && address.Hostname() != "" && !strings.ContainsAny(value, ` {}<>"`)
	}, "give one whole address that starts with https:// or http://")
}

var integrationKey = regexp.MustCompile(`^[0-9A-Za-z]{32}$`)

func mailboxes(target *string, maxCount int) parser {
	return func(value string) error {
		*target = ""
		if value == "" {
			return nil
		}
		list, err := mail.ParseAddressList(strings.Trim(strings.ReplaceAll(value, ";", ","), ", "))
		var addresses []string
		for _, address := range list {
			addresses = append(addresses, address.String())
		}
		*target = strings.Join(addresses, ", ")
		if err != nil || len(list) == 0 || len(list) > maxCount || strings.Contains(*target, "{{") {
			return fmt.Errorf("give an address such as oncall@example.com, or up to %d separated by commas", maxCount)
		}
		return nil
	}
}

func isHostAndPort(value string) bool {
	host, port, _ := net.SplitHostPort(value)
	number, err := strconv.ParseUint(port, 10, 16)
	return err == nil && number > 0 && host != "" && !strings.ContainsAny(host, " /@")
}
