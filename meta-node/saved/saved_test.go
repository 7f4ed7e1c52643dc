package saved

import (
	"errors"
	"os"
	"strings"
	"testing"
)

func TestAnyNameIsKeptInsideTheFolder(t *testing.T) {
	root := t.TempDir()
	s := Folder{root + "/new"}
	names := []string{"../up", "a/b", "A/b", "größe <b>"}
	for _, content := range []string{"first", "second"} {
		for _, name := range names {
			if _, err := s.Put(name, content); err != nil {
				t.Fatal(err)
			}
		}
	}
	if err := os.WriteFile(s.Dir+"/damaged.json", []byte("{"), 0o600); err != nil {
		t.Fatal(err)
	}
	items, err := s.List()
	beside, _ := os.ReadDir(root)
	if err != nil || len(items) != len(names) || items[0].Name != "../up" || items[0].Content != "second" || len(beside) != 1 {
		t.Fatalf("got %v, %v, and %v", items, err, beside)
	}
	if err := s.Delete("a/b"); err != nil {
		t.Fatal(err)
	}
	if _, err := s.Get("a/b"); !errors.Is(err, ErrNoSuchItem) || !errors.Is(s.Delete("a/b"), ErrNoSuchItem) {
		t.Errorf("after deleting: %v", err)
	}
}

func TestLimits(t *testing.T) {
	s := Folder{t.TempDir()}
	for name, content := range map[string]string{
		" ": "", "a\nb": "", "\xff": "", strings.Repeat("a", MaxNameLength+1): "", "big": strings.Repeat("a", MaxItemBytes+1),
	} {
		if _, err := s.Put(name, content); !errors.Is(err, ErrRefused) {
			t.Errorf("%.20q: got %v", name, err)
		}
	}
	for i := range MaxItems {
		if err := os.WriteFile(s.pathOf(string(rune('a'+i))), nil, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	_, another := s.Put("one more", "")
	if _, replacing := s.Put("a", ""); !errors.Is(another, ErrRefused) || replacing != nil {
		t.Errorf("in a full folder: %v, %v", another, replacing)
	}
}
