package cli

import (
	"context"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"recs/internal/analytics/report"
	"recs/internal/base/period"
	"recs/internal/files/importer"
)

type deleteOptions struct {
	importID string
	scope    report.Scope
	yes      bool
}

func newDeleteCommand(env *Env) *cobra.Command {
	var opts deleteOptions
	cmd := &cobra.Command{
		Use:   "delete [orders|products|events]",
		Short: "Take out one import, or a span of dates",
		Long: `Delete the records last written by one import, or those of a span of dates, after showing
how many and asking. "recs status" lists the imports. The next sync gives the lists of what remains.`,
		Example: `  recs delete --import 270102k3x9qa
  recs delete orders --since 2026-03-01 --until 2026-04-01 --yes`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, arguments []string) error {
			return runDelete(cmd.Context(), env, opts, arguments)
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&opts.importID, "import", "", "the import's `id`")
	addPeriodFlags(flags, &opts.scope)
	flags.BoolVarP(&opts.yes, "yes", "y", false, "do not ask")
	markOnceOnly(flags, "import", "since", "until", "yes")
	return cmd
}

// selection checks the command line, and gives the records that it names.
func (o *deleteOptions) selection(arguments []string) (importer.Selection, error) {
	kind := ""
	if len(arguments) > 0 {
		kind = arguments[0]
	}
	if !slices.Contains([]string{"", importer.Orders, importer.Products, importer.Events}, kind) {
		return importer.Selection{},
			usagef("delete takes orders, products or events; name an import with --import %s", kind)
	}
	if err := period.CheckCutoff(o.scope.Since); err != nil {
		return importer.Selection{}, usagef("--since: %w", err)
	}
	if err := period.CheckCutoff(o.scope.Until); err != nil {
		return importer.Selection{}, usagef("--until: %w", err)
	}
	span, err := parsePeriod(o.scope)
	if err != nil {
		return importer.Selection{}, err
	}
	if o.importID == "" && span == (period.Period{}) {
		return importer.Selection{}, usagef("say what to delete with --import, or with --since and --until")
	}
	return importer.Selection{Import: o.importID, Period: span, Kind: kind}, nil
}

func runDelete(ctx context.Context, env *Env, opts deleteOptions, arguments []string) error {
	selection, err := opts.selection(arguments)
	if err != nil {
		return err
	}
	shop, err := env.openInstalledToWrite(ctx)
	if err != nil {
		return err
	}
	found, err := selection.Count(ctx, shop)
	if err != nil {
		return err
	}
	if !opts.yes && found.Total > 0 {
		if err := env.confirmDeletion(ctx, "Delete "+describeTally(found)+"?"); err != nil {
			return err
		}
	}
	deleted, err := selection.Delete(ctx, shop)
	if err != nil {
		return err
	}
	return env.out.result(deleted, func() { printDeleted(env.out, deleted) })
}

func printDeleted(out *printer, deleted importer.Tally) {
	out.linef("Deleted %s. Lists follow at the next `recs sync`.", describeTally(deleted))
	if deleted.Resumed {
		out.linef("An earlier deletion had been cut short; reports no longer count its events either.")
	}
}

func describeTally(tally importer.Tally) string {
	return fmt.Sprintf("%d order lines, %d products, %d events and %d names",
		tally.OrderLines, tally.Products, tally.Events, tally.Names)
}
