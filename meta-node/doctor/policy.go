package doctor

import (
	"context"
	"strings"

	"helioscope/platform/service"
)

// checkPolicies looks at the grants without which the security manager stops the agents, and at what it has refused.
func checkPolicies(ctx context.Context, p *patient) []Finding {
	return each(p.attachedNodes(), func(node service.Service) []Finding {
		name := node.Site.Name
		wrong, err := p.wrongFiles(ctx, node, ".policy")
		if err != nil {
			return []Finding{unchecked(name, err)}
		}
		if wrong != nil {
			return []Finding{found(Failed, name, p.startAgain(), "%s lacks the agents' grants, so Solr may not come back from a restart", list(wrong))}
		}
		var logs []string
		for _, log := range node.Logs {
			logs = append(logs, node.Site.Path(log))
		}
		switch denial, err := p.onHost(ctx, node.Site.Member, "last-denial.sh", logs...); {
		case err != nil:
			return []Finding{unchecked(name, err)}
		case denial != "":
			return []Finding{found(Warning, name, "if a plugin or a path of yours needs that, grant it", "the security manager has refused something: %.300s", strings.TrimSpace(denial))}
		}
		return []Finding{fine(name, "the security manager's policy has the agents' grants")}
	})
}
