package inventory

import (
	"errors"
	"fmt"
	"os"
	"reflect"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"helioscope/platform/cluster"
	"helioscope/platform/remote"
)

const sample = `clusters:
  meta: watch
  zk: &three [a, root@b, "[fd00::3]:2222"]
  shop:
    - host: c  # café
      name: solr-c
      address: 10.0.0.3
      disks: [/mnt/a/, /mnt/b]
      jump: ops@gate:22
      identity_file: /keys/c
  twin: *three
defaults:
  user: admin
  identity_file: keys/all
  disks: /data
`

func TestAnInventoryReadsTheSameHoweverItIsSaved(t *testing.T) {
	plain := func(destination, user string, port int) cluster.Host {
		login := cluster.Login{Destination: destination, User: user, Port: port, IdentityFile: "/site/keys/all"}
		return cluster.Host{Name: destination, Disks: []string{"/data"}, Login: login}
	}
	three := []cluster.Host{plain("a", "admin", 0), plain("b", "root", 0), plain("fd00::3", "admin", 2222)}
	want := map[string][]cluster.Host{"meta": {plain("watch", "admin", 0)}, "zk": three, "twin": three, "shop": {{
		Name: "solr-c", Address: "10.0.0.3", Disks: []string{"/mnt/a", "/mnt/b"},
		Login: cluster.Login{Destination: "c", User: "admin", Jump: "ops@gate:22", IdentityFile: "/keys/c"},
	}}}
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(sample)
	for name, content := range map[string]string{
		"plain": sample, "UTF-16": wide, "BOM and CRLF": "\ufeff" + strings.ReplaceAll(sample, "\n", "\r\n"),
		"no-break spaces": strings.ReplaceAll(sample, " ", "\u00a0"), "Latin-1": strings.ReplaceAll(sample, "é", "\xe9"),
		"two documents": strings.Replace(sample, "defaults:", "---\ndefaults:", 1),
	} {
		got, err := readInventory("/site/inventory.yaml", []byte(content))
		if err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v, %v", name, got, err)
		}
	}
}

var mistakes = map[string]string{
	"zk: [a]":                                   `i:1: there is no section "zk"`,
	"a\nb\n":                                    `i:1: expected "key: value"`,
	"clusters:\n\tzk: [a]":                      "indent with spaces",
	"clusters:\n  zk: ['a; reboot']":            `i:2: "a; reboot" cannot name a host`,
	"clusters:\n  zk: ['-oProxyCommand=x']":     "cannot name a host",
	"clusters:\n  zk: ['$(id)@a']":              "cannot name a user",
	"clusters:\n  zk: [a:0]":                    "is not a port",
	"clusters:\n  zk: [a, b,\n    a:22]":        "i:3: zk has two hosts named a",
	"clusters:\n  zk: [a]\n  zk: [b]":           `i:3: "zk" is already given on line 2`,
	"clusters:\n  z k: [a]":                     "cannot name a cluster",
	"clusters:\n  zk:\n  - user: a":             `i:3: this entry lacks "host:"`,
	"clusters:\n  zk:\n  - {host: a, hots: b}":  `there is no key "hots"`,
	"clusters:\n  zk:\n  - {host: a, disks: /}": "cannot be a folder",
	"clusters:\n  zk: [[a]]":                    "host takes one value",
	"defaults: {disks: ['/a b']}":               "cannot be a folder",
	"defaults: {address: a}":                    "has no default",
	"defaults: {jump: 'a`id`'}":                 "jump host",
	"defaults: {identity_file: caf\xe9}":        "save it as UTF-8",
	"clusters: {a: x}\n---\nclusters: {a: y}":   "i:3: a is listed twice",
	"clusters:\n  zk: &loop [*loop]":            "host takes one value",
}

func TestAMistakeIsNamedWithItsLine(t *testing.T) {
	for content, want := range mistakes {
		if _, err := readInventory("i", []byte(content)); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%q: got %v, want %s", content, err, want)
		}
	}
	many := "clusters:\n  c: &all [" + "h"
	for i := range 200 {
		many += fmt.Sprint(", h", i)
	}
	many += "]\n"
	for i := range 200 {
		many += fmt.Sprintf("  c%d: *all\n", i)
	}
	if _, err := readInventory("i", []byte(many)); !strings.Contains(fmt.Sprint(err), "at most 10000 hosts") {
		t.Errorf("got %v", err)
	}
}

func TestAClusterThatIsNotListedIsShownHowToBe(t *testing.T) {
	path := t.TempDir() + "/inventory.yaml"
	for _, want := range []string{"there is no " + path, "(it has [meta, shop, twin, zk])"} {
		_, err := Hosts(path, "books")
		if !errors.Is(err, ErrNotListed) || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), "  books: [") {
			t.Errorf("got %v, want %s", err, want)
		}
		if err := os.WriteFile(path, []byte(sample), 0o600); err != nil {
			t.Fatal(err)
		}
	}
}

func FuzzInventory(f *testing.F) {
	f.Add(sample)
	for content := range mistakes {
		f.Add(content)
	}
	f.Fuzz(func(t *testing.T, content string) {
		listed, _ := readInventory("i", []byte(content))
		for _, hosts := range listed {
			for _, host := range hosts {
				if err := errors.Join(cluster.CheckHostName(host.Name), remote.CheckLogin(host.Login)); err != nil {
					t.Fatalf("%+v got through: %v", host, err)
				}
			}
		}
	})
}
