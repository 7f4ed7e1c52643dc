package fleet

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/go-zookeeper/zk"
)

// pingRule names the permission that keeps /admin/ping for admin. Solr before 9.11 and 10.1 lets a ping do more than
// check health (CVE-2026-86312). A security.json that has this rule is up to date, and the site may edit the rule.
const pingRule = "helio-ping"

// restrictPing returns a security.json in which monitor cannot reach a ping handler, or nil if nothing has to change.
// Everything else in it stays. version is the version that its znode will have once this is written.
func restrictPing(content []byte, version int32) ([]byte, error) {
	var security map[string]any
	decoder := json.NewDecoder(bytes.NewReader(content))
	decoder.UseNumber()
	if err := decoder.Decode(&security); err != nil {
		return nil, fmt.Errorf("its security.json is not strict JSON, so /admin/ping cannot be restricted; correct that file: %w", err)
	}
	authorization, _ := security["authorization"].(map[string]any)
	permissions, hasRules := authorization["permissions"].([]any)
	if !hasRules {
		return nil, nil
	}
	// Solr takes the first rule that applies.
	rules := []any{
		map[string]any{"name": pingRule, "collection": "*", "path": "/admin/ping", "role": "admin"},
	}
	for _, permission := range permissions {
		rule, _ := permission.(map[string]any)
		if rule["name"] == pingRule {
			return nil, nil
		}
		if rule["name"] == "health" {
			rules = append(rules, takeMonitorOut(rule)...)
		}
		rules = append(rules, permission)
	}
	for i, permission := range rules {
		// Solr's API finds a rule by its index.
		rule, isRule := permission.(map[string]any)
		if isRule {
			rule["index"] = i + 1
		}
	}
	authorization["permissions"] = rules
	// Once its API has stamped a version here, a running Solr ignores a change that keeps the same one.
	authorization[""] = map[string]any{"v": version}
	return json.MarshalIndent(security, "", "  ")
}

// takeMonitorOut takes the permission "health" from monitor, as it covers a ping handler under any path.
// It returns the rule that leaves a node's own health check to all who had it.
func takeMonitorOut(health map[string]any) []any {
	roles, _ := health["role"].([]any)
	if !slices.Contains(roles, any("monitor")) {
		return nil
	}
	others := slices.DeleteFunc(slices.Clone(roles), func(role any) bool { return role == "monitor" })
	if len(others) == 0 {
		others = []any{"admin"}
	}
	health["role"] = others
	// The second path is /api/node/health, as Solr's rules see it.
	paths := []string{"/admin/info/health", "/____v2/node/health"}
	return []any{map[string]any{"name": "helio-node-health", "collection": nil, "path": paths, "role": roles}}
}

// updateSecurity brings the security.json of an existing chroot up to date. Running nodes watch it, and need no restart.
func updateSecurity(session *zk.Conn, path string) error {
	const maxAttempts = 5
	for attempt := 1; ; attempt++ {
		content, stat, err := session.Get(path)
		if errors.Is(err, zk.ErrNoNode) {
			return nil // The site has turned security off.
		}
		if err != nil {
			return err
		}
		updated, err := restrictPing(content, stat.Version+1)
		if err != nil {
			return err
		}
		if updated == nil {
			return nil
		}
		_, err = session.Set(path, updated, stat.Version)
		if !errors.Is(err, zk.ErrBadVersion) || attempt == maxAttempts {
			return err
		}
	}
}
