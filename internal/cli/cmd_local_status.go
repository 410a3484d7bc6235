package cli

import (
	"context"

	"github.com/spf13/cobra"

	"recs/internal/ops/localnode"
)

func newLocalStatusCommand(env *Env) *cobra.Command {
	return &cobra.Command{
		Use:     "status",
		Short:   "Print the local node's URL if it is running",
		Example: "  recs local status --json",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return runLocalStatus(cmd.Context(), env)
		},
	}
}

func runLocalStatus(ctx context.Context, env *Env) error {
	url := localnode.Default(env.Getenv).URL(ctx)
	return printLocalNode(env.out, localOutput{URL: url, Running: url != ""})
}
