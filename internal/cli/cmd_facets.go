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
	facet.Request
	format string
}

func newFacetsCommand(env *Env) *cobra.Command {
	var opts facetsOptions
	cmd := command(&cobra.Command{
		Use:   "facets FIELD...",
		Short: "Show the commonest values of fields, sampled when that pays",
		Long: `Show the commonest values of fields of events, or of any index. With many matches the
counts are estimates from a sample, marked with ~ and given a 95% interval.
Write a/b for the values of b within each value of a.`,
		Example: "  recs facets category shop query --since 30d\n  recs facets category/product --where type=view --exact\n  recs facets city --index donations --query 'amount:>100' --sum amount",
		Args:    needs("a field", 0),
	}, func(ctx context.Context, fields []string) error {
		opts.Fields = fields
		return runFacets(ctx, env, opts)
	})
	flags := cmd.Flags()
	flags.BoolVar(&opts.Exact, "exact", false, "count every document")
	flags.IntVar(&opts.Sample, "sample", 0, "sample about this many documents (default 20000, above 200000 matches)")
	flags.IntVar(&opts.Limit, "limit", facet.DefaultLimit, "the number of values of each field")
	flags.StringVar(&opts.Index, "index", "", "any index or pattern (default recs's events)")
	flags.StringVar(&opts.Query, "query", "", "only documents that match this, in Lucene's syntax")
	addScopeFlags(flags, &opts.Scope)
	flags.StringSliceVar(&opts.Sums, "sum", nil, "also add up these `fields`, exactly")
	flags.StringSliceVar(&opts.Averages, "avg", nil, "also average these `fields`, exactly")
	flags.StringSliceVar(&opts.Distinct, "distinct", nil, "also count the values of these `fields`, exactly")
	flags.StringVar(&opts.format, "format", "table", "table, csv or json")
	markChoices(flags, "format", "table", "csv", "json")
	markLargestLimit(flags, cluster.MaxTop)
	return cmd
}

// settle lets the typed one of --exact and --sample beat a configured other, and refuses flags that have no effect.
func (o *facetsOptions) settle(env *Env) error {
	if err := env.checkFormat(o.format); err != nil {
		return err
	}
	if env.typed.has("sample") && !env.typed.has("exact") {
		o.Exact = false
	}
	if o.Exact {
		o.Sample = 0
	}
	asCSV := o.format == "csv" && !env.json
	return env.typed.refuse(
		noEffect(o.Exact, "with --exact", "sample"),
		noEffect(asCSV, "with --format csv, which holds only the facets", "sum", "avg", "distinct"),
	)
}

func runFacets(ctx context.Context, env *Env, opts facetsOptions) error {
	if err := opts.settle(env); err != nil {
		return err
	}
	s, err := env.reader(ctx)
	if err != nil {
		return err
	}
	result, err := facet.Run(ctx, s, opts.Request)
	if err != nil {
		return err
	}
	if opts.format == "csv" && !env.json {
		_, err := env.Stdout.Write(report.CSV(result.Grid(opts.Fields)))
		return err
	}
	return env.print(result, func() { env.printFacets(opts.Fields, result) })
}

func (e *Env) printFacets(fields []string, result facet.Result) {
	if result.Sampled {
		e.linef("%d documents; the counts are estimates from a sample of %d.", result.Total, result.SampleSize)
	} else {
		e.linef("%d documents, counted exactly.", result.Total)
	}
	for _, field := range fields {
		grid := [][]string{{field, "count"}}
		if result.Sampled {
			grid[0] = append(grid[0], "95% interval")
		}
		var bars []int64
		for _, v := range facet.Flatten(result.Facets[field]) {
			cells := row(v.Name, v.Count)
			if result.Sampled {
				cells = row(v.Name, fmt.Sprint("~", v.Count), fmt.Sprint(v.Low, " to ", v.High))
			}
			grid, bars = append(grid, cells), append(bars, v.Count)
		}
		e.linef("")
		e.table(grid, bars)
	}
	for _, name := range slices.Sorted(maps.Keys(result.Sums)) {
		e.linef("Sum of %s: %.10g", name, result.Sums[name])
	}
	for _, name := range slices.Sorted(maps.Keys(result.Averages)) {
		if average := result.Averages[name]; average != nil {
			e.linef("Average of %s: %.10g", name, *average)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(result.Distinct)) {
		e.linef("Distinct values of %s: %d", name, result.Distinct[name])
	}
}
