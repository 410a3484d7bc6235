package cli

import (
	"context"
	"slices"

	"github.com/spf13/cobra"

	"recs/internal/lists/rulebook"
)

type rulesListOptions struct {
	history bool
}

func newRulesListCommand(env *Env) *cobra.Command {
	var opts rulesListOptions
	cmd := &cobra.Command{
		Use:   "list",
		Short: "Show the rules, and those of the settings",
		Example: `  recs rules list
  recs rules list --history`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return runRulesList(cmd.Context(), env, opts)
		},
	}
	cmd.Flags().BoolVar(&opts.history, "history", false, "also show the rules that were removed")
	return cmd
}

func runRulesList(ctx context.Context, env *Env, opts rulesListOptions) error {
	shop, err := env.openToRead(ctx)
	if err != nil {
		return err
	}
	listing, err := rulebook.List(ctx, shop)
	if err != nil {
		return err
	}
	shown := slices.Concat(listing.Rules, listing.FromSettings)
	if opts.history {
		shown = append(shown, listing.History...)
	}
	return env.out.result(listing, func() { printRules(env.out, shown...) })
}
