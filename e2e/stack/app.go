package stack

import (
	"bufio"
	"context"
	_ "embed"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"

	"helioscope/platform/cluster"
	"helioscope/platform/component"
	"helioscope/platform/service"
	"helioscope/provisioning/fleet"
)

//go:embed log4j2.xml.tmpl
var appConfig string

// App is a Java application that logs "NAME event N" through the real appender, with NAME as its cluster and node.
type App struct {
	command *exec.Cmd
	input   io.WriteCloser
	output  *bufio.Scanner
}

// StartApp starts an application that logs at a rate. It is killed when the context ends.
func (h *Home) StartApp(ctx context.Context, meta *cluster.Cluster, name string, perSecond int, spoolSize string) (*App, error) {
	dir := filepath.Join(h.Dir, "apps", name)
	values := map[string]any{"Broker": fleet.ProducerAccount(meta), "Name": name, "Dir": dir, "SpoolSize": spoolSize}
	config := service.Render(appConfig, values)
	if err := errors.Join(os.MkdirAll(dir, 0o700), os.WriteFile(dir+"/log4j2.xml", config, 0o600)); err != nil {
		return nil, err
	}
	cache := component.Cache{Dir: h.Cache}
	solrLibraries := filepath.Join(cache.Locate(component.Solr(meta.SolrVersion)).Program, "../../server/lib/ext/*")
	app := &App{command: exec.CommandContext(ctx, cache.Locate(component.JDK).Program,
		"-Xmx128m", "-XX:+UseSerialGC", QuickJVM, "-Dlog4j.configurationFile="+dir+"/log4j2.xml", "-Dlog4j2.isWebapp=false",
		"-cp", solrLibraries+":"+InRepository("agents/log4j-appender/dist/helio-log4j-appender.jar"),
		InRepository("agents/log4j-appender/src/test/java/helioscope/log4j/LoadApp.java"), "-", strconv.Itoa(perSecond), name)}
	input, inputErr := app.command.StdinPipe()
	output, outputErr := app.command.StdoutPipe()
	if err := errors.Join(inputErr, outputErr); err != nil {
		return nil, err
	}
	app.input, app.output = input, bufio.NewScanner(output)
	return app, app.command.Start()
}

// StopLogging returns how many events the application has logged. Its appender goes on sending.
func (a *App) StopLogging() (count int64, err error) {
	if _, err := fmt.Fprintln(a.input); err != nil {
		return 0, err
	}
	for a.output.Scan() {
		if _, err := fmt.Sscanf(a.output.Text(), "logged %d", &count); err == nil {
			return count, nil
		}
	}
	return 0, errors.New("the application ended without saying how much it logged")
}

// Exit lets an application that has stopped logging shut down cleanly.
func (a *App) Exit() error {
	return errors.Join(a.input.Close(), a.command.Wait())
}

// Kill ends the application as kill -9 does.
func (a *App) Kill() {
	_ = a.command.Process.Kill()
	_ = a.command.Wait()
}
