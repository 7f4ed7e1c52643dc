package services

import (
	"context"
	"log"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestAServiceLogsNoSecret(t *testing.T) {
	config := filepath.Join(t.TempDir(), "config.json")
	if err := os.WriteFile(config, []byte("{}"), 0o600); err != nil {
		t.Fatal(err)
	}
	command := server("any", func(context.Context, struct{}) error {
		slog.Warn("failing", "error", `parse "amqp://indexer:hunter2@no such host/"`)
		return nil
	})
	var logged strings.Builder
	command.SetErr(&logged)
	defer log.SetOutput(os.Stderr)
	if err := command.RunE(command, []string{config}); err != nil || !strings.Contains(logged.String(), "amqp://indexer:***@") {
		t.Errorf("got %q, %v", logged.String(), err)
	}
}
