package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"recs/internal/lists/catalog"
	"recs/internal/lists/syncer"
	"recs/internal/storage"
	"recs/internal/storage/install"
)

type teardownOptions struct {
	yes           bool
	removeField   bool
	productsIndex string
}

func newTeardownCommand(env *Env) *cobra.Command {
	var opts teardownOptions
	cmd := &cobra.Command{
		Use:   "teardown",
		Short: "Delete all that recs made under a prefix",
		Long: `Delete all that recs made under a prefix, after listing it and asking. A shop's own index and the
event archive stay. It offers to take the lists out of the shop's own documents.`,
		Example: `  recs teardown --prefix demo
  recs teardown --yes --remove-field`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return runTeardown(cmd.Context(), env, opts)
		},
	}
	flags := cmd.Flags()
	flags.BoolVarP(&opts.yes, "yes", "y", false, "do not ask")
	flags.BoolVar(&opts.removeField, "remove-field", false,
		"also take "+storage.ListField+" out of the documents of the shop's own index")
	flags.StringVar(&opts.productsIndex, "products-index", "", "that `index` (default: the one that was synced)")
	markOnceOnly(flags, "yes", "remove-field")
	return cmd
}

type teardownOutput struct {
	Deleted []install.Resource `json:"deleted"`
	// Cleaned is the number of the shop's own documents that lost their list.
	Cleaned int64 `json:"cleaned"`
}

func runTeardown(ctx context.Context, env *Env, opts teardownOptions) error {
	shop, err := env.announcedShop(ctx)
	if err != nil {
		return err
	}
	resources, err := install.Removable(ctx, shop)
	if err != nil {
		return err
	}
	products, err := opts.catalog(ctx, shop)
	if err != nil {
		return err
	}
	for _, resource := range resources {
		env.out.notef("  %s %s", resource.Kind, resource.Name)
	}
	if !opts.yes && len(resources) > 0 {
		question := fmt.Sprintf("Delete these %d things, with all their data?", len(resources))
		if err := env.confirmDeletion(ctx, question); err != nil {
			return err
		}
	}

	// This comes first, so that after a failure the settings still name the index.
	cleaned, err := removeListsIfWanted(ctx, env, opts, products)
	if err != nil {
		return err
	}
	if err := install.Teardown(ctx, shop, resources); err != nil {
		return err
	}
	if err := syncer.DropCache(env.cacheDir(), shop); err != nil {
		return err
	}
	output := teardownOutput{Deleted: resources, Cleaned: cleaned}
	return env.out.result(output, func() { env.out.linef("Deleted %d things.", len(resources)) })
}

// catalog is the index of products that is named, or else the one that was synced.
func (o *teardownOptions) catalog(ctx context.Context, shop *storage.Shop) (*storage.Catalog, error) {
	location := catalog.Location{Index: o.productsIndex}
	if location.Index == "" {
		kept, err := shop.Settings.Load(ctx)
		if err != nil {
			return nil, err
		}
		location = kept.Products
	}
	if err := location.Check(); err != nil {
		return nil, asUsage(err)
	}
	products := shop.Catalog(location)
	if o.removeField && !products.IsOwn() {
		return nil, usagef("--remove-field is for a shop's own index, and none is known; name it with --products-index")
	}
	return products, nil
}

// removeListsIfWanted takes the lists out of a shop's own index, and says how many documents lost theirs.
func removeListsIfWanted(
	ctx context.Context, env *Env, opts teardownOptions, products *storage.Catalog,
) (int64, error) {
	if !products.IsOwn() {
		return 0, nil
	}
	index := products.Target()
	wanted := opts.removeField
	if !wanted && !opts.yes {
		wanted = env.ask(ctx, fmt.Sprintf("Also take %s out of the documents of %s?", storage.ListField, index))
	}
	if !wanted {
		env.out.notef("The documents of %s keep their lists; "+
			"`recs teardown --remove-field --products-index %s` takes them out.", index, index)
		return 0, nil
	}
	cleaned, err := products.RemoveLists(ctx)
	if err != nil {
		return 0, fmt.Errorf("take %s out of %s: %w", storage.ListField, index, err)
	}
	env.out.notef("Took %s out of %d documents of %s.", storage.ListField, cleaned, index)
	return cleaned, nil
}
