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

	"recs/internal/lists/assortment"
	"recs/internal/ops/doctor"
	"recs/internal/ops/status"
)

func newStatusCommand(env *Env) *cobra.Command {
	var limits status.Limits
	cmd := command(&cobra.Command{
		Use:     "status",
		Short:   "Show the engine, counts, each stage's lag, and recent runs and imports",
		Long:    "Show the engine, counts, each stage's lag, and recent runs and imports. The exit code is 1 if anything is wrong.",
		Example: "  recs status\n  recs status --max-lag 1h --max-age 2d --json",
	}, func(ctx context.Context, _ []string) error { return runStatus(ctx, env, limits) })
	durationVar(cmd.Flags(), &limits.MaxLag, "max-lag", status.DefaultMaxLag, "the lag from which a stage is unhealthy")
	durationVar(cmd.Flags(), &limits.MaxAge, "max-age", 0,
		"the age from which the newest order or event is unhealthy (default: any age will do)")
	return cmd
}

func runStatus(ctx context.Context, env *Env, limits status.Limits) error {
	s, err := env.reader(ctx)
	if err != nil {
		return err
	}
	state, err := status.Read(ctx, s, limits)
	if err != nil {
		return err
	}
	if err := env.print(state, func() { env.printStatus(state) }); err != nil || state.Healthy {
		return err
	}
	return exitError(exitFailed)
}

func (e *Env) printStatus(state status.Status) {
	const shown = 5
	c := state.Counts
	e.linef("Cluster   %s, prefix %s", state.Cluster, state.Prefix)
	e.linef("Engine    %s, ranking by %s", cmp.Or(state.Engine, "not chosen until the first sync"), state.Settings.Ranking)
	if state.Why != "" {
		e.linef("          because %s", state.Why)
	}
	e.linef("Orders    %d lines in %d orders; newest: %s", c.OrderItems, c.Orders, e.when(state.NewestOrder))
	if others := c.OrderNumbers - c.Orders; others > 0 {
		e.linef("          %d more order numbers hold only credit notes or cancelled lines", others)
	}
	if c.Oversize > 0 {
		e.linef("          %d baskets are left out for their size", c.Oversize)
	}
	e.linef("Products  %d in the orders or the catalogue", c.Products)
	findings := assortment.Findings{Charges: state.Charges, CaseTwins: state.CaseTwins, CaseTwinCount: state.CaseTwinCount}
	for _, line := range describeFindings(findings) {
		e.linef("          %s", line)
	}
	e.linef("Lists     %d, of which %d found a product's document", c.Lists, c.Matched)
	if len(state.Stale) > 0 {
		e.linef("          the next sync takes in changes to the %s", strings.Join(state.Stale, ", "))
	}
	e.linef("Events    %d in %d visits, with %d searches; newest: %s\n", c.Events, c.Visits, c.Searches, e.when(state.NewestEvent))
	grid := [][]string{{"stage", "last run", "lag", "pending"}}
	for _, stage := range state.Stages {
		grid = append(grid, row(stage.Name, e.when(stage.LastRun), roughly(time.Duration(stage.LagSeconds)*time.Second), stage.Pending))
	}
	e.table(grid, nil)
	section := func(grid [][]string) {
		if len(grid) > 1 {
			e.linef("")
			e.table(grid, nil)
		}
	}
	grid = [][]string{{"transform", "state", "checkpoint", ""}}
	for _, id := range slices.Sorted(maps.Keys(state.Transforms)) {
		grid = append(grid, row(id, state.Transforms[id].State, state.Transforms[id].Checkpoint, state.Transforms[id].Reason))
	}
	section(grid)
	grid = [][]string{{"sync", "seconds", "changed", "patched", "outcome"}}
	for _, run := range state.Runs[:min(len(state.Runs), shown)] {
		grid = append(grid, row(e.when(run.StartedAt), run.Seconds, run.Changed, run.Patched, cmp.Or(run.Error, "done")))
	}
	section(grid)
	grid = [][]string{{"import", "when", "kind", "imported", "rejected", "files"}}
	for _, entry := range state.Imports[:min(len(state.Imports), 2*shown)] {
		files := strings.Join(entry.Files, ", ")
		if entry.Deleted {
			files += " (deleted)"
		} else if !entry.Finished {
			files += " (unfinished)"
		}
		grid = append(grid, row(entry.ID, e.when(entry.At), strings.Join(entry.Kinds, ","), entry.Imported, entry.Rejected, files))
	}
	section(grid)
	section(e.collectorsGrid(state.Collectors))
	for _, problem := range state.Problems {
		e.linef("\nProblem: %s", problem)
	}
}

func describeFindings(findings assortment.Findings) []string {
	var lines []string
	if len(findings.Charges) > 0 {
		lines = append(lines, fmt.Sprintf("Charges, which are in no list (--include-products overrules one): %s",
			strings.Join(findings.Charges, ", ")))
	}
	if findings.CaseTwinCount > 0 {
		lines = append(lines, fmt.Sprintf("Ids that differ only in case count as different products: %s (%d such groups)",
			strings.Join(findings.CaseTwins[0], " and "), findings.CaseTwinCount))
	}
	return lines
}

func newDoctorCommand(env *Env) *cobra.Command {
	return command(&cobra.Command{
		Use:   "doctor",
		Short: "Check the cluster, and prove recs on it with a tiny shop",
		Long: `Check the version, privileges and disk, then run a tiny known shop through the whole
flow under a scratch prefix, and remove it. The exit code is 1 if a check fails.`,
		Example: "  RECS_API_KEY=... recs doctor --url https://es.example:9200",
	}, func(ctx context.Context, _ []string) error { return runDoctor(ctx, env) })
}

func runDoctor(ctx context.Context, env *Env) error {
	s, err := env.writer(ctx)
	if err != nil {
		return err
	}
	found, err := doctor.Run(ctx, s, func(check doctor.Check) {
		if !env.json {
			env.linef("%-8s %-17s %s", check.Outcome, check.Name, check.Detail)
		}
	})
	if err != nil {
		return err
	}
	if err := env.print(found, func() {}); err != nil || found.Healthy {
		return err
	}
	return exitError(exitFailed)
}
