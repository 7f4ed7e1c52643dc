package clusters

import "helioscope/cmd/helio/cli"

// printItems prints a list either as JSON under a key, or as a table of its rows.
func printItems(asJSON bool, key string, items any, headings string, rows [][]any) error {
	if asJSON {
		return cli.PrintJSON(map[string]any{key: items})
	}
	return cli.PrintTable(headings, rows)
}

// exitError returns the error of printing a report or, if that went well, cli.ErrUnhealthy for a report that is not healthy.
func exitError(printErr error, healthy bool) error {
	if printErr == nil && !healthy {
		return cli.ErrUnhealthy
	}
	return printErr
}
