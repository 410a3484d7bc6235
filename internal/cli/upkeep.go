package cli

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"recs/internal/events/archive"
	"recs/internal/importer"
	"recs/internal/ingest"
	"recs/internal/input"
	"recs/internal/period"
	"recs/internal/report"
	"recs/internal/setup"
	"recs/internal/syncer"
)

type deleteOptions struct {
	importer.Selection
	scope report.Scope
	yes   bool
}

func newDeleteCommand(env *Env) *cobra.Command {
	var opts deleteOptions
	cmd := command(&cobra.Command{
		Use:   "delete [orders|products|events]",
		Short: "Take out one import, or a span of dates",
		Long: `Delete the records last written by one import, or those of a span of dates, after showing
how many and asking. "recs status" lists the imports. The next sync gives the lists of what remains.`,
		Example: "  recs delete --import 270102k3x9qa\n  recs delete orders --since 2026-03-01 --until 2026-04-01 --yes",
		Args:    cobra.MaximumNArgs(1),
	}, func(ctx context.Context, arguments []string) error { return runDelete(ctx, env, opts, arguments) })
	cmd.Flags().StringVar(&opts.Import, "import", "", "the import's `id`")
	addPeriodFlags(cmd.Flags(), &opts.scope)
	cmd.Flags().BoolVarP(&opts.yes, "yes", "y", false, "do not ask")
	markOnceOnly(cmd.Flags(), "import", "since", "until", "yes")
	return cmd
}

func runDelete(ctx context.Context, env *Env, opts deleteOptions, arguments []string) (err error) {
	if opts.Kind = strings.Join(arguments, ""); !slices.Contains([]string{"", importer.Orders, importer.Products, importer.Events}, opts.Kind) {
		return usagef("delete takes orders, products or events; name an import with --import %s", opts.Kind)
	}
	if opts.Period, _, err = period.Parse(opts.scope.Since, opts.scope.Until, opts.scope.Timezone, time.Now()); err != nil {
		return asUsage(err)
	}
	if opts.Import == "" && opts.Period == (period.Period{}) {
		return usagef("say what to delete with --import, or with --since and --until")
	}
	s, err := env.installedWriter(ctx)
	if err != nil {
		return err
	}
	tally, err := opts.Count(ctx, s)
	if err != nil {
		return err
	}
	describe := func() string {
		return fmt.Sprintf("%d order lines, %d products, %d events and %d names", tally.OrderLines, tally.Products, tally.Events, tally.Names)
	}
	if err := env.confirm(ctx, opts.yes || tally.Total == 0, "Delete "+describe()+"?"); err != nil {
		return err
	}
	if tally, err = opts.Delete(ctx, s); err != nil {
		return err
	}
	return env.print(tally, func() { env.linef("Deleted %s. Lists follow at the next `recs sync`.", describe()) })
}

type replayOptions struct {
	scope   report.Scope
	dataDir string
}

func newReplayCommand(env *Env) *cobra.Command {
	var opts replayOptions
	cmd := command(&cobra.Command{
		Use:   "replay [ARCHIVE...]",
		Short: "Index the archive again, through today's normaliser",
		Long: `Index again the events that one or more archives received in a span of time, so that
they gain new fields or refill a cluster. It only overwrites, and never deletes.`,
		Example: "  recs replay --since 2026-03-01 --until 2026-03-02 --timezone Europe/Athens\n  recs replay /backup/web-1 /backup/web-2",
		Args:    cobra.ArbitraryArgs,
	}, func(ctx context.Context, archives []string) error { return runReplay(ctx, env, opts, archives) })
	addPeriodFlags(cmd.Flags(), &opts.scope)
	addDataDirFlag(cmd.Flags(), &opts.dataDir)
	// A span that stands for the reports must not leave a cluster half refilled.
	markOnceOnly(cmd.Flags(), "since", "until")
	return cmd
}

func runReplay(ctx context.Context, env *Env, opts replayOptions, archives []string) error {
	span, _, err := period.Parse(opts.scope.Since, opts.scope.Until, opts.scope.Timezone, time.Now())
	if err != nil {
		return asUsage(err)
	}
	if len(archives) == 0 {
		archives = []string{archive.Dir(env.dataDir(opts.dataDir))}
	}
	s, err := env.writer(ctx)
	if err != nil {
		return err
	}
	if _, err := setup.Ensure(ctx, s, setup.Layout{}); err != nil {
		return err
	}
	result, err := ingest.NewIndexer(s, env.sections.Events, input.Options{}).Replay(ctx, archives, span)
	if err != nil {
		return err
	}
	err = env.print(result, func() {
		env.linef("Replayed %d events from %d files; %d were rejected, and stay in the archive.", result.Read-result.Rejected, result.Files, result.Rejected)
	})
	if err == nil && result.Rejected > 0 {
		return exitError(exitRejected)
	}
	return err
}

type forgetOptions struct {
	dataDir  string
	archives []string
}

func newForgetCommand(env *Env) *cobra.Command {
	var opts forgetOptions
	cmd := command(&cobra.Command{
		Use:   "forget CUSTOMER",
		Short: "Erase one customer",
		Long: `Erase a customer: delete their events and what was derived from them, take their id off
their orders, and rewrite the closed archive files. A hashed tombstone keeps the collector,
import and replay from bringing them back. Copies that could not be reached are named.`,
		Example: "  recs forget 1042 --data-dir /var/lib/recs --archive /backup/web-2",
		Args:    needs("one customer's id", 1),
	}, func(ctx context.Context, arguments []string) error {
		return runForget(ctx, env, opts, strings.TrimSpace(arguments[0]))
	})
	addDataDirFlag(cmd.Flags(), &opts.dataDir)
	cmd.Flags().StringArrayVar(&opts.archives, "archive", nil, "a further archive `folder` to rewrite")
	cmd.Flags().BoolP("yes", "y", false, "accepted for scripts; forget does not ask")
	markOnceOnly(cmd.Flags(), "yes")
	return cmd
}

func runForget(ctx context.Context, env *Env, opts forgetOptions, customer string) error {
	if customer == "" {
		return usagef("forget needs a customer's id")
	}
	s, err := env.installedWriter(ctx)
	if err != nil {
		return err
	}
	if _, err := os.Stat(env.dataDir(opts.dataDir)); err == nil || opts.dataDir != "" {
		opts.archives = append(opts.archives, env.dataDir(opts.dataDir))
	}
	erased, err := ingest.NewIndexer(s, env.sections.Events, input.Options{}).Forget(ctx, customer, opts.archives)
	if err != nil {
		return err
	}
	if err := syncer.DropCache(env.cacheDir(), s); err != nil {
		return err
	}
	for _, unreached := range erased.Unreached {
		env.notef("Not reached: %s", unreached)
	}
	env.notef("Out of recs's reach: archives other than %q, snapshots, rejects files, and the files that were imported.", opts.archives)
	return env.print(erased, func() {
		env.linef("Deleted %d events and %d archived ones, and took the id off %d order lines.", erased.Events, erased.ArchiveEvents, erased.OrderLines)
	})
}
