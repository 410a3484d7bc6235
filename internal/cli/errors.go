package cli

import (
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"recs/internal/analytics/report"
	"recs/internal/base/advice"
	"recs/internal/cluster"
	"recs/internal/lists/recommend"
	"recs/internal/storage"
)

// The exit codes, which scripts rely on.
const (
	exitDone     = 0
	exitFailed   = 1
	exitUsage    = 2
	exitRejected = 3
)

// word is an error's message for the user of a shell, with each option that it names spelt as a flag.
func word(err error) string {
	return advice.Word(err, advice.AsFlag)
}

// usageError is a mistake in the command line or the configuration.
type usageError struct {
	cause error
}

func (e usageError) Error() string {
	return e.cause.Error()
}

func (e usageError) Unwrap() error {
	return e.cause
}

func usagef(format string, values ...any) error {
	return usageError{cause: fmt.Errorf(format, values...)}
}

// asUsage makes a usage error of an error that is not nil.
func asUsage(err error) error {
	return usageError{cause: err}
}

func isUsage(err error) bool {
	if _, ok := errors.AsType[usageError](err); ok {
		return true
	}
	return errors.Is(err, report.ErrBadRequest) ||
		errors.Is(err, report.ErrUnknownReport) ||
		errors.Is(err, recommend.ErrBadRequest)
}

// exitError is the exit code of a command that has already said all there is to say.
type exitError int

func (e exitError) Error() string {
	return fmt.Sprint("exit code ", int(e))
}

// reportFailure prints the error that ended a command, and returns the exit code.
func reportFailure(stderr io.Writer, cmd *cobra.Command, err error) int {
	if code, ok := errors.AsType[exitError](err); ok {
		return int(code)
	}
	fmt.Fprintln(stderr, "recs:", printableLines(word(err)))
	if errors.Is(err, storage.ErrBusy) && cmd.Flags().Lookup("wait") != nil {
		fmt.Fprintln(stderr, "--wait says how long to wait for it.")
	}
	if cluster.IsDenied(err) {
		fmt.Fprint(stderr, roleAdvice(cmd))
	}
	if isUsage(err) {
		fmt.Fprintf(stderr, "See `%s --help`.\n", cmd.CommandPath())
		return exitUsage
	}
	return exitFailed
}
