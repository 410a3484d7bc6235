package cli

import (
	"context"
	"time"

	cron "github.com/netresearch/go-cron"
	"github.com/rs/zerolog"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"recs/internal/lists/settings"
	"recs/internal/lists/syncer"
	"recs/internal/ops/doctor"
	"recs/internal/storage"
)

const defaultWait = 10 * time.Minute

// repeatFlags say when to sync again.
type repeatFlags struct {
	schedule string
	gap      time.Duration
}

func (f *repeatFlags) add(flags *pflag.FlagSet) {
	flags.StringVar(&f.schedule, "schedule", "", "keep syncing, at the times of a `cron` expression")
	durationVar(flags, &f.gap, "min-gap", time.Minute, "when watching, the least time between executions of the enrich policy")
}

// next is nil when there is no schedule.
func (f *repeatFlags) next() (func(time.Time) time.Time, error) {
	if f.schedule == "" {
		return nil, nil //nolint:nilnil // No schedule.
	}
	// Without DowOrDom a day and a weekday must both match, which is not what cron does.
	schedule, err := cron.MustNewParser(cron.Minute | cron.Hour | cron.Dom | cron.Month | cron.Dow | cron.Descriptor | cron.DowOrDom).Parse(f.schedule)
	if err != nil {
		return nil, usagef("--schedule takes a cron expression such as '*/15 * * * *' or @hourly: %w", err)
	}
	if schedule.Next(time.Now()).IsZero() {
		return nil, usagef("--schedule %q names no time that will ever come", f.schedule)
	}
	return schedule.Next, nil
}

type syncOptions struct {
	repeat             repeatFlags
	settings           *settingsFlags
	watch, full, force bool
	wait               time.Duration
}

func newSyncCommand(env *Env) *cobra.Command {
	var opts syncOptions
	cmd := command(&cobra.Command{
		Use:   "sync",
		Short: "Bring orders, lists and products up to date",
		Long: `Bring orders, lists and products up to date with all that was imported. Outside a
terminal it prints nothing when all is well. Settings that shape lists are kept in
the cluster: one that is given replaces the kept one, and one left out stays.`,
		Example: `  recs sync
  recs sync --products-index shop --products-id-field sku
  recs sync --ranking weighted --window 365d --fill
  recs sync --watch
  recs sync --schedule '*/15 * * * *'`,
	}, func(ctx context.Context, _ []string) error { return runSync(ctx, env, opts) })
	flags := cmd.Flags()
	flags.BoolVar(&opts.watch, "watch", false, "keep syncing, whenever something changes")
	opts.repeat.add(flags)
	flags.BoolVar(&opts.full, "full", false, "regroup every order, and check the summaries of events")
	flags.BoolVar(&opts.force, "force", false, "execute the policy and patch products even with no change; allow removing most lists")
	durationVar(flags, &opts.wait, "wait", defaultWait, "how long to wait for another sync")
	opts.settings = addSettingsFlags(env, flags)
	markOnceOnly(flags, "force", "full")
	return cmd
}

func (e *Env) syncOptions(change settings.Change) syncer.Options {
	return syncer.Options{Change: change, Lease: storage.Lease{Wait: defaultWait}, CacheDir: e.cacheDir(), SelfTest: doctor.ProveTransforms}
}

// settle lets a typed --watch beat a configured schedule, and refuses flags that have no effect.
func (o *syncOptions) settle(typed typedFlags) error {
	if o.watch && typed.has("watch") && !typed.has("schedule") {
		o.repeat.schedule = ""
	}
	scheduled := o.repeat.schedule != ""
	return typed.refuse(
		noEffect(o.watch && scheduled, "with --schedule", "watch"),
		noEffect(scheduled, "with --schedule", "min-gap"),
		noEffect(!o.watch, "without --watch", "min-gap"),
	)
}

func runSync(ctx context.Context, env *Env, opts syncOptions) error {
	paceForBatch()
	if err := opts.settle(env.typed); err != nil {
		return err
	}
	change, err := opts.settings.change()
	if err != nil {
		return err
	}
	next, err := opts.repeat.next()
	if err != nil {
		return err
	}
	options := env.syncOptions(change)
	options.Full = opts.full
	options.Force = opts.force
	options.Lease.Wait = opts.wait
	repeats := opts.watch || next != nil
	// Cron mails whatever is printed.
	quiet := !repeats && !env.verbose && !isTerminal(env.Stderr)
	open := env.writer
	if quiet {
		ctx = zerolog.Ctx(ctx).Level(zerolog.WarnLevel).WithContext(ctx)
		open = env.upgraded
	}
	s, err := open(ctx)
	if err != nil {
		return err
	}
	if repeats {
		return env.repeatSync(ctx, s, options, opts.repeat.gap, next)
	}
	result, err := syncer.Run(ctx, s, options)
	if err != nil {
		return err
	}
	return env.print(syncOutput{Cluster: s.Cluster(), SyncRun: result}, func() {
		if !quiet {
			env.printSync(result)
		}
	})
}

type syncOutput struct {
	Cluster string `json:"cluster"`
	storage.SyncRun
}

func (e *Env) repeatSync(ctx context.Context, s *storage.Shop, options syncer.Options, gap time.Duration, next func(time.Time) time.Time) error {
	if next == nil {
		options.PolicyGap = gap
	}
	first := true
	return syncer.Repeat(ctx, s, options, next, func(result storage.SyncRun) {
		if first || next != nil || !result.Idle() {
			_ = e.print(result, func() { e.printSync(result) })
		}
		first = false
	})
}

func (e *Env) printSync(result storage.SyncRun) {
	e.linef("Synced in %.1f s with the %s engine: %d lists, %d changed; %d found a product, %d products patched.",
		result.Seconds, result.Engine, result.Lists, result.Changed, result.Matched, result.Patched)
}
