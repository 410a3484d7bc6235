package cli

import (
	"context"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/spf13/cobra"

	"recs/internal/privacy"
)

type customerOptions struct {
	where customerFlags
}

func newCustomerCommand(env *Env) *cobra.Command {
	var opts customerOptions
	cmd := &cobra.Command{
		Use:   "customer CUSTOMER",
		Short: "Print all that recs holds on one customer",
		Long: `Print a customer's order lines, their events, and their lines in the archives that can be read
from here, given their id or e-mail address.`,
		Example: `  recs customer 1042
  recs customer ada@example.org --json > ada.json`,
		Args: needsOne("one customer's id"),
		RunE: func(cmd *cobra.Command, customers []string) error {
			return runCustomer(cmd.Context(), env, opts, customers[0])
		},
	}
	opts.where.add(cmd.Flags())
	return cmd
}

func runCustomer(ctx context.Context, env *Env, opts customerOptions, customer string) error {
	shop, err := env.openInstalledToRead(ctx)
	if err != nil {
		return err
	}
	request, err := opts.where.request(ctx, env, shop, customer)
	if err != nil {
		return err
	}
	holdings, err := privacy.Find(ctx, shop, request)
	if err != nil {
		return err
	}
	noteUnreached(env.out, holdings.Unreached)
	return env.out.result(holdings, func() { printHoldings(env.out, holdings) })
}

func printHoldings(out *printer, holdings privacy.Holdings) {
	out.linef("Customer %s", holdings.Customer)
	if holdings.StoredAs != holdings.Customer {
		out.linef("Stored as %s", holdings.StoredAs)
	}
	if holdings.Forgotten {
		out.linef("Was forgotten, and has a hashed tombstone.")
	}
	if holdings.Excluded {
		out.linef("Is named in the setting exclude-customers.")
	}
	printRecords(out, "Order lines", holdings.OrderLines)
	printRecords(out, "Events", holdings.Events)
	printRecords(out, "Archived events", holdings.Archived)
}

func printRecords(out *printer, title string, records []jsontext.Value) {
	out.linef("\n%s: %d", title, len(records))
	for _, record := range records {
		out.linef("%s", record)
	}
}
