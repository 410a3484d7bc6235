package cli

import (
	"context"
	"time"

	"github.com/spf13/cobra"

	"recs/internal/analytics/report"
	"recs/internal/base/period"
	"recs/internal/events/archive"
	"recs/internal/events/delivery"
	"recs/internal/events/placement"
	"recs/internal/storage"
	"recs/internal/storage/install"
)

type replayOptions struct {
	scope          report.Scope
	dataDir        string
	restoreDeleted bool
}

func newReplayCommand(env *Env) *cobra.Command {
	var opts replayOptions
	cmd := command(&cobra.Command{
		Use:   "replay [ARCHIVE...]",
		Short: "Index the archive again, through today's normaliser",
		Long: `Index again the events that one or more archives received in a span of time, so that
they gain new fields or refill a cluster. Events that were deleted or have expired stay out.`,
		Example: `  recs replay --since 2026-03-01 --until 2026-03-02 --timezone Europe/Athens
  recs replay /backup/web-1 /backup/web-2`,
		Args: cobra.ArbitraryArgs,
	}, func(ctx context.Context, archives []string) error { return runReplay(ctx, env, opts, archives) })
	addPeriodFlags(cmd.Flags(), &opts.scope)
	addDataDirFlag(cmd.Flags(), &opts.dataDir)
	cmd.Flags().BoolVar(&opts.restoreDeleted, "restore-deleted", false,
		"also bring back the events that were deleted or have expired, but no forgotten customer's")
	// A span that stands for the reports must not leave a cluster half refilled.
	markOnceOnly(cmd.Flags(), "restore-deleted", "since", "until")
	return cmd
}

// replayOutput is what a replay did.
type replayOutput struct {
	Files int `json:"files"`
	Read  int `json:"read"`
	// Rejected lines stay in the archive.
	Rejected   int `json:"rejected"`
	NotIndexed int `json:"not_indexed"`
	Deleted    int `json:"deleted"`
}

func runReplay(ctx context.Context, env *Env, opts replayOptions, archives []string) error {
	if err := env.typed.refuse(noEffect(len(archives) > 0, "when archives are named", "data-dir")); err != nil {
		return err
	}
	span, _, err := period.Parse(opts.scope.Since, opts.scope.Until, opts.scope.Timezone, time.Now())
	if err != nil {
		return asUsage(err)
	}
	s, err := env.writer(ctx)
	if err != nil {
		return err
	}
	if len(archives) == 0 {
		archives = []string{archive.Dir(env.dataDir(ctx, s, opts.dataDir))}
	}
	source, err := delivery.NewReplay(archives, span)
	if err != nil {
		return err
	}
	for _, unreadable := range source.Unreadable {
		env.notef("Left out: %v", unreadable)
	}
	options := delivery.Options{Events: env.sections.Events, RestoreDeleted: opts.restoreDeleted, Renew: true}
	counts, err := replay(ctx, s, source, options)
	if err != nil {
		return err
	}

	output := replayOutput{
		Files:      source.Files(),
		Read:       counts.Read,
		Rejected:   counts.Rejected + counts.Blocked,
		NotIndexed: counts.NotIndexed,
		Deleted:    counts.Deleted,
	}
	if err := env.print(output, func() { env.printReplay(output, counts.Stored) }); err != nil {
		return err
	}
	if output.Rejected > 0 {
		env.notef("The first that was rejected: %v", source.FirstRefusal)
	}
	if output.Rejected > 0 || len(source.Unreadable) > 0 {
		return exitError(exitRejected)
	}
	return nil
}

func replay(ctx context.Context, s *storage.Shop, from delivery.Source, options delivery.Options) (delivery.Counts, error) {
	if _, err := install.Ensure(ctx, s, storage.Layout{}); err != nil {
		return delivery.Counts{}, err
	}
	return delivery.Once(ctx, s, "replay", placement.NewCatalog(s), options, from)
}

func (e *Env) printReplay(output replayOutput, stored int) {
	e.linef("Replayed %d events from %d files; %d were rejected, and stay in the archive.",
		stored, output.Files, output.Rejected)
	e.printNotIndexed(output.NotIndexed)
	if output.Deleted > 0 {
		e.linef("%d had been deleted or had expired, and stay out; --restore-deleted brings them back.", output.Deleted)
	}
}

func (e *Env) printNotIndexed(events int) {
	if events > 0 {
		e.linef("%d events were not indexed: by the configuration, as a crawler's, or as a forgotten customer's.", events)
	}
}
