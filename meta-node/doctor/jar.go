package doctor

import (
	"context"
	"crypto/sha256"
	"fmt"
	"strings"

	"helioscope/platform/service"
)

func checkJars(ctx context.Context, p *patient) []Finding {
	return each(p.attachedNodes(), func(node service.Service) []Finding {
		wrong, err := p.wrongFiles(ctx, node, ".jar")
		switch {
		case err != nil:
			return []Finding{unchecked(node.Site.Name, err)}
		case wrong != nil:
			return []Finding{found(Failed, node.Site.Name, p.startAgain(), "missing, or not the one in this helio: %s", list(wrong))}
		}
		return []Finding{fine(node.Site.Name, "the appender and jmx_exporter are the ones in this helio")}
	})
}

// wrongFiles names those of a service's files with a suffix that are not on its host as they are described.
func (p *patient) wrongFiles(ctx context.Context, svc service.Service, suffix string) (wrong []string, _ error) {
	for _, file := range svc.Files {
		if !strings.HasSuffix(file.Name, suffix) {
			continue
		}
		digest, err := p.onHost(ctx, svc.Site.Member, "digest.sh", svc.Site.Path(file.Name))
		if err != nil {
			return nil, err
		}
		if !strings.HasPrefix(digest, fmt.Sprintf("%x", sha256.Sum256(file.Content))) {
			wrong = append(wrong, svc.Site.Path(file.Name))
		}
	}
	return wrong, nil
}
