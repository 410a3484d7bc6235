package cli

import (
	"context"
	"slices"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"recs/internal/files/input"
	"recs/internal/lists/assortment"
	"recs/internal/lists/basket"
	"recs/internal/lists/offline"
	"recs/internal/lists/rank"
	"recs/internal/lists/recommend"
	"recs/internal/lists/serving"
	"recs/internal/lists/settings"
	"recs/internal/lists/syncer"
)

// shopFlags say where a command's orders come from: files, or else the cluster.
type shopFlags struct {
	file, catalog string
	input         inputFlags
	settings      *settingsFlags
	rejected      int
}

func (f *shopFlags) add(env *Env, flags *pflag.FlagSet) {
	flags.StringVar(&f.file, "file", "", "compute from this order `file`, with no cluster")
	flags.StringVar(&f.catalog, "catalog", "", "with --file: the catalogue's `file`")
	f.input.add(flags)
	f.settings = addHiddenSettingsFlags(env, flags)
}

// refuseNoEffect checks the flags that depend on where the orders come from, then the command's own rules.
func (f *shopFlags) refuseNoEffect(typed typedFlags, own ...flagRule) error {
	fromFiles := f.file != ""
	rules := []flagRule{
		noEffect(true, "here; it is for `recs sync`", "engine", "no-patch", "fill"),
		noEffect(!fromFiles, "without --file; for the cluster, use `recs import products`", "catalog"),
		noEffect(!fromFiles, "without --file", inputFlagNames()...),
		noEffect(fromFiles, "with --file; give the catalogue as --catalog",
			"products-index", "products-id-field", "products-field"),
	}
	return typed.refuse(append(rules, own...)...)
}

// listRules name the settings that cannot shape the lists that are shown. live says that pairs are counted now.
func (f *shopFlags) listRules(live bool) []flagRule {
	const onStored = "on stored lists; give it to `recs sync`, or try it with --file"
	const unweighted = "without --ranking weighted"
	stored := f.file == "" && !live
	ranking := []string{"ranking", "half-life", "size-penalty", "trend-boost", "once-per-customer"}
	counting := []string{"min-count", "window", "exclude-dates", "exclude-customers", "include-products"}
	given := f.settings.given
	// A weight of 0 asks for none, which every ranking grants.
	wasted := func(weight float64) bool { return weight != 0 && given.Ranking != rank.ByWeight }
	return []flagRule{
		noEffect(stored, onStored, slices.Concat(ranking, counting)...),
		noEffect(live, "with --live, which gives plain counts", ranking...),
		noEffect(wasted(given.HalfLifeDays), unweighted, "half-life"),
		noEffect(wasted(given.SizePenalty), unweighted, "size-penalty"),
		noEffect(wasted(given.TrendBoost), unweighted, "trend-boost"),
	}
}

// withFiles gives work the shop that the files hold. It ends in exit code 3 if rows were passed over.
func (f *shopFlags) withFiles(env *Env, work func(offline.Loader, settings.Settings) error) error {
	options, err := f.input.options()
	if err != nil {
		return err
	}
	change, err := f.settings.change()
	if err != nil {
		return err
	}
	paths := []string{f.file}
	if f.catalog != "" {
		paths = append(paths, f.catalog)
	}
	files, _, err := input.Find(paths, env.Stdin)
	if err != nil {
		return err
	}
	defer files.Close()
	if len(files) != len(paths) {
		return usagef("--file and --catalog each take one file; import a folder, or join its files")
	}
	given := offline.Files{Orders: files[0], Options: options, Rejected: func(file string, line int, reason error) {
		const shown = 5
		f.rejected++
		if f.rejected <= shown {
			env.notef("%s line %d: %v", file, line, reason)
		}
	}}
	if f.catalog != "" {
		given.Catalog = files[1]
	}
	load, err := offline.FromFiles(given)
	if err != nil {
		return err
	}
	rules, _ := settings.Defaults().With(change)
	if err := work(load, rules); err != nil || f.rejected == 0 {
		return err
	}
	env.notef("%d bad rows were left out; `recs import --dry-run` checks a file", f.rejected)
	return exitError(exitRejected)
}

// withRecommender gives work the files' recommender, or the one that choose makes of the cluster.
func (f *shopFlags) withRecommender(ctx context.Context, env *Env, choose func(*serving.Stored) (recommend.Reader, error), work func(*recommend.Recommender) error) error {
	if f.file != "" {
		return f.withFiles(env, func(load offline.Loader, rules settings.Settings) error {
			shop, err := load(offline.EveryOrder)
			if err != nil {
				return err
			}
			if oversize := shop.Set.Oversize(); oversize > 0 {
				env.notef("%d baskets of more than %d products are left out", oversize, basket.MaxProducts)
			}
			recommender := shop.Recommender(rules, time.Now())
			env.noteFindings(recommender.Offer().Findings())
			return work(recommender)
		})
	}
	stored, err := f.openCluster(ctx, env)
	if err != nil {
		return err
	}
	source, err := choose(stored)
	if err != nil {
		return err
	}
	return work(stored.Recommender(source))
}

func (f *shopFlags) openCluster(ctx context.Context, env *Env) (*serving.Stored, error) {
	change, err := f.settings.change()
	if err != nil {
		return nil, err
	}
	s, err := env.reader(ctx)
	if err != nil {
		return nil, err
	}
	stored, err := serving.Open(ctx, s, change)
	if err != nil || !env.typed.has("products-field") {
		return stored, err
	}
	return stored, syncer.CheckFields(ctx, stored.Catalog)
}

// noteUnsynced says when stored lists cannot reflect the settings that were given.
func (e *Env) noteUnsynced(stored *serving.Stored) {
	given := stored.Kept
	given.Options = stored.Settings.Options
	if !given.Equal(stored.Kept) {
		e.notef("These lists were ranked with other settings than those given, which apply from the next `recs sync`.")
	}
}

func (e *Env) noteFindings(findings assortment.Findings) {
	for _, line := range describeFindings(findings) {
		e.notef("%s", line)
	}
}

func addListFlags(flags *pflag.FlagSet, request *recommend.Request) {
	flags.IntVar(&request.Limit, "limit", recommend.DefaultLimit, "the length of a list")
	markLargestLimit(flags, recommend.MaxLimit)
	flags.BoolVar(&request.NoFallback, "no-fallback", false, "do not fill short lists")
	flags.StringSliceVar(&request.Exclude, "exclude", nil, "`ids` of products to leave out")
	flags.StringArrayVar(&request.Filters, "filter", nil, "only products whose catalogue entry has `FIELD=VALUE`")
}

type recommendOptions struct {
	recommend.Request
	shop shopFlags
	live bool
}

func newRecommendCommand(env *Env) *cobra.Command {
	var opts recommendOptions
	cmd := command(&cobra.Command{
		Use:   "recommend PRODUCT...",
		Short: "Show the list for a product or a cart",
		Long: `Show one list for a product, or for a cart of several. Short lists are filled, and each
entry names its source. With --file it also takes the ranking settings of "recs sync".`,
		Example: "  recs recommend MUG-1 --explain\n  recs recommend MUG-1 00417 --filter category=Tea\n  recs recommend MUG-1 --file orders.csv",
		Args:    needs("a product's id", 0),
	}, func(ctx context.Context, products []string) error { return runRecommend(ctx, env, opts, products) })
	addListFlags(cmd.Flags(), &opts.Request)
	cmd.Flags().BoolVar(&opts.Explain, "explain", false, "say why each entry is there, or why there is none")
	cmd.Flags().BoolVar(&opts.live, "live", false, "count pairs in the orders index now, rather than read the stored list")
	opts.shop.add(env, cmd.Flags())
	return cmd
}

// settle lets a typed --live beat a configured file, and refuses flags that have no effect.
func (o *recommendOptions) settle(typed typedFlags) error {
	if o.live && typed.has("live") && !typed.has("file") {
		o.shop.file = ""
	}
	fromFiles := o.shop.file != ""
	rules := append(o.shop.listRules(o.live && !fromFiles), noEffect(o.live && fromFiles, "with --file", "live"))
	return o.shop.refuseNoEffect(typed, rules...)
}

func runRecommend(ctx context.Context, env *Env, opts recommendOptions, products []string) error {
	opts.Products = products
	if err := opts.settle(env.typed); err != nil {
		return err
	}
	if err := opts.Check(); err != nil {
		return err
	}
	choose := func(stored *serving.Stored) (recommend.Reader, error) {
		if opts.live {
			return stored.Live(), nil
		}
		env.noteUnsynced(stored)
		return stored, nil
	}
	return opts.shop.withRecommender(ctx, env, choose, func(recommender *recommend.Recommender) error {
		response, err := recommender.Recommend(ctx, opts.Request)
		if err != nil {
			return err
		}
		return env.print(response, func() { env.printList(response) })
	})
}

func (e *Env) printList(response recommend.Response) {
	items := response.Recommendations
	hasVariants := slices.ContainsFunc(items, func(item recommend.Item) bool { return item.Variant != "" })
	hasReasons := slices.ContainsFunc(items, func(item recommend.Item) bool { return item.Why != "" })
	withOptional := func(cells []string, variant, why string) []string {
		if hasReasons {
			cells = append(cells, why)
		}
		if hasVariants {
			cells = append(cells, variant)
		}
		return cells
	}
	grid := [][]string{withOptional([]string{"id", "name", "count", "score", "source"}, "variant", "why")}
	for _, item := range items {
		cells := row(item.ID, item.Name, item.Count, item.Score, item.Source)
		grid = append(grid, withOptional(cells, item.Variant, item.Why))
	}
	if len(grid) > 1 {
		e.table(grid, nil)
	} else if response.Why == "" {
		e.notef("The list is empty; --explain says why.")
	}
	if response.Why != "" {
		e.linef("%s", response.Why)
	}
}

type exportOptions struct {
	recommend.Request
	shop   shopFlags
	format string
}

func newExportCommand(env *Env) *cobra.Command {
	var opts exportOptions
	cmd := command(&cobra.Command{
		Use:   "export",
		Short: "Write every product's list",
		Long: `Write the list of every product in the orders or the catalogue, as "recs recommend" gives it.
With --file it also takes the ranking settings of "recs sync".`,
		Example: "  recs export > lists.ndjson\n  recs export --file orders.csv --catalog products.csv --format csv > lists.csv",
	}, func(ctx context.Context, _ []string) error { return runExport(ctx, env, opts) })
	cmd.Flags().StringVar(&opts.format, "format", "ndjson", "ndjson or csv")
	markChoices(cmd.Flags(), "format", "ndjson", "jsonl", "json", "csv")
	addListFlags(cmd.Flags(), &opts.Request)
	opts.shop.add(env, cmd.Flags())
	return cmd
}

func runExport(ctx context.Context, env *Env, opts exportOptions) error {
	paceForBatch()
	if !slices.Contains([]string{"ndjson", "json", "jsonl", "csv"}, opts.format) {
		return usagef("--format is ndjson or csv, not %q", opts.format)
	}
	if err := env.settleJSON(opts.format != "csv"); err != nil {
		return err
	}
	askedForJSON := env.json && env.typed.has("json")
	if err := opts.shop.refuseNoEffect(env.typed, opts.shop.listRules(false)...); err != nil {
		return err
	}
	if err := opts.Check(); err != nil {
		return err
	}
	choose := func(stored *serving.Stored) (recommend.Reader, error) {
		env.noteUnsynced(stored)
		return stored.All(ctx, len(opts.Filters) > 0)
	}
	return opts.shop.withRecommender(ctx, env, choose, func(recommender *recommend.Recommender) error {
		format := recommend.NDJSON()
		if opts.format == "csv" && !askedForJSON {
			format = recommend.CSV(recommender.Offer().HasVariants())
		}
		return recommender.Export(ctx, env.Stdout, opts.Request, format)
	})
}
