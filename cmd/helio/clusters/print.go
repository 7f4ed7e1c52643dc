package clusters

import "helioscope/cmd/helio/cli"

// printItems prints a list either as JSON under a key, or as a table of its rows.
func printItems(asJSON bool, key string, items any, headings string, rows [][]any) error {
	if asJSON {
		return cli.PrintJSON(map[string]any{key: items})
	}
	return cli.PrintTable(headings, rows)
}
