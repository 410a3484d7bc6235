package cli

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/spf13/cobra"

	"recs/internal/analytics/facet"
	"recs/internal/analytics/report"
	"recs/internal/cluster"
)

type facetsOptions struct {
	request facet.Request
	format  string
}

func newFacetsCommand(env *Env) *cobra.Command {
	var opts facetsOptions
	cmd := &cobra.Command{
		Use:   "facets FIELD...",
		Short: "Show the commonest values of fields, sampled when that pays",
		Long: `Show the commonest values of fields of events, or of any index. With many matches the
counts are estimates from a sample, marked with ~ and given a 95% interval.
Write a/b for the values of b within each value of a.`,
		Example: `  recs facets category shop query --since 30d
  recs facets category/product --where type=view --exact
  recs facets city --index donations --query 'amount:>100' --sum amount`,
		Args: needsOneOrMore("a field"),
		RunE: func(cmd *cobra.Command, fields []string) error {
			return runFacets(cmd.Context(), env, opts, fields)
		},
	}
	flags := cmd.Flags()
	request := &opts.request
	flags.BoolVar(&request.Exact, "exact", false, "count every document")
	flags.IntVar(&request.Sample, "sample", 0, "sample about this many documents (default 20000, above 200000 matches)")
	flags.IntVar(&request.Limit, "limit", facet.DefaultLimit, "the number of values of each field")
	markLargestLimit(flags, cluster.MaxTop)
	flags.StringVar(&request.Index, "index", "", "any index or pattern (default recs's events)")
	flags.StringVar(&request.Query, "query", "", "only documents that match this, in Lucene's syntax")
	addScopeFlags(flags, &request.Scope)
	flags.StringSliceVar(&request.Sums, "sum", nil, "also add up these `fields`, exactly")
	flags.StringSliceVar(&request.Averages, "avg", nil, "also average these `fields`, exactly")
	flags.StringSliceVar(&request.Distinct, "distinct", nil, "also count the values of these `fields`, exactly")
	addTableFormatFlag(flags, &opts.format)
	return cmd
}

// settle lets the typed one of --exact and --sample beat a configured other, and refuses flags that have no effect.
func (o *facetsOptions) settle(typed typedFlags, asCSV bool) error {
	if typed.has("sample") && !typed.has("exact") {
		o.request.Exact = false
	}
	if o.request.Exact {
		o.request.Sample = 0
	}
	return typed.refuse(
		noEffect(o.request.Exact, "with --exact", "sample"),
		noEffect(asCSV, "with --format csv, which holds only the facets", "sum", "avg", "distinct"),
	)
}

func runFacets(ctx context.Context, env *Env, opts facetsOptions, fields []string) error {
	asCSV, err := env.settleTableFormat(opts.format)
	if err != nil {
		return err
	}
	if err := opts.settle(env.typed, asCSV); err != nil {
		return err
	}
	shop, err := env.openToRead(ctx)
	if err != nil {
		return err
	}
	opts.request.Fields = fields
	result, err := facet.Run(ctx, shop, opts.request)
	if err != nil {
		return err
	}
	if asCSV {
		return env.out.raw(report.CSV(result.Grid(fields)))
	}
	return env.out.result(result, func() { printFacets(env.out, fields, result) })
}

func printFacets(out *printer, fields []string, result facet.Result) {
	if result.Sampled {
		out.linef("%d documents; the counts are estimates from a sample of %d.", result.Total, result.SampleSize)
	} else {
		out.linef("%d documents, counted exactly.", result.Total)
	}
	for _, field := range fields {
		out.linef("")
		out.table(facetTable(field, result))
	}
	for _, name := range slices.Sorted(maps.Keys(result.Sums)) {
		out.linef("Sum of %s: %.10g", name, result.Sums[name])
	}
	for _, name := range slices.Sorted(maps.Keys(result.Averages)) {
		if average := result.Averages[name]; average != nil {
			out.linef("Average of %s: %.10g", name, *average)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(result.Distinct)) {
		out.linef("Distinct values of %s: %d", name, result.Distinct[name])
	}
}

func facetTable(field string, result facet.Result) *table {
	counts := newTable(field, "count")
	if result.Sampled {
		counts = newTable(field, "count", "95% interval")
	}
	for _, value := range facet.Flatten(result.Facets[field]) {
		if result.Sampled {
			counts.addRow(value.Name, fmt.Sprint("~", value.Count), fmt.Sprint(value.Low, " to ", value.High))
		} else {
			counts.addRow(value.Name, value.Count)
		}
		counts.bars = append(counts.bars, value.Count)
	}
	return counts
}
