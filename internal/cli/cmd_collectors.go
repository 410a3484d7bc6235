package cli

import (
	"context"

	"github.com/spf13/cobra"

	"recs/internal/ops/status"
	"recs/internal/storage/install"
)

func newCollectorsCommand(env *Env) *cobra.Command {
	cmd := command(&cobra.Command{
		Use:   "collectors",
		Short: "List the data folders that have fed the shop",
		Long: `List the data folder of each "recs serve" that has reached this cluster. One stays listed while
it is stopped, since "recs forget" must reach its archive.`,
		Example: "  recs collectors\n  recs collectors remove k3x9qa2m",
	}, func(ctx context.Context, _ []string) error { return runCollectors(ctx, env) })
	cmd.AddCommand(command(&cobra.Command{
		Use:     "remove ID",
		Short:   "Say that a collector's data folder is gone for good",
		Example: "  recs collectors remove k3x9qa2m",
		Args:    needs("one collector's id", 1),
	}, func(ctx context.Context, ids []string) error { return runRemoveCollector(ctx, env, ids[0]) }))
	return cmd
}

func runCollectors(ctx context.Context, env *Env) error {
	s, err := env.reader(ctx)
	if err != nil {
		return err
	}
	if _, err := install.Open(ctx, s); err != nil {
		return err
	}
	collectors, err := status.Collectors(ctx, s)
	if err != nil {
		return err
	}
	output := struct {
		Collectors []status.Collector `json:"collectors"`
	}{collectors}
	return env.print(output, func() {
		if len(collectors) == 0 {
			env.notef("No collector has reached this cluster.")
			return
		}
		env.table(env.collectorsGrid(collectors), nil)
	})
}

func (e *Env) collectorsGrid(collectors []status.Collector) [][]string {
	grid := [][]string{{"collector", "host", "folder", "last said", "set aside", "waiting since"}}
	for _, c := range collectors {
		state, waiting := "stopped", ""
		if c.Running {
			state = "running"
		}
		if !c.OldestWaiting.IsZero() {
			waiting = e.when(c.OldestWaiting)
		}
		grid = append(grid, row(c.ID, c.Host, c.Folder, state, c.SetAside, waiting))
	}
	return grid
}

func runRemoveCollector(ctx context.Context, env *Env, id string) error {
	s, err := env.installedWriter(ctx)
	if err != nil {
		return err
	}
	if err := status.RemoveCollector(ctx, s, id); err != nil {
		return err
	}
	output := struct {
		Removed string `json:"removed"`
	}{id}
	return env.print(output, func() { env.linef("Collector %s is no longer listed. Its files were not touched.", id) })
}
