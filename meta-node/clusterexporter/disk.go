package clusterexporter

import (
	"bytes"
	"context"
	"fmt"
	"log/slog"
	"net/http"
	"syscall"
	"time"

	"github.com/dustin/go-humanize"

	"helioscope/platform/delay"
	"helioscope/platform/service"
)

const (
	diskWatchInterval = 2 * time.Second
	// pageLifetime is how long Alertmanager keeps the page firing after it was last sent.
	pageLifetime = time.Minute
)

var (
	diskAvailable = newMetric("helio_meta_disk_available_bytes", "Free space on the file system that holds the meta node's data.")
	diskUsed      = newMetric("helio_meta_disk_used_bytes", "Used space on the file system that holds the meta node's data.")
	diskFloor     = newMetric("helio_meta_disk_floor_bytes", "The free space below which the meta node's disk counts as full.")
)

// diskSpace is the state of the disk that holds the meta node's data.
type diskSpace struct {
	available, used uint64
	// floor is above the levels at which the store, the broker and Prometheus stop, so that the page comes first.
	floor uint64
}

func readDiskSpace(config Config) (diskSpace, error) {
	var stat syscall.Statfs_t
	if err := syscall.Statfs(config.DataDir, &stat); err != nil {
		return diskSpace{}, fmt.Errorf("read the free space of %s: %w", config.DataDir, err)
	}
	block := uint64(stat.Bsize)
	floor := max(config.MinFreeDisk, 300e6, min(stat.Blocks*block/16, 1.2e9))
	return diskSpace{available: stat.Bavail * block, used: (stat.Blocks - stat.Bfree) * block, floor: floor}, nil
}

func (d diskSpace) isFull() bool { return d.available < d.floor }

func (d diskSpace) explain(meta string) string {
	return fmt.Sprintf("the disk of %s has %s free and needs %s; the store, the broker and Prometheus stop as it fills, "+
		"and go on by themselves when you free some space", meta, humanize.Bytes(d.available), humanize.Bytes(d.floor))
}

// watchDisk sends MetaDiskFull to Alertmanager itself, because a Prometheus with no disk evaluates no rule.
// The labels are those of the rule, so that the two are one alert.
func watchDisk(ctx context.Context, config Config) {
	for delay.For(ctx, diskWatchInterval) {
		err := pageIfFull(ctx, config)
		if err != nil && ctx.Err() == nil {
			slog.Warn("cannot page for a full disk", "error", err)
		}
	}
}

func pageIfFull(ctx context.Context, config Config) error {
	space, err := readDiskSpace(config)
	if err != nil {
		return err
	}
	if !space.isFull() {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, 10*time.Second)
	defer cancel()
	free := humanize.Bytes(space.available)
	alert := map[string]any{
		"labels": map[string]string{"alertname": "MetaDiskFull", "host": config.Host, "severity": "critical"},
		"annotations": map[string]string{
			"summary":       "The meta node's data disk is full, or nearly",
			"description":   fmt.Sprintf("It has %s free. Logs, metrics and the other alerts stop as it fills.", free),
			"dashboard_url": config.ConsoleURL + "/dashboards/helio-pipeline",
			"runbook_url":   config.ConsoleURL + "/runbooks/MetaDiskFull",
			"diagnose_url":  config.ConsoleURL + "/diagnose",
		},
		"endsAt": time.Now().Add(pageLifetime),
	}
	body := bytes.NewReader(service.JSON([]any{alert}))
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, config.AlertmanagerURL+"/api/v2/alerts", body)
	if err != nil {
		return err
	}
	request.Header.Set("Content-Type", "application/json")
	// A proxy from the environment must not stand between us and our own services.
	client := http.Client{Transport: &http.Transport{DisableKeepAlives: true}}
	response, err := client.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return fmt.Errorf("%s answers %s", request.URL, response.Status)
	}
	return nil
}
