package cli

import "github.com/spf13/cobra"

type localOutput struct {
	URL     string `json:"url"`
	Running bool   `json:"running"`
}

func newLocalCommand(env *Env) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "local",
		Short: "Start or stop a real single node on loopback",
		Long: `Start or stop a node for trying recs: Elasticsearch where Docker answers, else OpenSearch
from conda-forge, installed on first use. It keeps its data between runs, and other commands
use it when given no URL. RECS_LOCAL_DIR moves it, and RECS_LOCAL_HEAP sizes it (2g).`,
		Example: `  recs local up
  recs local down`,
		Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			return usagef("local needs up, down or status")
		},
	}
	cmd.AddCommand(
		newLocalUpCommand(env),
		newLocalDownCommand(env),
		newLocalStatusCommand(env),
	)
	return cmd
}

func printLocalNode(out *printer, node localOutput) error {
	return out.result(node, func() {
		if node.Running {
			out.linef("%s", node.URL)
		} else {
			out.linef("The local node is stopped.")
		}
	})
}
