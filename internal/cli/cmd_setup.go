package cli

import (
	"context"
	"slices"

	"github.com/spf13/cobra"

	"recs/internal/cluster"
	"recs/internal/lists/settings"
	"recs/internal/lists/syncer"
	"recs/internal/storage"
	"recs/internal/storage/install"
)

type setupOptions struct {
	layout   storage.Layout
	print    bool
	settings *settingsFlags
}

func newSetupCommand(env *Env) *cobra.Command {
	var opts setupOptions
	cmd := command(&cobra.Command{
		Use:   "setup",
		Short: "Install or upgrade the indices, pipelines, transforms and enrich policy",
		Long: `Install or upgrade all that recs needs. It can be run again, and never touches what recs did not make.
It also takes the settings of "recs sync", and keeps them for the next sync.`,
		Example: "  recs setup --shards 3 --replicas 1\n  recs setup --products-index shop --products-id-field sku\n  recs setup --print",
	}, func(ctx context.Context, _ []string) error { return runSetup(ctx, env, opts) })
	addLayoutFlags(cmd.Flags(), &opts.layout)
	cmd.Flags().StringVar(&opts.layout.Lifecycle, "lifecycle", "", "your own lifecycle `policy` for new indices of events (Elasticsearch)")
	cmd.Flags().BoolVar(&opts.print, "print", false, "print Elasticsearch's requests as JSON, and send none")
	opts.settings = addHiddenSettingsFlags(env, cmd.Flags())
	return cmd
}

func runSetup(ctx context.Context, env *Env, opts setupOptions) error {
	change, err := opts.settings.change()
	if err != nil {
		return err
	}
	if opts.print {
		return printSetup(env, opts)
	}
	s, err := env.writer(ctx)
	if err != nil {
		return err
	}
	result, err := install.Install(ctx, s, opts.layout)
	if err != nil {
		return err
	}
	if err := keepSettings(ctx, s, result.Installation, change); err != nil {
		return err
	}
	return env.print(result, func() {
		env.linef("recs is installed on %s: %d things created, %d upgraded.",
			result.Server, len(result.Created), len(result.Upgraded))
	})
}

func keepSettings(ctx context.Context, shop *storage.Shop, installed storage.Installation, change settings.Change) error {
	kept, err := shop.Settings.Load(ctx)
	if err != nil {
		return err
	}
	wanted, err := shop.Settings.Changed(ctx, kept, change)
	if err != nil {
		return err
	}
	// The shop's index may be made later.
	if err := cluster.IgnoreNotFound(syncer.CheckFields(ctx, shop.Catalog(wanted.Products))); err != nil {
		return err
	}
	return install.KeepSettings(ctx, shop, installed, kept, wanted)
}

func printSetup(env *Env, opts setupOptions) error {
	unprinted := slices.DeleteFunc(settingsFlagNames(), func(name string) bool { return name == "products-id-field" })
	err := env.typed.refuse(
		noEffect(true, "with --print; of the settings, only --products-id-field shapes the requests", unprinted...),
	)
	if err != nil {
		return err
	}
	env.json = true
	idField := opts.settings.given.Products.SourceID()
	return env.print(install.Requests(storage.Names{Prefix: env.prefix}, opts.layout, idField), nil)
}
