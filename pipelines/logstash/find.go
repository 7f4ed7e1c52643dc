package logstash

import (
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
)

// PackageHome is where Elastic's packages and images install Logstash.
const PackageHome = "/usr/share/logstash"

// Find returns the installation's folder: home if it is set, else that of the logstash on PATH, else the packages'.
func Find(home string) (string, error) { return find(home, PackageHome) }

func find(home, fallback string) (string, error) {
	if home != "" {
		if err := checkHome(home); err != nil {
			return "", fmt.Errorf("logstash.home is not a Logstash installation: %w; "+
				"set it to the folder that has bin/logstash, or use --route direct", err)
		}
		return filepath.Abs(home)
	}
	cause := errors.New("there is no logstash on PATH")
	program, err := exec.LookPath("logstash")
	if err == nil {
		home, cause = homeOf(program)
		if cause == nil {
			return home, nil
		}
	}
	if checkHome(fallback) == nil {
		return fallback, nil
	}
	return "", fmt.Errorf("the logstash route needs Logstash 8.19 or 9, but %w and none is in %s; "+
		"install it, set logstash.home, or use --route direct", cause, fallback)
}

// homeOf returns the installation that a program, or a link to it, belongs to.
func homeOf(program string) (string, error) {
	target, err := filepath.EvalSymlinks(program)
	if err != nil {
		return "", err
	}
	home := filepath.Dir(filepath.Dir(target))
	if checkHome(home) != nil {
		return "", fmt.Errorf("%s is not in the bin folder of an installation", target)
	}
	return filepath.Abs(home)
}

func checkHome(home string) error {
	program, err := filepath.Abs(programIn(home))
	if err != nil {
		return err
	}
	_, err = exec.LookPath(program)
	return err
}

func programIn(home string) string { return filepath.Join(home, "bin", "logstash") }
