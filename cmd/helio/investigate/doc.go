// Package investigate has the commands that find and explain trouble: check, diagnose, digest and trace.
package investigate
