package cli

import (
	"context"
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"recs/internal/basket"
	"recs/internal/input"
	"recs/internal/offline"
	"recs/internal/rank"
	"recs/internal/recommend"
	"recs/internal/settings"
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
		noEffect(true, "here; it is for `recs sync`", "engine", "no-patch"),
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
	counting := []string{"min-count", "window", "exclude-dates", "exclude-customers"}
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
	const shown = 5
	load, err := offline.FromFiles(files[0], append(files, nil)[1], options, func(file string, line int, reason error) {
		if f.rejected++; f.rejected <= shown {
			env.notef("%s line %d: %v", file, line, reason)
		}
	})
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
func (f *shopFlags) withRecommender(ctx context.Context, env *Env, choose func(recommend.Stored) (recommend.Source, error), work func(*recommend.Recommender) error) error {
	if f.file != "" {
		return f.withFiles(env, func(load offline.Loader, rules settings.Settings) error {
			shop, err := load(nil)
			if err != nil {
				return err
			}
			if oversize := shop.Set.Oversize(); oversize > 0 {
				env.notef("%d baskets of more than %d products are left out", oversize, basket.MaxProducts)
			}
			return work(shop.Recommender(rules, time.Now()))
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

func (f *shopFlags) openCluster(ctx context.Context, env *Env) (recommend.Stored, error) {
	change, err := f.settings.change()
	if err != nil {
		return recommend.Stored{}, err
	}
	s, err := env.reader(ctx)
	if err != nil {
		return recommend.Stored{}, err
	}
	return recommend.Open(ctx, s, change)
}

// noteUnsynced says when stored lists cannot reflect the settings that were given.
func (e *Env) noteUnsynced(ctx context.Context, stored recommend.Stored) error {
	kept, err := settings.Load(ctx, stored.Store, nil)
	given := kept
	if given.Options = stored.Settings.Options; err == nil && !kept.Equal(given) {
		e.notef("These lists were ranked with other settings than those given, which apply from the next `recs sync`.")
	}
	return err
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
	choose := func(stored recommend.Stored) (recommend.Source, error) {
		if opts.live {
			return recommend.Live{Stored: stored}, nil
		}
		return stored, env.noteUnsynced(ctx, stored)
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
	grid := [][]string{{"id", "name", "count", "score", "source"}}
	for _, item := range response.Recommendations {
		cells := row(item.ID, item.Name, item.Count, item.Score, item.Source)
		if item.Why != "" {
			grid[0], cells = append(grid[0][:5], "why"), append(cells, item.Why)
		}
		grid = append(grid, cells)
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
	format, header := recommend.NDJSON, ""
	askedForJSON := env.json && env.typed.has("json")
	if opts.format == "csv" && !askedForJSON {
		format, header = recommend.CSV, recommend.CSVHeader
	}
	if err := opts.shop.refuseNoEffect(env.typed, opts.shop.listRules(false)...); err != nil {
		return err
	}
	if err := opts.Check(); err != nil {
		return err
	}
	choose := func(stored recommend.Stored) (recommend.Source, error) {
		if err := env.noteUnsynced(ctx, stored); err != nil {
			return nil, err
		}
		return stored.All(ctx, len(opts.Filters) > 0)
	}
	return opts.shop.withRecommender(ctx, env, choose, func(recommender *recommend.Recommender) error {
		if _, err := io.WriteString(env.Stdout, header); err != nil {
			return fmt.Errorf("write the export: %w", err)
		}
		return recommender.Export(ctx, env.Stdout, opts.Request, format)
	})
}
