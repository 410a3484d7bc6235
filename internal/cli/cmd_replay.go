package cli

import (
	"context"

	"github.com/spf13/cobra"

	"recs/internal/analytics/report"
	"recs/internal/events/archive"
	"recs/internal/events/delivery"
	"recs/internal/events/placement"
	"recs/internal/events/remote"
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
	cmd := &cobra.Command{
		Use:   "replay [ARCHIVE...]",
		Short: "Index the archive again, through today's normaliser",
		Long: `Index again the events that one or more archives received in a span of time, so that
they gain new fields or refill a cluster. Events that were deleted or have expired stay out.`,
		Example: `  recs replay --since 2026-03-01 --until 2026-03-02 --timezone Europe/Athens
  recs replay /backup/web-1 /backup/web-2
  recs replay hdfs://namenode:8020/searchevents`,
		Args: cobra.ArbitraryArgs,
		RunE: func(cmd *cobra.Command, archives []string) error {
			return runReplay(cmd.Context(), env, opts, archives)
		},
	}
	flags := cmd.Flags()
	addPeriodFlags(flags, &opts.scope)
	addDataDirFlag(flags, &opts.dataDir)
	flags.BoolVar(&opts.restoreDeleted, "restore-deleted", false,
		"also bring back the events that were deleted or have expired, but no forgotten customer's")
	// A span that stands for the reports must not leave a cluster half refilled.
	markOnceOnly(flags, "restore-deleted", "since", "until")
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

	stored int
}

func runReplay(ctx context.Context, env *Env, opts replayOptions, archives []string) error {
	if err := env.typed.refuse(noEffect(len(archives) > 0, "when archives are named", "data-dir")); err != nil {
		return err
	}
	span, err := parsePeriod(opts.scope)
	if err != nil {
		return err
	}
	shop, err := env.openToWrite(ctx)
	if err != nil {
		return err
	}
	if len(archives) == 0 {
		archives, err = archivesOf(env.dataDir(ctx, shop, opts.dataDir))
		if err != nil {
			return err
		}
	}
	survey := func(place string) (archive.Contents, error) { return remote.Survey(ctx, place, env.Getenv) }
	source, err := delivery.NewReplay(archives, survey, span)
	if err != nil {
		return err
	}
	for _, unreadable := range source.Unreadable {
		env.out.notef("Left out: %v", unreadable)
	}
	options := delivery.Options{Events: env.sections.events, RestoreDeleted: opts.restoreDeleted, Renew: true}
	counts, err := deliverReplay(ctx, shop, source, options)
	if err != nil {
		return err
	}

	output := replayOutput{
		Files:      source.Files(),
		Read:       counts.Read,
		Rejected:   counts.Rejected + counts.Blocked,
		NotIndexed: counts.NotIndexed,
		Deleted:    counts.Deleted,
		stored:     counts.Stored,
	}
	if err := env.out.result(output, func() { printReplay(env.out, output) }); err != nil {
		return err
	}
	if output.Rejected > 0 {
		env.out.notef("The first that was rejected: %v", source.FirstRefusal)
	}
	if output.Rejected > 0 || len(source.Unreadable) > 0 {
		return exitError(exitRejected)
	}
	return nil
}

// deliverReplay installs what is missing, since a replay may refill an empty cluster, and indexes the events.
func deliverReplay(
	ctx context.Context, shop *storage.Shop, source delivery.Source, options delivery.Options,
) (delivery.Counts, error) {
	if _, err := install.Ensure(ctx, shop, storage.Layout{}); err != nil {
		return delivery.Counts{}, err
	}
	return delivery.Once(ctx, shop, "replay", placement.NewCatalog(shop), options, source)
}

func printReplay(out *printer, output replayOutput) {
	out.linef("Replayed %d events from %d files; %d were rejected, and stay in the archive.",
		output.stored, output.Files, output.Rejected)
	printNotIndexed(out, output.NotIndexed)
	if output.Deleted > 0 {
		out.linef("%d had been deleted or had expired, and stay out; --restore-deleted brings them back.",
			output.Deleted)
	}
}
