// Package cli has what the commands share: arguments, flags, output, exit codes, and the way to the home's clusters.
package cli
