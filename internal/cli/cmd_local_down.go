package cli

import (
	"context"

	"github.com/spf13/cobra"

	"recs/internal/ops/localnode"
)

func newLocalDownCommand(env *Env) *cobra.Command {
	return &cobra.Command{
		Use:     "down",
		Short:   "Stop the local node, which keeps its data",
		Example: "  recs local down",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return runLocalDown(cmd.Context(), env)
		},
	}
}

func runLocalDown(ctx context.Context, env *Env) error {
	node := localnode.Default(env.Getenv)
	url := node.URL(ctx)
	if err := node.Down(ctx); err != nil {
		return err
	}
	return printLocalNode(env.out, localOutput{URL: url, Running: false})
}
