package cli

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"recs/internal/lists/offline"
	"recs/internal/lists/recommend"
)

type recommendOptions struct {
	request recommend.Request
	source  sourceFlags
	live    bool
}

func newRecommendCommand(env *Env) *cobra.Command {
	var opts recommendOptions
	cmd := &cobra.Command{
		Use:   "recommend [PRODUCT...]",
		Short: "Show the list for a product or a cart",
		Long: `Show one list for a product, or for a cart of several. Short lists are filled, and each
entry names its source. With --file it also takes the ranking settings of "recs sync".`,
		Example: `  recs recommend MUG-1 --explain
  recs recommend MUG-1 00417 --filter category=Tea
  recs recommend --list trending --filter 'price<20' --fields price,image
  recs recommend MUG-1 --file orders.csv`,
		Args: cobra.ArbitraryArgs,
		RunE: func(cmd *cobra.Command, products []string) error {
			return runRecommend(cmd.Context(), env, opts, products)
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&opts.request.List, "list", "", "another `list`: "+strings.Join(recommend.NamedLists(), ", "))
	flags.StringVar(&opts.request.Query, "query", "", "what people who searched for this `text` went on to view or buy")
	flags.StringVar(&opts.request.Customer, "customer", "", "the list for the customer of this `id`")
	flags.BoolVar(&opts.request.ExcludeBought, "exclude-bought", false, "leave out all that the customer has bought")
	flags.StringVar(&opts.request.Unknown, "unknown", "", "the `list` for an unknown product: best-sellers")
	addListFlags(flags, &opts.request)
	flags.BoolVar(&opts.request.Explain, "explain", false, "say why each entry is there, or why there is none")
	flags.BoolVar(&opts.live, "live", false, "count pairs in the orders index now, rather than read the stored list")
	opts.source.add(flags)
	return cmd
}

// settle lets a typed --live beat a configured file, and refuses flags that have no effect.
func (o *recommendOptions) settle(typed typedFlags) error {
	if o.live && typed.has("live") && !typed.has("file") {
		o.source.file = ""
	}
	fromFiles := o.source.fromFiles()
	if err := o.source.refuseForLists(typed, o.live && !fromFiles); err != nil {
		return err
	}
	return typed.refuse(noEffect(o.live && fromFiles, "with --file", "live"))
}

func runRecommend(ctx context.Context, env *Env, opts recommendOptions, products []string) error {
	if err := opts.settle(env.typed); err != nil {
		return err
	}
	opts.request.Products = products
	if opts.request.NamesNothing() {
		return usagef("recommend needs a product's id, or else --customer, --list or --query")
	}
	if err := opts.request.Check(); err != nil {
		return err
	}
	if opts.source.fromFiles() {
		return recommendFromFiles(ctx, env, opts)
	}

	stored, err := opts.source.openCluster(ctx, env)
	if err != nil {
		return err
	}
	if opts.live {
		return showList(ctx, env.out, stored.Live(), opts.request)
	}
	noteUnsynced(env.out, stored)
	return showList(ctx, env.out, stored.Recommender(stored), opts.request)
}

func recommendFromFiles(ctx context.Context, env *Env, opts recommendOptions) error {
	shop, err := openFileShop(env, &opts.source)
	if err != nil {
		return err
	}
	defer shop.close()
	need := offline.AnyList
	if len(opts.request.Products) < 2 && opts.request.Customer == "" {
		need = offline.OnlyProducts
	}
	recommender, err := shop.recommender(need)
	if err != nil {
		return err
	}
	if err := showList(ctx, env.out, recommender, opts.request); err != nil {
		return err
	}
	return shop.outcome()
}

func showList(ctx context.Context, out *printer, recommender *recommend.Recommender, request recommend.Request) error {
	response, err := recommender.Recommend(ctx, request)
	if err != nil {
		return err
	}
	return out.result(response, func() { printList(out, response, request.FieldNames()...) })
}

func printList(out *printer, response recommend.Response, fields ...string) {
	list := newTable("id", "name", "count", "score", "source", "why", "variant")
	list.header = append(list.header, recommend.Headings(list.header, fields)...)
	for _, item := range response.Recommendations {
		cells := []any{item.ID, item.Name, item.Count, item.Score, item.Source, item.Why, item.Variant}
		for _, field := range fields {
			cells = append(cells, item.Fields.Text(field))
		}
		list.addRow(cells...)
	}
	list.dropIfEmpty("why")
	list.dropIfEmpty("variant")

	if len(list.rows) > 0 {
		out.table(list)
	} else if response.Why == "" {
		out.notef("The list is empty; --explain says why.")
	}
	if response.Why != "" {
		out.linef("%s", response.Why)
	}
}
