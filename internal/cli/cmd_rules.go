package cli

import (
	"time"

	"github.com/spf13/cobra"

	"recs/internal/lists/rules"
)

func newRulesCommand(env *Env) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "rules",
		Short: "Pin, hide and block products",
		Long: `Pin a product to the top of a list, hide it from all lists, or block it from one. A rule is in the API
within two seconds, and in product documents after the next sync.`,
		Example: `  recs rules add pin TEA --for MUG-1
  recs rules list`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return runRulesList(cmd.Context(), env, rulesListOptions{})
		},
	}
	cmd.AddCommand(
		newRulesListCommand(env),
		newRulesAddCommand(env),
		newRulesRemoveCommand(env),
	)
	return cmd
}

func printRules(out *printer, shown ...rules.Rule) {
	if len(shown) == 0 {
		out.notef("There are no rules; `recs rules add` makes one.")
		return
	}
	now := time.Now()
	listing := newTable("id", "kind", "product", "for", "from", "until", "state", "note")
	for _, rule := range shown {
		from, until := optionalTime(rule.From), optionalTime(rule.Until)
		listing.addRow(rule.ID, rule.Kind, rule.Product, rule.For, from, until, ruleState(rule, now), rule.Note)
	}
	out.table(listing)
}

func optionalTime(at time.Time) string {
	if at.IsZero() {
		return ""
	}
	return at.Format(time.RFC3339)
}

func ruleState(rule rules.Rule, now time.Time) string {
	switch {
	case rule.ID == "":
		return "from the settings"
	case !rule.RemovedAt.IsZero():
		return "removed " + rule.RemovedAt.Format(time.RFC3339)
	case rule.AppliesAt(now):
		return "applies"
	case now.Before(rule.From):
		return "not yet"
	}
	return "ended"
}
