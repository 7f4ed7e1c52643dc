package peercopy

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"os"
	"strings"
	"testing"

	"helioscope/platform/service"
)

func TestOnlyTheTicketsHolderGetsTheFileAndOnlyWhole(t *testing.T) {
	dir := t.TempDir()
	digest, _ := Digest(strings.NewReader("content"))
	ticket, err := NewTicket("127.0.0.1", dir+"/from", digest)
	if err != nil || os.WriteFile(ticket.File, []byte("content"), 0o600) != nil {
		t.Fatal(err)
	}
	in, feed := io.Pipe()
	printed, out := io.Pipe()
	ended := make(chan error)
	go func() { ended <- Offer(t.Context(), in, out) }()
	_, _ = feed.Write(service.JSON(ticket))
	port, _ := bufio.NewReader(printed).ReadString('\n')
	ticket.Port = strings.TrimSpace(port)

	stranger, _ := NewTicket("127.0.0.1", "", "")
	fetch := func(change func(*Ticket)) string {
		given := ticket
		change(&given)
		err := Fetch(t.Context(), bytes.NewReader(service.JSON(given)), dir+"/new/to")
		content, _ := os.ReadFile(dir + "/new/to")
		return fmt.Sprintf("[%s] %v", content, err)
	}
	for want, change := range map[string]func(*Ticket){
		"401":               func(t *Ticket) { t.Access.Password = "guess" },
		"unknown authority": func(t *Ticket) { t.Access.Authority = stranger.Access.Authority },
		"damaged":           func(t *Ticket) { t.Digest = "other" },
	} {
		got := fetch(change)
		if !strings.HasPrefix(got, "[] ") || !strings.Contains(got, want) {
			t.Errorf("got %s, want no file and %s", got, want)
		}
	}
	got := fetch(func(*Ticket) {})
	if got != "[content] <nil>" {
		t.Errorf("got %s", got)
	}
	_ = feed.Close()
	if err := <-ended; err != nil || !strings.Contains(fetch(func(*Ticket) {}), "refused") {
		t.Errorf("the offer outlived its input: %v", err)
	}
}
