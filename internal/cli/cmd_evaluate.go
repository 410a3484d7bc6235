package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"recs/internal/lists/evaluate"
	"recs/internal/lists/offline"
	"recs/internal/lists/recall"
	"recs/internal/lists/settings"
)

type evaluateOptions struct {
	source sourceFlags
	tune   bool
}

func newEvaluateCommand(env *Env) *cobra.Command {
	var opts evaluateOptions
	cmd := &cobra.Command{
		Use:   "evaluate",
		Short: "Measure how good the lists are on your own later orders",
		Long: `Make lists of ten from the earliest nine tenths of the orders, and measure how many of the
later baskets' products they hold: for a product, a cart and a customer's next order.
It also takes the ranking settings of "recs sync".`,
		Example: `  recs evaluate
  recs evaluate --file orders.csv --tune`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return runEvaluate(cmd.Context(), env, opts)
		},
	}
	flags := cmd.Flags()
	flags.BoolVar(&opts.tune, "tune", false,
		"search for the best settings, without looking at the last tenth, and print them")
	opts.source.add(flags)
	return cmd
}

// evaluateOutput is an evaluation, and which of its rows is the ranking that the settings choose.
type evaluateOutput struct {
	evaluate.Report
	Ranking string `json:"ranking"`
}

func runEvaluate(ctx context.Context, env *Env, opts evaluateOptions) error {
	paceForBatch()
	if err := opts.source.refuseForSource(env.typed); err != nil {
		return err
	}
	if opts.source.fromFiles() {
		return evaluateFromFiles(ctx, env, opts)
	}

	stored, err := opts.source.openCluster(ctx, env)
	if err != nil {
		return err
	}
	load, err := offline.FromCluster(ctx, stored.Shop.OrderLines, stored.Catalog)
	if err != nil {
		return err
	}
	return showEvaluation(ctx, env.out, load, stored.Settings, opts.tune)
}

func evaluateFromFiles(ctx context.Context, env *Env, opts evaluateOptions) error {
	shop, err := openFileShop(env, &opts.source)
	if err != nil {
		return err
	}
	defer shop.close()
	if err := showEvaluation(ctx, env.out, shop.load, shop.settings, opts.tune); err != nil {
		return err
	}
	return shop.outcome()
}

func showEvaluation(ctx context.Context, out *printer, load offline.Loader, chosen settings.Settings, tune bool) error {
	result, err := evaluate.Run(ctx, load, chosen, tune)
	if err != nil {
		return err
	}
	output := evaluateOutput{Report: result, Ranking: chosen.Ranking}
	return out.result(output, func() { printEvaluation(out, output) })
}

func printEvaluation(out *printer, result evaluateOutput) {
	out.linef("Learnt from %d orders, tested on %d later ones.\n", result.TrainOrders, result.TestOrders)
	scores := newTable("lists", "recall@10 (95%)", "gain on plain counts", "hit rate", "coverage", "popularity")
	for _, row := range result.Rows {
		scores.addRow(append(result.cellsOf(row.Score),
			fmt.Sprintf("%.3f", row.HitRate),
			fmt.Sprintf("%.1f%%", 100*row.Coverage),
			fmt.Sprintf("%.2f%%", 100*row.Popularity),
		)...)
	}
	out.table(scores)
	result.printTask(out, "Half of an order as the cart", result.Carts)
	result.printTask(out, "The same, with the customer", result.KnownCarts)
	result.printTask(out, "A customer's next order", result.NextOrders)

	out.linef("\n%s", result.Advice)
	if gain := result.AutoGain; gain != nil && max(gain.Products.Low, gain.Carts.Low) > 0 {
		out.linef("`recs sync --ranking auto` would gain %s for products, and %s for carts.",
			spellGain(gain.Products), spellGain(gain.Carts))
	}
	if result.Config != "" {
		out.linef("\nFor recs.yaml:\n\n%s", result.Config)
	}
}

func (o evaluateOutput) printTask(out *printer, title string, task evaluate.Task) {
	if task.Orders == 0 {
		return
	}
	out.linef("\n%s (orders tested: %d):\n", title, task.Orders)
	scores := newTable("lists", "recall@10 (95%)", "gain on plain counts")
	for _, score := range task.Rows {
		scores.addRow(o.cellsOf(score)...)
	}
	out.table(scores)
}

func (o evaluateOutput) cellsOf(score evaluate.Score) []any {
	name := score.Name
	if name == o.Ranking {
		name += " (--ranking)"
	}
	return []any{
		name,
		fmt.Sprintf("%.4f (%.3f to %.3f)", score.Recall, score.RecallLow, score.RecallHigh),
		spellGain(recall.Estimate{Mean: score.Gain, Low: score.GainLow, High: score.GainHigh}),
	}
}

func spellGain(gain recall.Estimate) string {
	return fmt.Sprintf("%+.4f (%+.3f to %+.3f)", gain.Mean, gain.Low, gain.High)
}
