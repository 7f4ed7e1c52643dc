package main

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

func TestTheCommittedListsAreCurrent(t *testing.T) {
	declaration := regexp.MustCompile(`var (\w+) = \[\]\*(\w+)\{`)
	checked := 0
	err := filepath.WalkDir("../..", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(entry.Name(), fileOf("")) {
			return err
		}
		committed, err := os.ReadFile(path)
		names := declaration.FindStringSubmatch(string(committed))
		if names != nil {
			checked++
			fresh, err := render(filepath.Dir(path), names[2], names[1])
			if string(fresh) != string(committed) {
				t.Errorf("%s is out of date; run `make generate` (%v)", path, err)
			}
		}
		return err
	})
	if err != nil || checked == 0 {
		t.Fatalf("checked %d lists: %v", checked, err)
	}
}

func TestUnitsAreListedByRank(t *testing.T) {
	for source, want := range map[string]string{
		"var b = unit{rank: 100}\nvar (\n c = other{rank: 1}\n d = unit{x: 1, rank: 9}\n)": "{\n\t/* 9 */ &d,\n\t/* 20 */ &a,\n\t/* 100 */ &b,\n}",
		"func f() { var local = unit{} }":                                                  "{\n\t/* 20 */ &a,\n}",
		"var b = unit{rank: 20}":                                                           "b has rank 20, as a does",
		"var b = unit{x: 1}":                                                               "b needs a place in the list",
		"var b = unit{rank: last}":                                                         "b needs a place in the list",
	} {
		dir := t.TempDir()
		for name, text := range map[string]string{"a.go": "var a = unit{rank: 20}", "b.go": source, "b_test.go": "var fixture = unit{rank: 1}"} {
			if err := os.WriteFile(filepath.Join(dir, name), []byte("package p\n"+text), 0o600); err != nil {
				t.Fatal(err)
			}
		}
		got, err := render(dir, "unit", "units")
		if err != nil {
			got = []byte(err.Error())
		}
		if !strings.Contains(string(got), want) {
			t.Errorf("%s gives %s, want %s", source, got, want)
		}
	}
}
