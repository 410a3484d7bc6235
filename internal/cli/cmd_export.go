package cli

import (
	"context"
	"slices"

	"github.com/spf13/cobra"

	"recs/internal/lists/offline"
	"recs/internal/lists/recommend"
)

// exportFormats are the values of --format. All but csv mean JSON Lines.
var exportFormats = []string{"ndjson", "jsonl", "json", "csv"}

type exportOptions struct {
	request recommend.Request
	source  sourceFlags
	format  string
}

func newExportCommand(env *Env) *cobra.Command {
	var opts exportOptions
	cmd := &cobra.Command{
		Use:   "export",
		Short: "Write every product's list",
		Long: `Write the list of every product in the orders or the catalogue, as "recs recommend" gives it.
With --file it also takes the ranking settings of "recs sync".`,
		Example: `  recs export > lists.ndjson
  recs export --file orders.csv --catalog products.csv --format csv > lists.csv`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return runExport(cmd.Context(), env, opts)
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&opts.format, "format", "ndjson", "ndjson or csv")
	markChoices(flags, "format", exportFormats...)
	addListFlags(flags, &opts.request)
	opts.source.add(flags)
	return cmd
}

// settle lets a typed --json beat a configured format, and refuses flags that have no effect.
func (o *exportOptions) settle(env *Env) error {
	if !slices.Contains(exportFormats, o.format) {
		return usagef("--format is ndjson or csv, not %q", o.format)
	}
	if err := env.settleJSON(o.format != "csv"); err != nil {
		return err
	}
	if env.out.json && env.typed.has("json") {
		o.format = "ndjson"
	}
	return o.source.refuseForLists(env.typed, false)
}

func runExport(ctx context.Context, env *Env, opts exportOptions) error {
	paceForBatch()
	if err := opts.settle(env); err != nil {
		return err
	}
	if err := opts.request.Check(); err != nil {
		return err
	}
	if opts.source.fromFiles() {
		return exportFromFiles(ctx, env, opts)
	}

	stored, err := opts.source.openCluster(ctx, env)
	if err != nil {
		return err
	}
	noteUnsynced(env.out, stored)
	all, err := stored.All(ctx, opts.request.NeedsWholeProducts())
	if err != nil {
		return err
	}
	return writeLists(ctx, env, opts, stored.Recommender(all))
}

func exportFromFiles(ctx context.Context, env *Env, opts exportOptions) error {
	shop, err := openFileShop(env, &opts.source)
	if err != nil {
		return err
	}
	defer shop.close()
	recommender, err := shop.recommender(offline.OnlyProducts)
	if err != nil {
		return err
	}
	if err := writeLists(ctx, env, opts, recommender); err != nil {
		return err
	}
	return shop.outcome()
}

func writeLists(ctx context.Context, env *Env, opts exportOptions, recommender *recommend.Recommender) error {
	format := recommend.NDJSON()
	if opts.format == "csv" {
		format = recommend.CSV(recommender.Offer().HasVariants(), opts.request.FieldNames()...)
	}
	return recommender.Export(ctx, env.Stdout, opts.request, format)
}
