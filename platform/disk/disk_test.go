package disk

import (
	"context"
	"errors"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

func TestWriteReplacesOnlyWhatDiffers(t *testing.T) {
	path := filepath.Join(t.TempDir(), "new", "file")
	write := func(content string, mode fs.FileMode) fs.FileInfo {
		err := Write(path, []byte(content), mode)
		got, _ := os.ReadFile(path)
		info, _ := os.Stat(path)
		if err != nil || string(got) != content || info.Mode() != mode {
			t.Fatalf("got %q, %v, %v", got, info, err)
		}
		return info
	}
	first, again, changed := write("a", 0o666), write("a", 0o600), write("b", 0o644)
	if !os.SameFile(first, again) || os.SameFile(again, changed) {
		t.Error("equal content must keep the file, and other content must replace it")
	}
}

func TestRequireFree(t *testing.T) {
	little, much := RequireFree(t.TempDir(), 1), RequireFree(t.TempDir(), math.MaxUint64)
	if little != nil || !errors.Is(much, syscall.ENOSPC) {
		t.Errorf("got %v and %v", little, much)
	}
}

func TestLockWaitsForTheHolder(t *testing.T) {
	path := filepath.Join(t.TempDir(), "new", "lock")
	unlock, err := Lock(t.Context(), path, func() { t.Error("waited for a free lock") })
	if err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	if _, err := Lock(ctx, path, cancel); !errors.Is(err, context.Canceled) {
		t.Errorf("while it is held: %v", err)
	}
	unlock, err = Lock(t.Context(), path, unlock)
	if err != nil {
		t.Fatal(err)
	}
	unlock()
}

func TestTail(t *testing.T) {
	for content, want := range map[string]string{
		"": "",
		"a\nb\r\ncause\n\tat x.Y\n\t... 3 more\n\n": "  | b\n  | cause",
		"cause\nretry 1\nretry 2\n":                 "  | cause\n  | retry 2",
		// The same failure as in an earlier start.
		"1 no port\na\nb\n2 no port\n":        "  | b\n  | 2 no port",
		strings.Repeat("x", 1<<20) + "\nlast": "  | " + strings.Repeat("x", 300) + "\n  | last",
	} {
		path := filepath.Join(t.TempDir(), "log")
		if err := Write(path, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
		got := Tail(path, 2)
		if got != want {
			t.Errorf("%.40q: got %q, want %q", content, got, want)
		}
	}
}
