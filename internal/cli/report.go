package cli

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"recs/internal/cluster"
	"recs/internal/report"
)

type reportOptions struct {
	report.Request
	format string
}

func newReportCommand(env *Env) *cobra.Command {
	var opts reportOptions
	var about strings.Builder
	var names []string
	for _, definition := range report.Definitions {
		names = append(names, definition.Name)
		fmt.Fprintf(&about, "\n  %-18s %s", definition.Name, definition.About)
	}
	cmd := command(&cobra.Command{
		Use:   "report NAME",
		Short: "Answer a question about searches, the catalogue or sales",
		Long:  "Give an exact report, on all the data unless --since or --until is given.\n" + about.String(),
		Example: `  recs report overview --since 7d --compare
  recs report zero-results --since 1d
  recs report searches --where 'category=Mobile Phones'
  recs report products --where shop=17 --since 2026-06-01 --until 2026-09-01 --format csv`,
		Args:      needs("one of "+strings.Join(names, ", "), 2),
		ValidArgs: names,
	}, func(ctx context.Context, arguments []string) error { return runReport(ctx, env, opts, arguments) })
	flags := cmd.Flags()
	addScopeFlags(flags, &opts.Scope)
	flags.IntVar(&opts.Limit, "limit", report.DefaultLimit, "the number of rows")
	flags.StringVar(&opts.Compare, "compare", "", "set another `period` beside it: previous or year")
	flags.Lookup("compare").NoOptDefVal = "previous"
	flags.StringVar(&opts.Interval, "interval", "", "for trend: hour, day, week, month or year")
	flags.StringVar(&opts.By, "by", "", "for trend: add the views of the leading values of product, category or shop")
	flags.StringVar(&opts.format, "format", "table", "table, csv or json")
	markChoices(flags, "format", "table", "csv", "json")
	markLargestLimit(flags, cluster.MaxTop)
	return cmd
}

func (e *Env) checkFormat(format string) error {
	if e.json = e.json || format == "json"; !slices.Contains([]string{"table", "csv", "json"}, format) {
		return usagef("--format is table, csv or json, not %q", format)
	}
	return nil
}

func runReport(ctx context.Context, env *Env, opts reportOptions, arguments []string) error {
	// A flag whose value is optional leaves "--compare year" as an argument.
	if opts.Name = arguments[0]; len(arguments) == 2 && opts.Compare == "previous" {
		opts.Compare = arguments[1]
	} else if len(arguments) == 2 {
		return usagef("report takes one name; narrow it with --where")
	}
	if err := env.checkFormat(opts.format); err != nil {
		return err
	}
	s, err := env.reader(ctx)
	if err != nil {
		return err
	}
	result, err := report.Run(ctx, s, opts.Request)
	if err != nil {
		return err
	}
	if note := result.Note(); note != "" {
		env.notef("%s", note)
	}
	if opts.format == "csv" && !env.json {
		_, err := env.Stdout.Write(report.CSV(result.Grid()))
		return err
	}
	return env.print(result.Body(), func() { env.printReport(result) })
}

func (e *Env) printReport(result report.Result) {
	grid := result.Grid()
	if result.Figures != nil {
		for _, cells := range grid[1:] {
			for i := 1; i < len(cells) && strings.HasSuffix(cells[0], "rate"); i++ {
				if rate, err := strconv.ParseFloat(cells[i], 64); err == nil {
					cells[i] = fmt.Sprintf("%.1f%%", 100*rate)
				}
			}
		}
		e.table(grid, nil)
		return
	}
	if len(result.Table.Rows) == 0 {
		e.notef("Nothing matches.")
		return
	}
	var bars []int64
	named := false
	for _, r := range result.Table.Rows {
		bars, named = append(bars, r.Count), named || r.Name != r.Key
	}
	grid[0][0], grid[0][2] = result.Table.Key, result.Table.Counts
	for i := 0; i < len(grid) && !named; i++ {
		grid[i] = slices.Delete(grid[i], 1, 2)
	}
	e.table(grid, bars)
}

func newRecentlyViewedCommand(env *Env) *cobra.Command {
	var request report.RecentRequest
	cmd := command(&cobra.Command{
		Use:     "recently-viewed CUSTOMER",
		Short:   "Show what a customer looked at, newest first",
		Example: "  recs recently-viewed 1042\n  recs recently-viewed 1042 --until 2026-03-03 --within 30d",
		Args:    needs("one customer's id", 1),
	}, func(ctx context.Context, arguments []string) error {
		request.Customer = arguments[0]
		return runRecentlyViewed(ctx, env, request)
	})
	cmd.Flags().StringVar(&request.Until, "until", "", "the `time` to take for now")
	cmd.Flags().StringVar(&request.Window, "within", report.DefaultRecentWindow, "how far back to look, as a `length`")
	cmd.Flags().IntVar(&request.Limit, "limit", 10, "the number of products")
	markLargestLimit(cmd.Flags(), report.MaxRecentLimit)
	return cmd
}

func runRecentlyViewed(ctx context.Context, env *Env, request report.RecentRequest) error {
	s, err := env.reader(ctx)
	if err != nil {
		return err
	}
	recent, err := report.RecentlyViewed(ctx, s, request)
	if err != nil {
		return err
	}
	return env.print(recent, func() {
		grid := [][]string{{"id", "name", "viewed", ""}}
		for _, viewed := range recent.Products {
			grid = append(grid, row(viewed.ID, viewed.Name, env.when(viewed.ViewedAt), map[bool]string{true: "favourite"}[viewed.Favourite]))
		}
		if len(grid) == 1 {
			env.notef("This customer viewed nothing within %s; --within and --until move that span.", request.Window)
			return
		}
		env.table(grid, nil)
	})
}
