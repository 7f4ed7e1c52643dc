package cli

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"
)

// UsageError is a mistake in the command line.
type UsageError struct{ error }

// Usage marks an error as a mistake in the command line.
func Usage(err error) error { return UsageError{err} }

// Usagef is Usage of a new error.
func Usagef(format string, args ...any) error { return UsageError{fmt.Errorf(format, args...)} }

// ErrUnhealthy ends a command whose output has already said what is wrong.
var ErrUnhealthy = errors.New("unhealthy")

// Parent is a command that only holds subcommands. It has a RunE because cobra would otherwise answer a mistyped
// subcommand with help and exit code 0.
func Parent(use, short string, children ...*cobra.Command) *cobra.Command {
	command := &cobra.Command{Use: use, Short: short, Args: cobra.NoArgs, RunE: func(command *cobra.Command, _ []string) error {
		return command.Help()
	}}
	command.AddCommand(children...)
	return command
}

// Arguments checks the count of a command's arguments, and shows the command's form when it is wrong.
// A maxCount of -1 is no limit.
func Arguments(minCount, maxCount int) cobra.PositionalArgs {
	return func(command *cobra.Command, args []string) error {
		if len(args) < minCount || maxCount >= 0 && len(args) > maxCount {
			return fmt.Errorf("wrong number of arguments; the form is: %s", command.UseLine())
		}
		return nil
	}
}

// The exit codes.
const (
	ExitFailed = 1
	ExitUsage  = 2
)

// ExitWith ends helio with an exit code and no message, for a command that has already printed its own.
type ExitWith int

func (e ExitWith) Error() string { return fmt.Sprint("exit status ", int(e)) }
