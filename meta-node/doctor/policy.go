package doctor

import (
	"context"
	"strings"

	"helioscope/platform/parallel"
	"helioscope/platform/service"
)

// checkPolicies looks at the grants without which the security manager stops the agents, and at what it has refused.
func checkPolicies(ctx context.Context, e *exam) []Finding {
	return parallel.Map(e.attachedNodes(), func(node service.Service) Finding {
		name := node.Site.Name
		wrong, err := e.wrongFiles(ctx, node, ".policy")
		if err != nil {
			return unchecked(name, err)
		}
		if wrong != "" {
			return newFinding(Failed, name, adviseStart(e.Name),
				"%s lacks the agents' grants, so Solr may not come back from a restart", wrong)
		}
		var logs []string
		for _, log := range node.Logs {
			logs = append(logs, node.Site.Path(log))
		}
		denial, err := e.runScript(ctx, node.Site.Member, "last-denial.sh", logs...)
		if err != nil {
			return unchecked(name, err)
		}
		if denial != "" {
			return newFinding(Warning, name, "if a plugin or a path of yours needs that, grant it",
				"the security manager has refused something: %.300s", strings.TrimSpace(denial))
		}
		return passed(name, "the security manager's policy has the agents' grants")
	})
}
