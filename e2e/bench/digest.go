package main

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"helioscope/e2e/corpus"
	"helioscope/insight/digest"
	"helioscope/pipelines/event"
)

// logFile is the corpus as one solr.log.
type logFile struct {
	path                   string
	bytes, events, queries int
}

func (b *bench) writeLog(name string, size int, change func(*event.Event)) (logFile, error) {
	log := logFile{path: filepath.Join(b.home.Dir, name+".log")}
	file, err := os.Create(log.path)
	if err != nil {
		return log, err
	}
	out := bufio.NewWriter(file)
	for g := corpus.New(name, b.start, 10*time.Millisecond); log.bytes < size && err == nil; log.events++ {
		e := g.Next()
		if strings.Contains(e.Message, "} rid=") && e.Level == "INFO" {
			log.queries++
			change(&e)
		}
		var written int
		written, err = out.WriteString(corpus.Line(&e))
		log.bytes += written
	}
	return log, errors.Join(err, out.Flush(), file.Sync(), file.Close())
}

func unchanged(*event.Event) {}

// finished is what a program took and printed.
type finished struct {
	seconds float64
	peakMB  int64
	output  []byte
}

func finish(command *exec.Cmd) (finished, error) {
	started := time.Now()
	output, err := command.Output()
	exit, failed := errors.AsType[*exec.ExitError](err)
	if failed {
		return finished{}, fmt.Errorf("%s: %w: %.2000s", command.Path, err, exit.Stderr)
	} else if err != nil {
		return finished{}, err
	}
	return finished{time.Since(started).Seconds(), command.ProcessState.SysUsage().(*syscall.Rusage).Maxrss * 1024 / 1e6, output}, nil
}

func (b *bench) runDigest() error {
	shapes := 0
	for _, c := range []struct {
		name   string
		size   int
		change func(*event.Event)
	}{
		{"100 MB", 100e6, unchanged},
		{"1 GB", 1e9, unchanged},
		{"1 GB, every query and filter of a new shape", 1e9, func(e *event.Event) {
			shapes++
			e.Message = strings.Replace(e.Message, "params={", fmt.Sprintf("params={fq=f%d:1&", shapes), 1)
		}},
		{"1 GB, every query in a JSON body", 1e9, func(e *event.Event) {
			_, figures, _ := strings.Cut(e.Message, "} rid=")
			e.Message = "webapp=/solr path=/select params={} rid=" + figures
		}},
	} {
		log, err := b.writeLog("digest", c.size, c.change)
		if err != nil {
			return err
		}
		ours, err := finish(b.home.Command(b.ctx, "digest", "--json", log.path))
		if err != nil {
			return err
		}
		// The least that an SRE would do by hand: one total.
		const sumOfQTimes = `grep -v isShard=true "$0" | grep -o 'QTime=[0-9]*' | awk -F= '{ sum += $2 } END { print sum }'`
		byHand, err := finish(exec.CommandContext(b.ctx, "sh", "-c", sumOfQTimes, log.path))
		if err != nil {
			return err
		}
		var report digest.Report
		if err := errors.Join(json.Unmarshal(ours.output, &report), os.Remove(log.path)); err != nil {
			return err
		}
		if report.Totals.Queries != int64(log.queries) {
			return fmt.Errorf("the digest of %s has %d of %d queries", c.name, report.Totals.Queries, log.queries)
		}
		speed := float64(log.bytes) / 1e6 / ours.seconds
		b.report(row{
			measure: "digest of " + c.name + ", against grep and awk",
			ours:    fmt.Sprintf("%.0f MB/s, peak %d MB", speed, ours.peakMB),
			theirs:  fmt.Sprintf("%.0f MB/s", float64(log.bytes)/1e6/byHand.seconds),
			result:  fmt.Sprintf("%.2g×", byHand.seconds/ours.seconds),
			target:  "100 MB/s, under 200 MB", met: speed >= 100 && ours.peakMB < 200,
		})
	}
	return nil
}
