package cli

import (
	"context"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"recs/internal/settings"
	"recs/internal/setup"
	"recs/internal/storage"
	"recs/internal/store"
	"recs/internal/syncer"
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
	result, err := setup.Install(ctx, s, opts.layout)
	if err != nil {
		return err
	}
	wanted, err := settings.Load(ctx, s, change)
	if err != nil {
		return err
	}
	if _, err := setup.Keep(ctx, s, result.Installation, wanted); err != nil {
		return err
	}
	return env.print(result, func() {
		env.linef("recs is installed on %s: %d things created, %d upgraded.",
			result.Server, len(result.Created), len(result.Upgraded))
	})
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
	return env.print(setup.Requests(store.New(nil, env.prefix), opts.layout, idField), nil)
}

func newTeardownCommand(env *Env) *cobra.Command {
	var yes bool
	cmd := command(&cobra.Command{
		Use:     "teardown",
		Short:   "Delete all that recs made under a prefix",
		Long:    "Delete all that recs made under a prefix, after listing it and asking. A shop's own index and the event archive stay.",
		Example: "  recs teardown --prefix demo\n  recs teardown --yes",
	}, func(ctx context.Context, _ []string) error { return runTeardown(ctx, env, yes) })
	cmd.Flags().BoolVarP(&yes, "yes", "y", false, "do not ask")
	markOnceOnly(cmd.Flags(), "yes")
	return cmd
}

func runTeardown(ctx context.Context, env *Env, yes bool) error {
	s, err := env.announced(ctx)
	if err != nil {
		return err
	}
	things, err := setup.Removable(ctx, s)
	if err != nil {
		return err
	}
	for _, thing := range things {
		env.notef("  %s %s", thing.Kind, thing.Name)
	}
	if err := env.confirm(ctx, yes || len(things) == 0, fmt.Sprintf("Delete these %d things, with all their data?", len(things))); err != nil {
		return err
	}
	if err := setup.Teardown(ctx, s, things); err != nil {
		return err
	}
	if err := syncer.DropCache(env.cacheDir(), s); err != nil {
		return err
	}
	return env.print(struct {
		Deleted []setup.Thing `json:"deleted"`
	}{things}, func() { env.linef("Deleted %d things.", len(things)) })
}
