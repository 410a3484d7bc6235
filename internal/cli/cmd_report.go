package cli

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"recs/internal/analytics/report"
	"recs/internal/base/period"
	"recs/internal/cluster"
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
		Long: `Give an exact report, on all the data unless --since or --until is given.
A range with no --until ends now.
` + about.String(),
		Example: `  recs report overview --since 7d --compare
  recs report zero-results --since 1d
  recs report searches --where 'category=Mobile Phones'
  recs report products --where shop=17 --since 2026-06-01 --until 2026-09-01 --format csv`,
		Args:      needs("one of "+strings.Join(names, ", "), 2),
		ValidArgs: names,
	}, func(ctx context.Context, arguments []string) error { return runReport(ctx, env, opts, arguments) })
	flags := cmd.Flags()
	addScopeFlags(flags, &opts.Scope)
	flags.IntVar(&opts.Limit, "limit", report.DefaultLimit, "the number of rows; not for overview or trend")
	flags.StringVar(&opts.Compare, "compare", "", "set another `period` beside it: previous or year")
	flags.Lookup("compare").NoOptDefVal = "previous"
	flags.StringVar(&opts.Interval, "interval", "", "for trend: hour, day, week, month or year")
	flags.StringVar(&opts.By, "by", "", "for trend: add the views of the leading values of product, category or shop")
	flags.StringVar(&opts.format, "format", "table", "table, csv or json")
	markChoices(flags, "format", "table", "csv", "json")
	markLargestLimit(flags, cluster.MaxTop)
	return cmd
}

// checkFormat settles whether a report or facets are printed as JSON.
func (e *Env) checkFormat(format string) error {
	if !slices.Contains([]string{"table", "csv", "json"}, format) {
		return usagef("--format is table, csv or json, not %q", format)
	}
	return e.settleJSON(format == "json")
}

// settleJSON weighs --json against --format. One that is typed beats one that is configured.
func (e *Env) settleJSON(formatIsJSON bool) error {
	formatTyped, jsonTyped := e.typed.has("format"), e.typed.has("json")
	switch {
	case formatTyped && jsonTyped:
		return e.typed.refuse(noEffect(e.json != formatIsJSON, "with --json, which says otherwise", "format"))
	case formatTyped:
		e.json = formatIsJSON
	case !jsonTyped:
		e.json = e.json || formatIsJSON
	}
	return nil
}

// settle refuses typed flags that the report does not take, and drops those that are only configured.
func (o *reportOptions) settle(typed typedFlags) error {
	definition, err := report.Find(o.Name)
	if err != nil {
		return err
	}
	var rules []flagRule
	for _, option := range report.Options {
		circumstance := fmt.Sprintf("on %s; it is for %s", o.Name, strings.Join(option.TakenBy(), ", "))
		rules = append(rules, noEffect(!definition.Accepts(option), circumstance, string(option)))
	}
	o.Request = o.KeepOptionsOf(definition)
	if o.Since == "" && !typed.has("compare") {
		o.Compare = ""
	}
	return typed.refuse(rules...)
}

func runReport(ctx context.Context, env *Env, opts reportOptions, arguments []string) error {
	opts.Name = arguments[0]
	// A flag whose value is optional leaves "--compare year" as an argument.
	if len(arguments) == 2 {
		if !env.typed.has("compare") || opts.Compare != "previous" {
			return usagef("report takes one name; narrow it with --where")
		}
		opts.Compare = arguments[1]
	}
	if err := opts.settle(env.typed); err != nil {
		return err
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
	if result.Note() != "" {
		env.notef("%s", result.Note())
	}
	if opts.format == "csv" && !env.json {
		_, err := env.Stdout.Write(report.CSV(result.Grid()))
		return err
	}
	return env.print(result.Body(), func() { env.printReport(result) })
}

func (e *Env) printReport(result report.Result) {
	if result.Figures != nil {
		e.printFigures(result.Grid())
	} else {
		e.printRows(result.Table, result.Grid())
	}
	compared := result.Compared()
	if !compared.Period.Since.IsZero() {
		e.linef("\nPeriod:   %s", spellPeriod(compared.Period))
		e.linef("Previous: %s", spellPeriod(compared.PreviousPeriod))
	}
}

func spellPeriod(p period.Period) string {
	return p.Since.Format(time.RFC3339) + " until " + p.Until.Format(time.RFC3339)
}

func (e *Env) printFigures(grid [][]string) {
	for _, cells := range grid[1:] {
		figure, values := cells[0], cells[1:]
		if !strings.HasSuffix(figure, "rate") {
			continue
		}
		for i, value := range values {
			rate, err := strconv.ParseFloat(value, 64)
			if err == nil {
				values[i] = fmt.Sprintf("%.1f%%", 100*rate)
			}
		}
	}
	e.table(grid, nil)
}

func (e *Env) printRows(table *report.Table, grid [][]string) {
	const keyColumn, nameColumn, countColumn = 0, 1, 2
	if len(table.Rows) == 0 {
		e.notef("Nothing matches.")
		return
	}
	var bars []int64
	for _, r := range table.Rows {
		bars = append(bars, r.Count)
	}
	header := grid[0]
	header[keyColumn] = table.Key
	header[countColumn] = table.Counts
	named := slices.ContainsFunc(table.Rows, func(r report.Row) bool { return r.Name != r.Key })
	if !named {
		for i := range grid {
			grid[i] = slices.Delete(grid[i], nameColumn, nameColumn+1)
		}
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
