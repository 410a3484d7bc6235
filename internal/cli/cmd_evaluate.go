package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"recs/internal/lists/evaluate"
	"recs/internal/lists/offline"
	"recs/internal/lists/settings"
)

type evaluateOptions struct {
	shop shopFlags
	tune bool
}

func newEvaluateCommand(env *Env) *cobra.Command {
	var opts evaluateOptions
	cmd := command(&cobra.Command{
		Use:   "evaluate",
		Short: "Measure how good the lists are on your own later orders",
		Long: `Make lists of ten from the earliest nine tenths of the orders, and measure how many of the
later baskets' products they hold. It also takes the ranking settings of "recs sync".`,
		Example: "  recs evaluate\n  recs evaluate --file orders.csv --tune",
	}, func(ctx context.Context, _ []string) error { return runEvaluate(ctx, env, opts) })
	cmd.Flags().BoolVar(&opts.tune, "tune", false, "search for the best settings, without looking at the last tenth, and print them")
	opts.shop.add(env, cmd.Flags())
	return cmd
}

// evaluateOutput is an evaluation, and which of its rows is the ranking that the settings choose.
type evaluateOutput struct {
	evaluate.Report
	Ranking string `json:"ranking"`
}

func runEvaluate(ctx context.Context, env *Env, opts evaluateOptions) error {
	paceForBatch()
	if err := opts.shop.refuseNoEffect(env.typed); err != nil {
		return err
	}
	work := func(load offline.Loader, rules settings.Settings) error {
		result, err := evaluate.Run(ctx, load, rules, opts.tune)
		if err != nil {
			return err
		}
		output := evaluateOutput{Report: result, Ranking: rules.Ranking}
		return env.print(output, func() { env.printEvaluation(output) })
	}
	if opts.shop.file != "" {
		return opts.shop.withFiles(env, work)
	}
	stored, err := opts.shop.openCluster(ctx, env)
	if err != nil {
		return err
	}
	load, err := offline.FromCluster(ctx, stored.Shop.OrderLines, stored.Catalog)
	if err != nil {
		return err
	}
	return work(load, stored.Settings)
}

func (e *Env) printEvaluation(result evaluateOutput) {
	grid := [][]string{{"lists", "recall@10 (95%)", "gain on plain counts", "hit rate", "coverage", "popularity"}}
	for _, r := range result.Rows {
		name := r.Name
		if name == result.Ranking {
			name += " (--ranking)"
		}
		grid = append(grid, []string{
			name,
			fmt.Sprintf("%.4f (%.3f to %.3f)", r.Recall, r.RecallLow, r.RecallHigh),
			fmt.Sprintf("%+.4f (%+.3f to %+.3f)", r.Gain, r.GainLow, r.GainHigh),
			fmt.Sprintf("%.3f", r.HitRate),
			fmt.Sprintf("%.1f%%", 100*r.Coverage),
			fmt.Sprintf("%.2f%%", 100*r.Popularity),
		})
	}
	e.linef("Learnt from %d orders, tested on %d later ones.\n", result.TrainOrders, result.TestOrders)
	e.table(grid, nil)
	e.linef("\n%s", result.Advice)
	if result.Config != "" {
		e.linef("\nFor recs.yaml:\n\n%s", result.Config)
	}
}
