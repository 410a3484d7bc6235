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

// bareCompare is the value of a --compare that is given none.
const bareCompare = "previous"

type reportOptions struct {
	request report.Request
	format  string
}

func newReportCommand(env *Env) *cobra.Command {
	var opts reportOptions
	names := reportNames()
	cmd := &cobra.Command{
		Use:   "report NAME",
		Short: "Answer a question about searches, the catalogue or sales",
		Long: `Give an exact report, on all the data unless --since or --until is given.
A range with no --until ends now.
` + describeReports(),
		Example: `  recs report overview --since 7d --compare
  recs report zero-results --since 1d
  recs report searches --where 'category=Mobile Phones'
  recs report products --where shop=17 --since 2026-06-01 --until 2026-09-01 --format csv`,
		Args:      needs("one of "+strings.Join(names, ", "), 1, 2),
		ValidArgs: names,
		RunE: func(cmd *cobra.Command, arguments []string) error {
			return runReport(cmd.Context(), env, opts, arguments)
		},
	}
	flags := cmd.Flags()
	request := &opts.request
	addScopeFlags(flags, &request.Scope)
	flags.IntVar(&request.Limit, "limit", report.DefaultLimit, report.OptionLimit.Help())
	markLargestLimit(flags, cluster.MaxTop)
	flags.StringVar(&request.Compare, "compare", "", "set another `period` beside it: previous or year")
	flags.Lookup("compare").NoOptDefVal = bareCompare
	flags.StringVar(&request.Interval, "interval", "", report.OptionInterval.Help())
	flags.StringVar(&request.By, "by", "", report.OptionBy.Help())
	addTableFormatFlag(flags, &opts.format)
	return cmd
}

func reportNames() []string {
	var names []string
	for _, definition := range report.Definitions {
		names = append(names, definition.Name)
	}
	return names
}

func describeReports() string {
	var text strings.Builder
	for _, definition := range report.Definitions {
		fmt.Fprintf(&text, "\n  %-18s %s", definition.Name, definition.About)
	}
	return text.String()
}

// takeArguments takes the report's name. A flag whose value is optional leaves the year of "--compare year" as a
// second argument.
func (o *reportOptions) takeArguments(typed typedFlags, arguments []string) error {
	o.request.Name = arguments[0]
	if len(arguments) == 1 {
		return nil
	}
	if !typed.has("compare") || o.request.Compare != bareCompare {
		return usagef("report takes one name; narrow it with --where")
	}
	o.request.Compare = arguments[1]
	return nil
}

// settle refuses typed flags that the report does not take, and drops those that are only configured.
func (o *reportOptions) settle(typed typedFlags) error {
	definition, err := report.Find(o.request.Name)
	if err != nil {
		return err
	}
	for _, option := range report.Options {
		circumstance := fmt.Sprintf("on %s; it is for %s", o.request.Name, strings.Join(option.TakenBy(), ", "))
		if err := typed.refuse(noEffect(!definition.Accepts(option), circumstance, string(option))); err != nil {
			return err
		}
	}
	o.request = o.request.KeepOptionsOf(definition)
	if !typed.has("by") && !definition.TakesConfigured(report.OptionBy) {
		o.request.By = ""
	}
	if !typed.has("interval") && !definition.TakesConfigured(report.OptionInterval) {
		o.request.Interval = ""
	}
	if o.request.Since == "" && !typed.has("compare") {
		o.request.Compare = ""
	}
	return nil
}

func runReport(ctx context.Context, env *Env, opts reportOptions, arguments []string) error {
	if err := opts.takeArguments(env.typed, arguments); err != nil {
		return err
	}
	if err := opts.settle(env.typed); err != nil {
		return err
	}
	asCSV, err := env.settleTableFormat(opts.format)
	if err != nil {
		return err
	}
	shop, err := env.openToRead(ctx)
	if err != nil {
		return err
	}
	result, err := report.Run(ctx, shop, opts.request)
	if err != nil {
		return err
	}

	if result.Note() != "" {
		env.out.notef("%s", result.Note())
	}
	if asCSV {
		return env.out.raw(report.CSV(result.Grid()))
	}
	return env.out.result(result.Body(), func() { printReport(env.out, result) })
}

func printReport(out *printer, result report.Result) {
	switch {
	case result.Figures != nil:
		out.table(figuresTable(result))
	case len(result.Table.Rows) == 0:
		out.notef("Nothing matches.")
	case result.Table.Name == report.HoldoutName:
		out.table(holdoutTable(result.Grid()))
	default:
		out.table(rowsTable(result))
	}
	compared := result.Compared()
	if !compared.Period.Since.IsZero() {
		out.linef("\nPeriod:   %s", describePeriod(compared.Period))
		out.linef("Previous: %s", describePeriod(compared.PreviousPeriod))
	}
}

func describePeriod(span period.Period) string {
	return span.Since.Format(time.RFC3339) + " until " + span.Until.Format(time.RFC3339)
}

// figuresTable gives rates as percentages, where CSV has fractions.
func figuresTable(result report.Result) *table {
	figures := tableOfGrid(result.Grid())
	for _, cells := range figures.rows {
		name, values := cells[0], cells[1:]
		if !strings.HasSuffix(name, "rate") {
			continue
		}
		for i, value := range values {
			values[i] = asPercentage(value)
		}
	}
	return figures
}

// asPercentage leaves alone what is no number, such as the empty cell of a rate that is not known.
func asPercentage(cell string) string {
	rate, err := strconv.ParseFloat(cell, 64)
	if err != nil {
		return cell
	}
	return fmt.Sprintf("%.1f%%", 100*rate)
}

// rowsTable puts the report's own words over the key and the count, and drops names that only repeat the keys.
func rowsTable(result report.Result) *table {
	rows := tableOfGrid(result.Grid())
	hasNames := slices.ContainsFunc(result.Table.Rows, func(row report.Row) bool { return row.Name != row.Key })
	if !hasNames {
		rows.dropColumn("name")
	}
	showRatesAsPercentages(rows)
	rows.renameColumn("count", result.Table.Counts)
	rows.renameColumn("key", result.Table.Key)
	for _, row := range result.Table.Rows {
		rows.bars = append(rows.bars, row.Count)
	}
	return rows
}

func showRatesAsPercentages(rows *table) {
	for column, heading := range rows.header {
		if !strings.HasSuffix(heading, "_rate") {
			continue
		}
		for _, cells := range rows.rows {
			cells[column] = asPercentage(cells[column])
		}
	}
}
