package cli

import (
	"bufio"
	"io"

	"github.com/spf13/cobra"
)

// Env is what commands know of the world.
type Env struct {
	Stdin  io.Reader
	Stdout io.Writer
	Stderr io.Writer
	Getenv func(string) string

	global globalFlags

	// These are set by start.
	typed    typedFlags
	sections sections
	out      *printer
	// started says that the command line and the configuration were understood.
	started bool

	// answers buffers Stdin from one question to the next.
	answers *bufio.Reader
}

// start runs before every command, once its command line is parsed.
func (e *Env) start(cmd *cobra.Command) error {
	e.typed = noteTyped(cmd.Flags())
	file, err := e.loadConfigFile(cmd.Root())
	if err != nil {
		return err
	}
	e.sections = file.sections
	if err := applyStandingValues(cmd, e.Getenv, file); err != nil {
		return err
	}
	if err := e.global.settle(e.typed); err != nil {
		return err
	}

	e.out = newPrinter(e.Stdout, e.Stderr, e.global.json)
	logger := newLogger(e.out, e.global.verbose)
	cmd.SetContext(logger.WithContext(cmd.Context()))
	e.started = true
	return nil
}
