package cli

import (
	"runtime/debug"

	"github.com/spf13/cobra"
)

// version is set by the linker in a release.
var version string

// NewRoot builds the tree of commands.
func NewRoot(env *Env) *cobra.Command {
	root := &cobra.Command{
		Use:   "recs",
		Short: `"Bought together" lists and search analytics for shops on Elasticsearch`,
		Long: `recs keeps "bought together" lists fresh in your product documents, collects
search clicks without loss, and answers search analytics.

Flags beat RECS_* variables (RECS_URL for --url), which beat recs.yaml.
Exit codes: 0 done, 1 failed, 2 usage, 3 done with rejected rows.`,
		Example: `  recs demo
  recs import orders.csv --sync
  recs recommend MUG-1`,
		Version:           buildVersion(),
		SilenceErrors:     true,
		SilenceUsage:      true,
		DisableAutoGenTag: true,
		PersistentPreRunE: func(cmd *cobra.Command, _ []string) error {
			return env.start(cmd)
		},
	}
	root.SetIn(env.Stdin)
	root.SetOut(env.Stdout)
	root.SetErr(env.Stderr)
	env.global.add(root.PersistentFlags())

	addGroup(root, "Getting started:",
		newDemoCommand(env),
		newLocalCommand(env),
		newSetupCommand(env),
		newDoctorCommand(env),
	)
	addGroup(root, "Lists:",
		newImportCommand(env),
		newSyncCommand(env),
		newRecommendCommand(env),
		newExportCommand(env),
		newRulesCommand(env),
		newEvaluateCommand(env),
	)
	addGroup(root, "Analytics:",
		newReportCommand(env),
		newFacetsCommand(env),
		newRecentlyViewedCommand(env),
		newServeCommand(env),
	)
	addGroup(root, "Upkeep:",
		newStatusCommand(env),
		newDeleteCommand(env),
		newReplayCommand(env),
		newCustomerCommand(env),
		newForgetCommand(env),
		newCollectorsCommand(env),
		newTeardownCommand(env),
	)
	return root
}

// addGroup adds commands under a heading of the help. Their flags are listed in the order of their definition.
func addGroup(root *cobra.Command, title string, commands ...*cobra.Command) {
	root.AddGroup(&cobra.Group{ID: title, Title: title})
	for _, cmd := range commands {
		cmd.GroupID = title
		for _, member := range commandTree(cmd) {
			member.Flags().SortFlags = false
		}
		root.AddCommand(cmd)
	}
}

// commandTree is a command and all that are below it.
func commandTree(cmd *cobra.Command) []*cobra.Command {
	tree := []*cobra.Command{cmd}
	for _, child := range cmd.Commands() {
		tree = append(tree, commandTree(child)...)
	}
	return tree
}

func buildVersion() string {
	if version != "" {
		return version
	}
	info, ok := debug.ReadBuildInfo()
	if !ok || info.Main.Version == "" || info.Main.Version == "(devel)" {
		return "dev"
	}
	return info.Main.Version
}
