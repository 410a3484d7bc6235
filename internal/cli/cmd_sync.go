package cli

import (
	"context"
	"time"

	"github.com/rs/zerolog"
	"github.com/spf13/cobra"

	"recs/internal/lists/settings"
	"recs/internal/lists/syncer"
	"recs/internal/ops/doctor"
	"recs/internal/storage"
)

// defaultWait is how long a command waits for another that holds the shop.
const defaultWait = 10 * time.Minute

type syncOptions struct {
	repeat   repeatFlags
	settings settingsFlags
	watch    bool
	full     bool
	force    bool
	wait     time.Duration
}

func newSyncCommand(env *Env) *cobra.Command {
	var opts syncOptions
	cmd := &cobra.Command{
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
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return runSync(cmd.Context(), env, opts)
		},
	}
	flags := cmd.Flags()
	flags.BoolVar(&opts.watch, "watch", false, "keep syncing, whenever something changes")
	opts.repeat.add(flags)
	flags.BoolVar(&opts.full, "full", false, "regroup every order, and check the summaries of events")
	flags.BoolVar(&opts.force, "force", false,
		"execute the policy and patch products even with no change; allow removing most lists")
	durationVar(flags, &opts.wait, "wait", defaultWait, "how long to wait for another sync")
	opts.settings.add(flags)
	markOnceOnly(flags, "force", "full")
	return cmd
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

type syncOutput struct {
	Cluster string `json:"cluster"`
	storage.SyncRun
}

func runSync(ctx context.Context, env *Env, opts syncOptions) error {
	paceForBatch()
	if err := opts.settle(env.typed); err != nil {
		return err
	}
	change, err := opts.settings.change(env.sections)
	if err != nil {
		return err
	}
	when, err := opts.repeat.repetition()
	if err != nil {
		return err
	}
	options := env.syncerOptions(change)
	options.Full = opts.full
	options.Force = opts.force
	options.Lease.Wait = opts.wait

	if !opts.watch && when.schedule == nil {
		return syncOnce(ctx, env, options)
	}
	shop, err := env.openToWrite(ctx)
	if err != nil {
		return err
	}
	return syncRepeatedly(ctx, env.out, shop, options, when)
}

// syncerOptions are those of a sync that any command starts.
func (e *Env) syncerOptions(change settings.Change) syncer.Options {
	return syncer.Options{
		Change:   change,
		Lease:    storage.Lease{Wait: defaultWait},
		CacheDir: e.cacheDir(),
		SelfTest: doctor.ProveTransforms,
	}
}

func syncOnce(ctx context.Context, env *Env, options syncer.Options) error {
	// Cron mails whatever is printed.
	quiet := !env.global.verbose && !env.out.stderrIsTerminal
	open := env.openToWrite
	if quiet {
		ctx = zerolog.Ctx(ctx).Level(zerolog.WarnLevel).WithContext(ctx)
		open = env.openQuietly
	}
	shop, err := open(ctx)
	if err != nil {
		return err
	}
	run, err := syncer.Run(ctx, shop, options)
	if err != nil {
		return err
	}
	return env.out.result(syncOutput{Cluster: shop.Cluster(), SyncRun: run}, func() {
		if !quiet {
			printSync(env.out, run)
		}
	})
}

// syncRepeatedly prints every scheduled run. When watching, it prints the first and those that did something.
func syncRepeatedly(
	ctx context.Context, out *printer, shop *storage.Shop, options syncer.Options, when repetition,
) error {
	options.PolicyGap = when.minGap
	first := true
	return syncer.Repeat(ctx, shop, options, when.schedule, func(run storage.SyncRun) {
		if first || when.schedule != nil || !run.Idle() {
			// A reader that has gone away is no reason to stop syncing.
			_ = out.result(run, func() { printSync(out, run) })
		}
		first = false
	})
}

func printSync(out *printer, run storage.SyncRun) {
	out.linef("Synced in %.1f s with the %s engine: %d lists, %d changed; %d found a product, %d products patched.",
		run.Seconds, run.Engine, run.Lists, run.Changed, run.Matched, run.Patched)
}
