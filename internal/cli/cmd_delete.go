package cli

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"recs/internal/analytics/report"
	"recs/internal/base/period"
	"recs/internal/files/importer"
)

type deleteOptions struct {
	importer.Selection
	scope report.Scope
	yes   bool
}

func newDeleteCommand(env *Env) *cobra.Command {
	var opts deleteOptions
	cmd := command(&cobra.Command{
		Use:   "delete [orders|products|events]",
		Short: "Take out one import, or a span of dates",
		Long: `Delete the records last written by one import, or those of a span of dates, after showing
how many and asking. "recs status" lists the imports. The next sync gives the lists of what remains.`,
		Example: "  recs delete --import 270102k3x9qa\n  recs delete orders --since 2026-03-01 --until 2026-04-01 --yes",
		Args:    cobra.MaximumNArgs(1),
	}, func(ctx context.Context, arguments []string) error { return runDelete(ctx, env, opts, arguments) })
	cmd.Flags().StringVar(&opts.Import, "import", "", "the import's `id`")
	addPeriodFlags(cmd.Flags(), &opts.scope)
	cmd.Flags().BoolVarP(&opts.yes, "yes", "y", false, "do not ask")
	markOnceOnly(cmd.Flags(), "import", "since", "until", "yes")
	return cmd
}

func runDelete(ctx context.Context, env *Env, opts deleteOptions, arguments []string) (err error) {
	if opts.Kind = strings.Join(arguments, ""); !slices.Contains([]string{"", importer.Orders, importer.Products, importer.Events}, opts.Kind) {
		return usagef("delete takes orders, products or events; name an import with --import %s", opts.Kind)
	}
	if err := checkCutoffs(opts.scope); err != nil {
		return err
	}
	if opts.Period, _, err = period.Parse(opts.scope.Since, opts.scope.Until, opts.scope.Timezone, time.Now()); err != nil {
		return asUsage(err)
	}
	if opts.Import == "" && opts.Period == (period.Period{}) {
		return usagef("say what to delete with --import, or with --since and --until")
	}
	s, err := env.installedWriter(ctx)
	if err != nil {
		return err
	}
	tally, err := opts.Count(ctx, s)
	if err != nil {
		return err
	}
	describe := func() string {
		return fmt.Sprintf("%d order lines, %d products, %d events and %d names", tally.OrderLines, tally.Products, tally.Events, tally.Names)
	}
	if err := env.confirm(ctx, opts.yes || tally.Total == 0, "Delete "+describe()+"?"); err != nil {
		return err
	}
	if tally, err = opts.Delete(ctx, s); err != nil {
		return err
	}
	return env.print(tally, func() {
		env.linef("Deleted %s. Lists follow at the next `recs sync`.", describe())
		if tally.Resumed {
			env.linef("An earlier deletion had been cut short; reports no longer count its events either.")
		}
	})
}
