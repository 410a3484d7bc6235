package cli

import (
	"context"

	"github.com/spf13/cobra"

	"recs/internal/ops/status"
)

func newCollectorsCommand(env *Env) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "collectors",
		Short: "List the data folders that have fed the shop",
		Long: `List the data folder of each "recs serve" that has reached this cluster. One stays listed while
it is stopped, since "recs forget" must reach its archive.`,
		Example: `  recs collectors
  recs collectors remove k3x9qa2m`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return runCollectors(cmd.Context(), env)
		},
	}
	cmd.AddCommand(newCollectorsRemoveCommand(env))
	return cmd
}

type collectorsOutput struct {
	Collectors []status.Collector `json:"collectors"`
}

func runCollectors(ctx context.Context, env *Env) error {
	shop, err := env.openInstalledToRead(ctx)
	if err != nil {
		return err
	}
	collectors, err := status.Collectors(ctx, shop)
	if err != nil {
		return err
	}
	return env.out.result(collectorsOutput{Collectors: collectors}, func() { printCollectors(env.out, collectors) })
}

func printCollectors(out *printer, collectors []status.Collector) {
	if len(collectors) == 0 {
		out.notef("No collector has reached this cluster.")
		return
	}
	out.table(collectorsTable(out, collectors))
	printUploads(out, collectors)
}

func collectorsTable(out *printer, collectors []status.Collector) *table {
	listing := newTable("collector", "host", "folder", "last said", "set aside", "waiting since")
	for _, collector := range collectors {
		state := "stopped"
		if collector.Running {
			state = "running"
		}
		waitingSince := ""
		if !collector.OldestWaiting.IsZero() {
			waitingSince = out.when(collector.OldestWaiting)
		}
		listing.addRow(collector.ID, collector.Host, collector.Folder, state, collector.SetAside, waitingSince)
	}
	return listing
}
