package cli

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"recs/internal/base/advice"
	"recs/internal/lists/assortment"
	"recs/internal/lists/recall"
	"recs/internal/ops/status"
	"recs/internal/storage"
)

// The text shows only the latest of these. JSON has them all.
const (
	shownSyncs   = 5
	shownImports = 10
)

type statusOptions struct {
	limits status.Limits
}

func newStatusCommand(env *Env) *cobra.Command {
	var opts statusOptions
	cmd := &cobra.Command{
		Use:   "status",
		Short: "Show the engine, counts, each stage's lag, and recent runs and imports",
		Long: "Show the engine, counts, each stage's lag, and recent runs and imports. " +
			"The exit code is 1 if anything is wrong.",
		Example: `  recs status
  recs status --max-lag 1h --max-age 2d --json`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return runStatus(cmd.Context(), env, opts)
		},
	}
	flags := cmd.Flags()
	durationVar(flags, &opts.limits.MaxLag, "max-lag", status.DefaultMaxLag, "the lag from which a stage is unhealthy")
	durationVar(flags, &opts.limits.MaxAge, "max-age", 0,
		"the age from which the newest order or event is unhealthy (default: any age will do)")
	return cmd
}

func runStatus(ctx context.Context, env *Env, opts statusOptions) error {
	shop, err := env.openToRead(ctx)
	if err != nil {
		return err
	}
	state, err := status.Read(ctx, shop, opts.limits, advice.AsFlag)
	if err != nil {
		return err
	}
	if err := env.out.result(state, func() { printStatus(env.out, state) }); err != nil {
		return err
	}
	if !state.Healthy {
		return exitError(exitFailed)
	}
	return nil
}

func printStatus(out *printer, state status.Status) {
	printStatusSummary(out, state)
	out.linef("")
	out.table(stagesTable(out, state.Stages))
	details := []*table{
		transformsTable(state),
		syncsTable(out, state.Runs),
		importsTable(out, state.Imports),
		collectorsTable(out, state.Collectors),
	}
	for _, detail := range details {
		if len(detail.rows) > 0 {
			out.linef("")
			out.table(detail)
		}
	}
	printUploads(out, state.Collectors)
	for _, problem := range state.Problems {
		out.linef("\nProblem: %s", problem)
	}
}

func printAuto(out *printer, auto *status.Auto) {
	switch {
	case auto == nil:
	case auto.DecidedAt.IsZero():
		out.linef("Ranking   count, until there are enough orders to try other methods on")
	default:
		out.linef("Ranking   chosen %s", out.when(auto.DecidedAt))
		out.linef("          products: %s", describeMethod(auto.Products))
		out.linef("          carts: %s", describeMethod(auto.Carts))
	}
}

func describeMethod(method status.Method) string {
	trial := method.Trial
	if trial == nil {
		return method.Name + ", for want of orders to try others on"
	}
	gain := spellGain(recall.Estimate{Mean: trial.Mean, Low: trial.Low, High: trial.High})
	if !trial.IsClear() {
		return fmt.Sprintf("%s, since the best other method gained only %s", method.Name, gain)
	}
	return fmt.Sprintf("%s, which gained %s on a recall of %.3f", method.Name, gain, trial.Plain)
}

func printStatusSummary(out *printer, state status.Status) {
	counts := state.Counts
	out.linef("Cluster   %s, prefix %s", state.Cluster, state.Prefix)

	engine := cmp.Or(state.Engine, "not chosen until the first sync")
	out.linef("Engine    %s, ranking by %s", engine, state.Settings.Ranking)
	if state.Why != "" {
		out.linef("          because %s", state.Why)
	}

	printAuto(out, state.Auto)

	out.linef("Orders    %d lines in %d orders; newest: %s",
		counts.OrderItems, counts.Orders, out.when(state.NewestOrder))
	if others := counts.OrderNumbers - counts.Orders; others > 0 {
		out.linef("          %d more order numbers hold only credit notes or cancelled lines", others)
	}
	if counts.Oversize > 0 {
		out.linef("          %d baskets are left out for their size", counts.Oversize)
	}

	out.linef("Products  %d in the orders or the catalogue", counts.Products)
	findings := assortment.Findings{
		Charges:       state.Charges,
		CaseTwins:     state.CaseTwins,
		CaseTwinCount: state.CaseTwinCount,
	}
	for _, line := range describeFindings(findings) {
		out.linef("          %s", line)
	}

	out.linef("Lists     %d, of which %d found a product's document", counts.Lists, counts.Matched)
	if len(state.Stale) > 0 {
		out.linef("          the next sync takes in changes to the %s", strings.Join(state.Stale, ", "))
	}

	out.linef("Events    %d in %d visits, with %d searches; newest: %s",
		counts.Events, counts.Visits, counts.Searches, out.when(state.NewestEvent))
}

func describeFindings(findings assortment.Findings) []string {
	var lines []string
	if len(findings.Charges) > 0 {
		charges := strings.Join(findings.Charges, ", ")
		lines = append(lines, "Charges, which are in no list (--include-products overrules one): "+charges)
	}
	if findings.CaseTwinCount > 0 {
		example := strings.Join(findings.CaseTwins[0], " and ")
		line := fmt.Sprintf("Ids that differ only in case count as different products: %s (%d such groups)",
			example, findings.CaseTwinCount)
		lines = append(lines, line)
	}
	return lines
}

func stagesTable(out *printer, stages []status.Stage) *table {
	listing := newTable("stage", "last run", "lag", "pending")
	for _, stage := range stages {
		lag := time.Duration(stage.LagSeconds) * time.Second
		listing.addRow(stage.Name, out.when(stage.LastRun), roughly(lag), stage.Pending)
	}
	return listing
}

func transformsTable(state status.Status) *table {
	listing := newTable("transform", "state", "checkpoint", "")
	for _, id := range slices.Sorted(maps.Keys(state.Transforms)) {
		transform := state.Transforms[id]
		listing.addRow(id, transform.State, transform.Checkpoint, transform.Reason)
	}
	return listing
}

func syncsTable(out *printer, runs []storage.SyncRun) *table {
	listing := newTable("sync", "seconds", "changed", "patched", "outcome")
	for _, run := range runs[:min(len(runs), shownSyncs)] {
		listing.addRow(out.when(run.StartedAt), run.Seconds, run.Changed, run.Patched, cmp.Or(run.Error, "done"))
	}
	return listing
}

func importsTable(out *printer, imports []storage.Import) *table {
	listing := newTable("import", "when", "kind", "imported", "rejected", "files")
	for _, entry := range imports[:min(len(imports), shownImports)] {
		files := strings.Join(entry.Files, ", ")
		switch {
		case entry.Deleted:
			files += " (deleted)"
		case !entry.Finished:
			files += " (unfinished)"
		}
		kinds := strings.Join(entry.Kinds, ",")
		listing.addRow(entry.ID, out.when(entry.At), kinds, entry.Imported, entry.Rejected, files)
	}
	return listing
}
