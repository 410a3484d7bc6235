package cli

import (
	"context"

	"github.com/spf13/cobra"

	"recs/internal/ops/status"
)

func newCollectorsRemoveCommand(env *Env) *cobra.Command {
	return &cobra.Command{
		Use:     "remove ID|URL",
		Short:   "Say that a collector's data folder, or a remote archive, is gone for good",
		Example: "  recs collectors remove k3x9qa2m",
		Args:    needsOne("one collector's id"),
		RunE: func(cmd *cobra.Command, ids []string) error {
			return runCollectorsRemove(cmd.Context(), env, ids[0])
		},
	}
}

type collectorsRemoveOutput struct {
	Removed string `json:"removed"`
}

func runCollectorsRemove(ctx context.Context, env *Env, id string) error {
	shop, err := env.openInstalledToWrite(ctx)
	if err != nil {
		return err
	}
	if err := status.RemoveCollector(ctx, shop, id); err != nil {
		return err
	}
	return env.out.result(collectorsRemoveOutput{Removed: id}, func() {
		env.out.linef("%s is no longer listed. Its files were not touched.", id)
	})
}
