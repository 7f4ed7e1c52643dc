package check

import (
	_ "embed"
	"fmt"
	"slices"
	"strings"
	"sync"

	"go.yaml.in/yaml/v3"

	"helioscope/insight/check/snapshot"
	"helioscope/platform/solrapi"
)

//go:embed releases.yaml
var releasesFile []byte

type releaseTable struct {
	AsOf           string          `yaml:"as_of"`
	MaintainedFrom solrapi.Version `yaml:"maintained_from"`
	Advisories     []advisory
}

type advisory struct {
	ID, Rating, Allows, Workaround string
	// Affected has pairs: the first version with the flaw, and the first without it.
	Affected [][2]solrapi.Version
	OnlyWith []string `yaml:"only_with"`
}

var releases = sync.OnceValue(func() (table releaseTable) {
	if err := yaml.Unmarshal(releasesFile, &table); err != nil {
		panic(fmt.Sprintf("read the embedded releases.yaml: %v", err))
	}
	return table
})

// condition tells whether something that an advisory depends on holds for a node.
type condition func(n node) (bool, error)

var conditions = map[string]condition{
	"windows":          func(n node) (bool, error) { return strings.HasPrefix(n.OS, "Windows"), nil },
	"solrcloud":        func(n node) (bool, error) { return n.in.Mode == snapshot.Cloud, nil },
	"standalone":       func(n node) (bool, error) { return n.in.Mode == snapshot.Standalone, nil },
	"login":            func(n node) (bool, error) { return n.Authentication != "", nil },
	"no-authorization": func(n node) (bool, error) { return n.Authorization == "", nil },
	"allow-paths": func(n node) (bool, error) {
		// Solr restricts the paths unless it is told to allow all.
		allowed, _ := n.Property("solr.allowPaths")
		return allowed != "*" && !hasRuleFor(n.in.Security.Value, "core-admin-edit"), nil
	},
	"extraction":   extracts,
	"no-all-rule":  ofRules(func(security snapshot.Security) bool { return !hasAllRule(security) }),
	"wide-zk-read": ofRules(func(security snapshot.Security) bool { return isWider(security, "zk-read", "security-read") }),
	"wide-ping": ofRules(func(security snapshot.Security) bool {
		guardsPing := func(p snapshot.Permission) bool { return slices.Contains(p.Path, "/admin/ping") && len(p.Role) > 0 }
		return !slices.ContainsFunc(security.Permissions, guardsPing) && isWider(security, "health", "config-edit")
	}),
}

func extracts(n node) (bool, error) {
	var failure error
	for _, index := range n.in.Indexes {
		if index.Config.Value.Extracts {
			return true, nil
		}
		if index.Config.Err != nil && !isUnavailable(index.Config.Err) {
			failure = index.Config.Err
		}
	}
	return false, failure
}

// ofRules makes a condition that holds only under rule-based authorization.
func ofRules(holds func(security snapshot.Security) bool) condition {
	return func(n node) (bool, error) {
		if n.Authorization == "" {
			return false, nil
		}
		security := n.in.Security
		return isRuleBased(security.Value) && holds(security.Value), security.Err
	}
}

// rolesFor lists the roles that have a predefined permission, and nothing if anyone has it.
func rolesFor(security snapshot.Security, name string) []string {
	for _, p := range security.Permissions {
		if p.Name == name || p.Name == "all" {
			return p.Role
		}
	}
	return nil
}

func hasRuleFor(security snapshot.Security, name string) bool {
	return len(rolesFor(security, name)) > 0
}

// isWider tells whether someone has a lesser permission and lacks a greater one.
func isWider(security snapshot.Security, lesser, greater string) bool {
	trusted, others := rolesFor(security, greater), rolesFor(security, lesser)
	if len(trusted) == 0 {
		return false
	}
	isUntrusted := func(role string) bool { return !slices.Contains(trusted, role) && !slices.Contains(trusted, "*") }
	return len(others) == 0 || slices.ContainsFunc(others, isUntrusted)
}

func (a advisory) judge(n node) verdict {
	hasVersion := func(span [2]solrapi.Version) bool { return !n.Version.Before(span[0]) && n.Version.Before(span[1]) }
	at := slices.IndexFunc(a.Affected, hasVersion)
	if at < 0 {
		return fine
	}
	for _, name := range a.OnlyWith {
		holds, err := conditions[name](n)
		if err != nil || !holds {
			return verdict{unread: err}
		}
	}
	fix := fmt.Sprintf("Upgrade to Solr %s or later.", a.Affected[at][1])
	if a.Workaround != "" {
		fix += fmt.Sprintf(" Until then, %s.", a.Workaround)
	}
	return seen("Solr %s allows %s. The advisory's rating is %s.", n.Version, a.Allows, a.Rating).
		fixBy("%s See https://solr.apache.org/security-news.html", fix).
		when(a.Rating == "critical" || a.Rating == "high" && n.isExposed(), Critical)
}

var securityAdvisory = Check{
	Name: "security-advisory", Severity: Warning, Title: "A published advisory applies",
	FiresWhen: "The version and the set-up match an advisory. Critical if it is rated so, or rated high and Solr listens beyond loopback",
	Why:       "The flaw is public, and so is how to find a Solr that has it.",
	Source:    upgradingPage + "planning-your-upgrade",
	judge: func(s *snapshot.Snapshot, report reporter) {
		for _, n := range s.Nodes {
			if n.System.Err != nil {
				report(n.Name, unread(n.System.Err))
				continue
			}
			if n.System.Value.Version.Before(solrapi.Version{Major: 8, Minor: 11}) {
				report(n.Name, unread(snapshot.Unavailable("helio's table lacks the advisories that were fixed before Solr 8.11")))
			}
			// The subject is the advisory, so that one can be ignored. Nodes that are alike give one finding.
			for _, a := range releases().Advisories {
				report(a.ID, a.judge(node{n, n.System.Value, s}))
			}
		}
	},
}

var endOfLife = Check{
	Name: "end-of-life", Severity: Warning, Title: "This Solr gets no more fixes",
	FiresWhen: "The version is older than the oldest line that the Solr project maintains",
	Why:       "New flaws stay open in it, and the upgrade grows harder with each major version.",
	Source:    upgradingPage + "planning-your-upgrade",
	judge: eachSystem(func(n node) verdict {
		oldest := releases().MaintainedFrom
		if !n.Version.Before(oldest) {
			return fine
		}
		return seen("It runs Solr %s, and every line before %d.%d is past its end of life.", n.Version, oldest.Major, oldest.Minor).
			fixBy("Upgrade to the latest Solr %d, one major version at a time. See https://solr.apache.org/downloads.html", oldest.Major)
	}),
}
