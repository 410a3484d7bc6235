package cli

import (
	"context"

	"github.com/spf13/cobra"

	"recs/internal/analytics/report"
)

type recentlyViewedOptions struct {
	request report.RecentRequest
}

func newRecentlyViewedCommand(env *Env) *cobra.Command {
	var opts recentlyViewedOptions
	cmd := &cobra.Command{
		Use:   "recently-viewed CUSTOMER",
		Short: "Show what a customer looked at, newest first",
		Example: `  recs recently-viewed 1042
  recs recently-viewed 1042 --until 2026-03-03 --within 30d`,
		Args: needsOne("one customer's id"),
		RunE: func(cmd *cobra.Command, customers []string) error {
			return runRecentlyViewed(cmd.Context(), env, opts, customers[0])
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&opts.request.Until, "until", "", "the `time` to take for now")
	flags.StringVar(&opts.request.Window, "within", report.DefaultRecentWindow, "how far back to look, as a `length`")
	flags.IntVar(&opts.request.Limit, "limit", 10, "the number of products")
	markLargestLimit(flags, report.MaxRecentLimit)
	return cmd
}

func runRecentlyViewed(ctx context.Context, env *Env, opts recentlyViewedOptions, customer string) error {
	shop, err := env.openToRead(ctx)
	if err != nil {
		return err
	}
	opts.request.Customer = customer
	recent, err := report.RecentlyViewed(ctx, shop, opts.request)
	if err != nil {
		return err
	}
	return env.out.result(recent, func() { printRecentlyViewed(env.out, recent, opts.request.Window) })
}

func printRecentlyViewed(out *printer, recent report.Recent, window string) {
	if len(recent.Products) == 0 {
		out.notef("This customer viewed nothing within %s; --within and --until move that span.", window)
		return
	}
	views := newTable("id", "name", "viewed", "")
	for _, product := range recent.Products {
		remark := ""
		if product.Favourite {
			remark = "favourite"
		}
		views.addRow(product.ID, product.Name, out.when(product.ViewedAt), remark)
	}
	out.table(views)
}
