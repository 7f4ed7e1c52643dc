package remote

import (
	"fmt"
	"net"
	"regexp"
	"strconv"
	"strings"

	"helioscope/platform/cluster"
)

// ParseDestination reads [user@]host[:port]. An IPv6 address needs brackets only before a port.
func ParseDestination(text string) (cluster.Login, error) {
	var login cluster.Login
	at := strings.LastIndex(text, "@")
	if at > 0 {
		login.User, text = text[:at], text[at+1:]
	}
	login.Destination = text
	host, port, err := net.SplitHostPort(text)
	if err == nil {
		login.Destination = host
		login.Port, err = parsePort(port)
		if err != nil {
			return login, err
		}
	} else if strings.HasPrefix(text, "[") && strings.HasSuffix(text, "]") {
		login.Destination = text[1 : len(text)-1]
	}
	return login, CheckLogin(login)
}

var validUser = regexp.MustCompile(`^[a-zA-Z0-9_][a-zA-Z0-9._@+-]{0,255}$`)

// CheckLogin refuses names with characters that a ProxyCommand's shell would interpret.
func CheckLogin(login cluster.Login) error {
	if err := cluster.CheckHostName(login.Destination); err != nil {
		return err
	}
	if login.User != "" && !validUser.MatchString(login.User) {
		const advice = `use letters, digits, ".", "@", "+", "-" and "_", and start with a letter, a digit or "_"`
		return fmt.Errorf("%.100q cannot name a user: %s", login.User, advice)
	}
	if login.Jump == "" || login.Jump == "none" {
		return nil
	}
	for jump := range strings.SplitSeq(login.Jump, ",") {
		if _, err := ParseDestination(strings.TrimPrefix(jump, "ssh://")); err != nil {
			return fmt.Errorf("jump host: %w", err)
		}
	}
	return nil
}

func parsePort(text string) (int, error) {
	port, err := strconv.ParseUint(text, 10, 16)
	if err != nil || port == 0 {
		return 0, fmt.Errorf("%.100q is not a port: give a number from 1 to 65535", text)
	}
	return int(port), nil
}
