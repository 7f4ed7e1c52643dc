package settings

import (
	"errors"
	"net/netip"
	"regexp"
	"strings"
)

// Proxy is the site's own reverse proxy, which logs people in.
type Proxy struct {
	Addresses             []netip.Prefix
	UserHeader            string
	ConsoleURL, BananaURL string
}

func (p *Proxy) parsers() map[string]parser {
	return map[string]parser{
		"proxy.addresses":   addressRanges(&p.Addresses),
		"proxy.user_header": validated(&p.UserHeader, customHeader.MatchString, "write a header's name, such as X-Forwarded-User"),
		"proxy.console_url": origin(&p.ConsoleURL),
		"proxy.banana_url":  origin(&p.BananaURL),
	}
}

func addressRanges(target *[]netip.Prefix) parser {
	return func(value string) error {
		*target = nil
		for _, text := range splitList(value) {
			prefix, err := netip.ParsePrefix(text)
			address, addressErr := netip.ParseAddr(text)
			if addressErr == nil {
				prefix = netip.PrefixFrom(address.Unmap(), address.Unmap().BitLen())
			} else if err != nil {
				return errors.New("write addresses or ranges, such as 10.0.0.5, 10.0.1.0/28")
			}
			if prefix.Bits() == 0 {
				return errors.New("that would let anyone in who sends the header; name only the proxy")
			}
			*target = append(*target, prefix)
		}
		return nil
	}
}

var customHeader = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9]*(-[A-Za-z0-9]+)+$`)

func origin(target *string) parser {
	return func(value string) error {
		value = strings.TrimSuffix(value, "/")
		address, ok := parseWebURL(value)
		if value != "" && (!ok || value != "https://"+address.Host) {
			return errors.New("write an address with no path, such as https://helio.example.com")
		}
		*target = value
		return nil
	}
}
