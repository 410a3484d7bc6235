// Package cli is the command line. It alone knows cobra and viper.
package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"runtime/debug"
	"syscall"

	"github.com/rs/zerolog"
	"github.com/spf13/cobra"

	"recs/internal/analytics/report"
	"recs/internal/base/advice"
	"recs/internal/lists/recommend"
	"recs/internal/storage"
)

// The exit codes.
const (
	exitDone = iota
	exitFailed
	exitUsage
	exitRejected
)

// version is set by the linker in a release.
var version string

// usageError is a mistake in the command line or the configuration.
type usageError struct{ error }

func (e usageError) Unwrap() error { return e.error }

func usagef(format string, values ...any) error { return usageError{fmt.Errorf(format, values...)} }

func asUsage(err error) error {
	if err == nil {
		return nil
	}
	return usageError{err}
}

// exitError ends a command that has already said all there is to say.
type exitError int

func (e exitError) Error() string { return fmt.Sprint("exit code ", int(e)) }

// Main runs recs in this process and returns its exit code.
func Main() int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	zerolog.ErrorMarshalFunc = func(err error) any { return advice.Word(err, advice.AsFlag) }
	// A second signal kills at once.
	context.AfterFunc(ctx, stop)
	return Run(ctx, &Env{Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr, Getenv: os.Getenv}, os.Args[1:])
}

// Run runs one command line. It prints any error, once, and returns the exit code.
func Run(ctx context.Context, env *Env, arguments []string) int {
	root := NewRoot(env)
	root.SetArgs(arguments)
	command, err := root.ExecuteContextC(ctx)
	if err == nil {
		return exitDone
	}
	if code, ok := errors.AsType[exitError](err); ok {
		return int(code)
	}
	fmt.Fprintln(env.Stderr, "recs:", printable(advice.Word(err, advice.AsFlag), "\n"))
	if errors.Is(err, storage.ErrBusy) && command.Flags().Lookup("wait") != nil {
		fmt.Fprintln(env.Stderr, "--wait says how long to wait for it.")
	}
	_, usage := errors.AsType[usageError](err)
	if usage || !env.started || errors.Is(err, report.ErrBadRequest) || errors.Is(err, report.ErrUnknownReport) || errors.Is(err, recommend.ErrBadRequest) {
		fmt.Fprintf(env.Stderr, "See `%s --help`.\n", command.CommandPath())
		return exitUsage
	}
	return exitFailed
}

func buildVersion() string {
	if info, ok := debug.ReadBuildInfo(); version == "" && ok && info.Main.Version != "(devel)" && info.Main.Version != "" {
		return info.Main.Version
	} else if version == "" {
		return "dev"
	}
	return version
}

// NewRoot builds the tree of commands.
func NewRoot(env *Env) *cobra.Command {
	root := &cobra.Command{
		Use:   "recs",
		Short: `"Bought together" lists and search analytics for shops on Elasticsearch`,
		Long: `recs keeps "bought together" lists fresh in your product documents, collects
search clicks without loss, and answers search analytics.

Flags beat RECS_* variables (RECS_URL for --url), which beat recs.yaml.
Exit codes: 0 done, 1 failed, 2 usage, 3 done with rejected rows.`,
		Example:           "  recs demo\n  recs import orders.csv --sync\n  recs recommend MUG-1",
		Version:           buildVersion(),
		SilenceErrors:     true,
		SilenceUsage:      true,
		DisableAutoGenTag: true,
		PersistentPreRunE: func(command *cobra.Command, _ []string) error { return env.start(command) },
	}
	root.SetIn(env.Stdin)
	root.SetOut(env.Stdout)
	root.SetErr(env.Stderr)
	env.addFlags(root.PersistentFlags())
	for _, group := range []struct {
		title    string
		commands []*cobra.Command
	}{
		{"Getting started:", []*cobra.Command{newDemoCommand(env), newLocalCommand(env), newSetupCommand(env), newDoctorCommand(env)}},
		{"Lists:", []*cobra.Command{newImportCommand(env), newSyncCommand(env), newRecommendCommand(env), newExportCommand(env), newRulesCommand(env), newEvaluateCommand(env)}},
		{"Analytics:", []*cobra.Command{newReportCommand(env), newFacetsCommand(env), newRecentlyViewedCommand(env), newServeCommand(env)}},
		{"Upkeep:", []*cobra.Command{newStatusCommand(env), newDeleteCommand(env), newReplayCommand(env), newCustomerCommand(env), newForgetCommand(env), newCollectorsCommand(env), newTeardownCommand(env)}},
	} {
		root.AddGroup(&cobra.Group{ID: group.title, Title: group.title})
		for _, command := range group.commands {
			command.GroupID = group.title
			root.AddCommand(command)
		}
	}
	return root
}

// command finishes a command with its run function.
func command(c *cobra.Command, run func(ctx context.Context, arguments []string) error) *cobra.Command {
	c.Flags().SortFlags = false
	if c.Args == nil {
		c.Args = cobra.NoArgs
	}
	c.RunE = func(c *cobra.Command, arguments []string) error { return run(c.Context(), arguments) }
	return c
}

// needs is cobra.RangeArgs with a message that says what is missing; most is 0 for no limit.
func needs(what string, most int) cobra.PositionalArgs {
	return func(c *cobra.Command, arguments []string) error {
		if len(arguments) == 0 || most > 0 && len(arguments) > most {
			return usagef("%s needs %s", c.Name(), what)
		}
		return nil
	}
}
