package cli

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"recs/internal/base/period"
	"recs/internal/lists/rulebook"
	"recs/internal/lists/rules"
	"recs/internal/lists/serving"
)

type rulesAddOptions struct {
	draft    rulebook.Draft
	timezone string
}

func newRulesAddCommand(env *Env) *cobra.Command {
	var opts rulesAddOptions
	cmd := &cobra.Command{
		Use:   "add pin|hide|block PRODUCT",
		Short: "Add a rule",
		Example: `  recs rules add pin TEA --for MUG-1
  recs rules add pin GIFT-CARD --from 2030-12-01 --until 2030-12-25 --note "for every list"
  recs rules add hide RECALLED-7
  recs rules add block WINE --for BABY-BOTTLE`,
		Args: needs("a kind (pin, hide or block) and a product's id", 2, 2),
		RunE: func(cmd *cobra.Command, arguments []string) error {
			opts.draft.Kind = arguments[0]
			opts.draft.Product = arguments[1]
			return runRulesAdd(cmd.Context(), env, opts)
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&opts.draft.For, "for", "", "the `product` whose list is meant (for a pin, every list by default)")
	flags.StringVar(&opts.draft.From, "from", "", "the `date` or time at which the rule begins")
	flags.StringVar(&opts.draft.Until, "until", "", "the `date` or time at which it ends, which is not included")
	flags.StringVar(&opts.timezone, "timezone", "", "the `zone` of dates (default UTC)")
	flags.StringVar(&opts.draft.Note, "note", "", "why, for whoever reads the rules later")
	markOnceOnly(flags, "for", "from", "until", "note")
	return cmd
}

func runRulesAdd(ctx context.Context, env *Env, opts rulesAddOptions) error {
	zone, err := period.Zone(opts.timezone)
	if err != nil {
		return asUsage(err)
	}
	shop, err := env.openToWrite(ctx)
	if err != nil {
		return err
	}
	stored, err := serving.Open(ctx, shop, nil)
	if err != nil {
		return err
	}
	rule, err := rulebook.Add(ctx, stored.Shop, stored.Recommender(stored), opts.draft, zone)
	if errors.Is(err, rules.ErrInvalid) {
		return asUsage(err)
	}
	if err != nil {
		return err
	}
	if rule.Kind == rules.Pin && stored.Offer.Hidden(rule.Product) && !stored.Offer.MayBeNew(rule.Product) {
		env.out.notef("%s is not shown for now: it is sold out, hidden, a charge or not in the catalogue.",
			rule.Product)
	}
	return env.out.result(rule, func() { printRules(env.out, rule) })
}
