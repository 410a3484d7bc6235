package cli

import (
	"context"

	"github.com/spf13/cobra"

	"recs/internal/ops/localnode"
)

func newLocalUpCommand(env *Env) *cobra.Command {
	return &cobra.Command{
		Use:     "up",
		Short:   "Start the local node, and print its URL",
		Example: "  recs local up --json",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return runLocalUp(cmd.Context(), env)
		},
	}
}

func runLocalUp(ctx context.Context, env *Env) error {
	url, err := localnode.Default(env.Getenv).Up(ctx)
	if err != nil {
		return err
	}
	return printLocalNode(env.out, localOutput{URL: url, Running: true})
}
