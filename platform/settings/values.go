package settings

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"net/url"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/dustin/go-humanize"
)

// A parser checks a value and stores it. Its error says what would be accepted.
type parser func(value string) error

func oneOf(target *string, choices ...string) parser {
	return func(value string) error {
		for _, choice := range choices {
			if strings.EqualFold(choice, value) {
				*target = choice
				return nil
			}
		}
		return fmt.Errorf("use one of %s", strings.Join(choices, ", "))
	}
}

// sizeOrAuto stores "auto" as 0.
func sizeOrAuto(target *uint64, least uint64) parser {
	return func(value string) error {
		if strings.EqualFold(value, "auto") {
			*target = 0
			return nil
		}
		return size(target, least)(value)
	}
}

func text(target *string) parser {
	return func(value string) error {
		if strings.ContainsFunc(value, unicode.IsControl) {
			return errors.New("write it on one line")
		}
		*target = value
		return nil
	}
}

func absolutePath(target *string) parser {
	return func(value string) error {
		if value != "" && !filepath.IsAbs(value) {
			return errors.New("give the whole path, from /")
		}
		return text(target)(value)
	}
}

var dnsName = regexp.MustCompile(`^([a-z0-9_]([a-z0-9_-]{0,62})\.)*[a-z][a-z0-9_-]{0,62}$`)

func hostName(target *string) parser {
	return func(value string) error {
		value = strings.TrimSuffix(strings.ToLower(value), ".")
		address := net.ParseIP(value)
		if address.IsUnspecified() || value != "" && address == nil && (len(value) > 253 || !dnsName.MatchString(value)) {
			return errors.New("give the host name or IP address that others use, such as meta.example.com, with no scheme or port")
		}
		*target = value
		return nil
	}
}

func ipAddress(target *string) parser {
	return func(value string) error {
		if net.ParseIP(value) == nil {
			return errors.New("give one of this host's IP addresses, or 0.0.0.0 for all")
		}
		*target = value
		return nil
	}
}

func solrURLs(target *[]string) parser {
	return func(value string) error {
		*target = nil
		for address := range strings.FieldsFuncSeq(value, func(r rune) bool { return r == ',' || unicode.IsSpace(r) }) {
			parsed, err := url.Parse(address)
			if err != nil || parsed.Scheme != "http" && parsed.Scheme != "https" || parsed.Host == "" || parsed.User != nil {
				return errors.New("give addresses such as https://solr-1:8983/solr, and the credentials in store.username and store.password_file")
			}
			*target = append(*target, parsed.Scheme+"://"+parsed.Host+cmp.Or(strings.TrimRight(parsed.Path, "/"), "/solr"))
		}
		return nil
	}
}

// ParseSize reads a size as a setting has it.
func ParseSize(value string, least uint64) (bytes uint64, err error) {
	err = size(&bytes, least)(value)
	return bytes, err
}

func size(target *uint64, least uint64) parser {
	return func(value string) error {
		if strings.Contains(value, ",") {
			return errors.New("a comma can mean two things; write 1.5GB or 1500MB")
		}
		bytes, err := humanize.ParseBytes(value)
		if err != nil || bytes < least || bytes > 1<<60 {
			return fmt.Errorf("give a size of at least %s, such as 512MB or 2GiB", humanize.Bytes(least))
		}
		*target = bytes
		return nil
	}
}

func duration(target *time.Duration, least time.Duration) parser {
	return func(value string) error {
		parsed, err := time.ParseDuration(value)
		if err != nil || parsed < least {
			return fmt.Errorf("give a duration of at least %s, such as 30s or 5m", least)
		}
		*target = parsed
		return nil
	}
}

// durationOrAuto stores "auto" as -1.
func durationOrAuto(target *time.Duration) parser {
	return func(value string) error {
		if strings.EqualFold(value, "auto") {
			*target = -1
			return nil
		}
		return duration(target, 0)(value)
	}
}

func scrapeInterval(target *time.Duration) parser {
	return func(value string) error {
		if duration(target, time.Second)(value) != nil || *target > 30*time.Second {
			return errors.New("give a duration from 1s to 30s, as the alerts need four scrapes in two minutes")
		}
		return nil
	}
}

func count(target *int, most int) parser {
	return func(value string) error {
		parsed, err := strconv.Atoi(value)
		if err != nil || parsed < 1 || parsed > most {
			return fmt.Errorf("give a whole number from 1 to %d", most)
		}
		*target = parsed
		return nil
	}
}
