package cli

import (
	"context"

	"github.com/spf13/cobra"

	"recs/internal/lists/rulebook"
)

func newRulesRemoveCommand(env *Env) *cobra.Command {
	return &cobra.Command{
		Use:     "remove ID",
		Short:   "Remove a rule, and keep it in the history",
		Example: "  recs rules remove k3x7mq2a",
		Args:    needsOne("one rule's id"),
		RunE: func(cmd *cobra.Command, ids []string) error {
			return runRulesRemove(cmd.Context(), env, ids[0])
		},
	}
}

func runRulesRemove(ctx context.Context, env *Env, id string) error {
	shop, err := env.openInstalledToWrite(ctx)
	if err != nil {
		return err
	}
	rule, err := rulebook.Remove(ctx, shop, id)
	if err != nil {
		return err
	}
	return env.out.result(rule, func() { printRules(env.out, rule) })
}
