// Package investigate has the commands that explain an incident: diagnose, digest and trace.
package investigate
