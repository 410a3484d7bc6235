package cli

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"recs/internal/base/period"
	"recs/internal/lists/rulebook"
	"recs/internal/lists/rules"
	"recs/internal/lists/serving"
)

func newRulesCommand(env *Env) *cobra.Command {
	cmd := command(&cobra.Command{
		Use:   "rules",
		Short: "Pin, hide and block products",
		Long: `Pin a product to the top of a list, hide it from all lists, or block it from one. A rule is in the API
within two seconds, and in product documents after the next sync.`,
		Example: "  recs rules add pin TEA --for MUG-1\n  recs rules list",
	}, func(ctx context.Context, _ []string) error { return runListRules(ctx, env, false) })
	cmd.AddCommand(newListRulesCommand(env), newAddRuleCommand(env), newRemoveRuleCommand(env))
	return cmd
}

func newListRulesCommand(env *Env) *cobra.Command {
	var history bool
	cmd := command(&cobra.Command{
		Use:     "list",
		Short:   "Show the rules, and those of the settings",
		Example: "  recs rules list\n  recs rules list --history",
	}, func(ctx context.Context, _ []string) error { return runListRules(ctx, env, history) })
	cmd.Flags().BoolVar(&history, "history", false, "also show the rules that were removed")
	return cmd
}

func runListRules(ctx context.Context, env *Env, history bool) error {
	s, err := env.reader(ctx)
	if err != nil {
		return err
	}
	listing, err := rulebook.List(ctx, s)
	if err != nil {
		return err
	}
	shown := slices.Concat(listing.Rules, listing.FromSettings)
	if history {
		shown = append(shown, listing.History...)
	}
	return env.print(listing, func() { env.printRules(shown...) })
}

func (e *Env) printRules(shown ...rules.Rule) {
	if len(shown) == 0 {
		e.notef("There are no rules; `recs rules add` makes one.")
		return
	}
	grid := [][]string{{"id", "kind", "product", "for", "from", "until", "state", "note"}}
	for _, r := range shown {
		grid = append(grid, row(r.ID, r.Kind, r.Product, r.For, moment(r.From), moment(r.Until), stateOf(r), r.Note))
	}
	e.table(grid, nil)
}

func moment(at time.Time) string {
	if at.IsZero() {
		return ""
	}
	return at.Format(time.RFC3339)
}

func stateOf(rule rules.Rule) string {
	now := time.Now()
	switch {
	case rule.ID == "":
		return "from the settings"
	case !rule.RemovedAt.IsZero():
		return "removed " + moment(rule.RemovedAt)
	case rule.AppliesAt(now):
		return "applies"
	case now.Before(rule.From):
		return "not yet"
	}
	return "ended"
}

type addRuleOptions struct {
	draft    rulebook.Draft
	timezone string
}

func newAddRuleCommand(env *Env) *cobra.Command {
	var opts addRuleOptions
	cmd := command(&cobra.Command{
		Use:   "add pin|hide|block PRODUCT",
		Short: "Add a rule",
		Example: `  recs rules add pin TEA --for MUG-1
  recs rules add pin GIFT-CARD --from 2026-12-01 --until 2026-12-25 --note "for every list"
  recs rules add hide RECALLED-7
  recs rules add block WINE --for BABY-BOTTLE`,
		Args: func(_ *cobra.Command, arguments []string) error {
			if len(arguments) != 2 {
				return usagef("add needs a kind (pin, hide or block) and a product's id")
			}
			return nil
		},
	}, func(ctx context.Context, arguments []string) error {
		opts.draft.Kind, opts.draft.Product = arguments[0], arguments[1]
		return runAddRule(ctx, env, opts)
	})
	flags := cmd.Flags()
	flags.StringVar(&opts.draft.For, "for", "", "the `product` whose list is meant (for a pin, every list by default)")
	flags.StringVar(&opts.draft.From, "from", "", "the `date` or time at which the rule begins")
	flags.StringVar(&opts.draft.Until, "until", "", "the `date` or time at which it ends, which is not included")
	flags.StringVar(&opts.timezone, "timezone", "", "the `zone` of dates (default UTC)")
	flags.StringVar(&opts.draft.Note, "note", "", "why, for whoever reads the rules later")
	markOnceOnly(flags, "for", "from", "until", "note")
	return cmd
}

func runAddRule(ctx context.Context, env *Env, opts addRuleOptions) error {
	zone, err := period.Zone(opts.timezone)
	if err != nil {
		return asUsage(err)
	}
	s, err := env.writer(ctx)
	if err != nil {
		return err
	}
	stored, err := serving.Open(ctx, s, nil)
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
	if rule.Kind == rules.Pin && stored.Offer.Hidden(rule.Product) {
		env.notef("%s is not shown for now: it is sold out, hidden, a charge or not in the catalogue.", rule.Product)
	}
	return env.print(rule, func() { env.printRules(rule) })
}

func newRemoveRuleCommand(env *Env) *cobra.Command {
	return command(&cobra.Command{
		Use:     "remove ID",
		Short:   "Remove a rule, and keep it in the history",
		Example: "  recs rules remove k3x7mq2a",
		Args:    needs("one rule's id", 1),
	}, func(ctx context.Context, ids []string) error { return runRemoveRule(ctx, env, ids[0]) })
}

func runRemoveRule(ctx context.Context, env *Env, id string) error {
	s, err := env.installedWriter(ctx)
	if err != nil {
		return err
	}
	rule, err := rulebook.Remove(ctx, s, id)
	if err != nil {
		return err
	}
	return env.print(rule, func() { env.printRules(rule) })
}
