package cli

import (
	"cmp"
	"context"

	"github.com/spf13/cobra"

	"recs/internal/ops/localnode"
)

func newLocalCommand(env *Env) *cobra.Command {
	cmd := command(&cobra.Command{
		Use:   "local",
		Short: "Start or stop a real single node on loopback",
		Long: `Start or stop a node for trying recs: Elasticsearch where Docker answers, else OpenSearch
from conda-forge, installed on first use. It keeps its data between runs, and other commands
use it when given no URL. RECS_LOCAL_DIR moves it, and RECS_LOCAL_HEAP sizes it (2g).`,
		Example: "  recs local up\n  recs local down",
	}, func(context.Context, []string) error { return usagef("local needs up, down or status") })
	cmd.AddCommand(
		command(&cobra.Command{Use: "up", Short: "Start the local node, and print its URL", Example: "  recs local up --json"},
			func(ctx context.Context, _ []string) error {
				url, err := localnode.Default(env.Getenv).Up(ctx)
				if err != nil {
					return err
				}
				return env.print(localOutput{url, true}, func() { env.linef("%s", url) })
			}),
		command(&cobra.Command{Use: "down", Short: "Stop the local node, which keeps its data", Example: "  recs local down"},
			func(ctx context.Context, _ []string) error {
				node := localnode.Default(env.Getenv)
				url := node.URL(ctx)
				if err := node.Down(ctx); err != nil {
					return err
				}
				return env.print(localOutput{URL: url}, func() { env.linef("The local node is stopped.") })
			}),
		command(&cobra.Command{Use: "status", Short: "Print the local node's URL if it is running", Example: "  recs local status --json"},
			func(ctx context.Context, _ []string) error {
				url := localnode.Default(env.Getenv).URL(ctx)
				return env.print(localOutput{url, url != ""}, func() { env.linef("%s", cmp.Or(url, "The local node is stopped.")) })
			}),
	)
	return cmd
}

type localOutput struct {
	URL     string `json:"url"`
	Running bool   `json:"running"`
}
