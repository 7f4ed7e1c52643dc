package parse

import (
	"regexp"
	"strings"
	"time"
)

// crashLayout is a JVM's crash file, hs_err_pid*.log or Solr's jvm_crash_*.log, as one event. Its first block also
// goes to the console.
var crashLayout = layout{begin: beginCrash, continues: continuesCrash, finish: finishCrash}

var (
	crashTime   = regexp.MustCompile(`(?m)^[Tt]ime: \w{3} (\w{3} +\d+ \d\d:\d\d:\d\d \d{4})(?: (\S+)|\ntimezone: (\S+))?`)
	crashThread = regexp.MustCompile(`(?m)^Current thread [^"\n]*"([^"\n]*)"`)
	crashReason = regexp.MustCompile(
		`(?m)^# +(?:fatal error: )?((?:OutOfMemory|SIG|EXCEPTION_|Native memory allocation|Cannot create|guarantee|assert).*)`)
)

func beginCrash(line string, d *draft) lineRole {
	if !strings.HasPrefix(line, "# A fatal error has been detected by the Java") &&
		!strings.HasPrefix(line, "# There is insufficient memory for the Java") {
		return unknown
	}
	d.layoutName = "JVM crash"
	d.Source, d.Level, d.Kind = "crash", "FATAL", "crash"
	d.Message = line
	return begins
}

func continuesCrash(line string, d *draft) (taken, last bool) {
	if strings.HasPrefix(line, "---------------  ") {
		d.inCrashBody = true
	}
	if !d.inCrashBody {
		return line == "" || line[0] == '#', false
	}
	var next draft
	return beginCrash(line, &next) == unknown && beginLog4j(line, &next) == unknown, line == "END."
}

func finishCrash(d *draft) bool {
	d.Stack = d.Message
	d.Message, _, _ = strings.Cut(strings.TrimPrefix(d.Message, "# "), "\n")
	reason := crashReason.FindStringSubmatch(d.Stack)
	if reason != nil {
		d.Message += " " + reason[1]
		space, found := strings.CutPrefix(reason[1], "OutOfMemory encountered")
		if found {
			// The file never names the class, which is what people search for.
			d.Stack = "java.lang.OutOfMemoryError" + space + "\n" + d.Stack
		}
	}
	thread := crashThread.FindStringSubmatch(d.Stack)
	if thread != nil {
		d.Thread = thread[1]
	}
	written := crashTime.FindStringSubmatch(d.Stack)
	if written == nil {
		return true
	}
	wall, err := time.Parse("Jan _2 15:04:05 2006", written[1])
	if err == nil {
		d.at, d.written = stamp{local, wall.UnixMilli()}, written[1]
		// The abbreviations of other zones mean different things in different countries.
		zone := written[2] + written[3]
		if zone == "UTC" || zone == "GMT" {
			d.at.kind = exact
		}
	}
	return true
}
