package doctor

import (
	"context"
	"crypto/sha256"
	"fmt"
	"strings"

	"helioscope/platform/parallel"
	"helioscope/platform/service"
)

// checkJars compares the agents' jars in each Solr node with those in this binary.
func checkJars(ctx context.Context, e *exam) []Finding {
	return parallel.Map(e.attachedNodes(), func(node service.Service) Finding {
		name := node.Site.Name
		wrong, err := e.wrongFiles(ctx, node, ".jar")
		if err != nil {
			return unchecked(name, err)
		}
		if wrong != "" {
			return newFinding(Failed, name, adviseStart(e.Name), "missing, or not the one in this helio: %s", wrong)
		}
		return passed(name, "the appender and jmx_exporter are the ones in this helio")
	})
}

// wrongFiles lists, with commas, those of a service's files with a suffix that are missing on its host or have other content.
func (e *exam) wrongFiles(ctx context.Context, svc service.Service, suffix string) (string, error) {
	var wrong []string
	for _, file := range svc.Files {
		if !strings.HasSuffix(file.Name, suffix) {
			continue
		}
		path := svc.Site.Path(file.Name)
		digest, err := e.runScript(ctx, svc.Site.Member, "digest.sh", path)
		if err != nil {
			return "", err
		}
		if !strings.HasPrefix(digest, fmt.Sprintf("%x", sha256.Sum256(file.Content))) {
			wrong = append(wrong, path)
		}
	}
	return strings.Join(wrong, ", "), nil
}
