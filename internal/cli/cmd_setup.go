package cli

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"recs/internal/cluster"
	"recs/internal/lists/settings"
	"recs/internal/lists/syncer"
	"recs/internal/storage"
	"recs/internal/storage/install"
)

type setupOptions struct {
	layout      storage.Layout
	print       bool
	printRoles  bool
	behindAlias []string
	settings    settingsFlags
}

func newSetupCommand(env *Env) *cobra.Command {
	var opts setupOptions
	cmd := &cobra.Command{
		Use:   "setup",
		Short: "Install or upgrade the indices, pipelines, transforms and enrich policy",
		Long: `Install or upgrade all that recs needs. It can be run again, and never touches what recs did not make.
It also takes the settings of "recs sync", and keeps them for the next sync.`,
		Example: `  recs setup --shards 3 --replicas 1
  recs setup --products-index shop --products-id-field sku
  recs setup --print
  recs setup --print-roles --products-index shop --behind-alias 'shop-v*'`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return runSetup(cmd.Context(), env, opts)
		},
	}
	flags := cmd.Flags()
	addLayoutFlags(flags, &opts.layout)
	flags.StringVar(&opts.layout.Lifecycle, "lifecycle", "",
		"your own lifecycle `policy` for new indices of events (Elasticsearch)")
	flags.BoolVar(&opts.print, "print", false, "print Elasticsearch's requests as JSON, and send none")
	flags.BoolVar(&opts.printRoles, "print-roles", false,
		"print the requests that make recs's roles on Elasticsearch and on OpenSearch, and send none")
	flags.StringSliceVar(&opts.behindAlias, "behind-alias", nil,
		"for --print-roles, the `indices` behind the alias of --products-index, as names or patterns")
	opts.settings.addHidden(flags)
	return cmd
}

func (o *setupOptions) refuseNoEffect(typed typedFlags) error {
	printed := settingNames(func(s setting) bool { return s.shapesSetup })
	unprinted := settingNames(func(s setting) bool { return !s.shapesSetup })
	circumstance := "with --print; of the settings, only --" + strings.Join(printed, ", --") + " shapes the requests"
	besideRoles := settingNames(func(s setting) bool { return s.name != "products-index" })
	besideRoles = append(besideRoles, "print", "shards", "replicas", "lifecycle")
	return typed.refuse(
		noEffect(o.printRoles, "with --print-roles", besideRoles...),
		noEffect(!o.printRoles, "without --print-roles", "behind-alias"),
		noEffect(o.print, circumstance, unprinted...),
	)
}

func runSetup(ctx context.Context, env *Env, opts setupOptions) error {
	change, err := opts.settings.change(env.sections)
	if err != nil {
		return err
	}
	if err := opts.refuseNoEffect(env.typed); err != nil {
		return err
	}
	if opts.printRoles {
		return printRoles(env, opts.settings.given.Products.Index, opts.behindAlias)
	}
	if opts.print {
		names := storage.Names{Prefix: env.global.prefix}
		idField := opts.settings.given.Products.SourceID()
		return env.out.jsonLine(install.Requests(names, opts.layout, idField))
	}

	shop, err := env.openToWrite(ctx)
	if err != nil {
		return err
	}
	result, err := install.Install(ctx, shop, opts.layout)
	if err != nil {
		return err
	}
	if err := install.CheckSearchable(ctx, shop); err != nil {
		return err
	}
	if err := keepSettings(ctx, shop, result.Installation, change); err != nil {
		return err
	}
	return env.out.result(result, func() {
		env.out.linef("recs is installed on %s: %d things created, %d upgraded.",
			result.Server, len(result.Created), len(result.Upgraded))
	})
}

// keepSettings checks the changed settings against the shop's own index, and stores them for the next sync.
func keepSettings(
	ctx context.Context, shop *storage.Shop, installed storage.Installation, change settings.Change,
) error {
	kept, err := shop.Settings.Load(ctx)
	if err != nil {
		return err
	}
	wanted, err := shop.Settings.Changed(ctx, kept, change)
	if err != nil {
		return err
	}
	if err := install.CheckProducts(ctx, shop, wanted); err != nil {
		return err
	}
	// The shop's index may be made later.
	if err := cluster.IgnoreNotFound(syncer.CheckFields(ctx, shop.Catalog(wanted.Products))); err != nil {
		return err
	}
	return install.KeepSettings(ctx, shop, installed, kept, wanted)
}
