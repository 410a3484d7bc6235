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
	yes, removeField bool
	productsIndex    string
}

func newTeardownCommand(env *Env) *cobra.Command {
	var opts teardownOptions
	cmd := command(&cobra.Command{
		Use:   "teardown",
		Short: "Delete all that recs made under a prefix",
		Long: `Delete all that recs made under a prefix, after listing it and asking. A shop's own index and the
event archive stay. It offers to take the lists out of the shop's own documents.`,
		Example: "  recs teardown --prefix demo\n  recs teardown --yes --remove-field",
	}, func(ctx context.Context, _ []string) error { return runTeardown(ctx, env, opts) })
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
	s, err := env.announced(ctx)
	if err != nil {
		return err
	}
	shop := s
	var output teardownOutput
	output.Deleted, err = install.Removable(ctx, shop)
	if err != nil {
		return err
	}
	products, err := opts.catalog(ctx, shop)
	if err != nil {
		return err
	}
	for _, resource := range output.Deleted {
		env.notef("  %s %s", resource.Kind, resource.Name)
	}
	question := fmt.Sprintf("Delete these %d things, with all their data?", len(output.Deleted))
	if err := env.confirm(ctx, opts.yes || len(output.Deleted) == 0, question); err != nil {
		return err
	}

	// This comes first, so that after a failure the settings still name the index.
	if products.IsOwn() && env.wantsFieldRemoved(ctx, opts, products.Target()) {
		output.Cleaned, err = products.RemoveLists(ctx)
		if err != nil {
			return fmt.Errorf("take %s out of %s: %w", storage.ListField, products.Target(), err)
		}
		env.notef("Took %s out of %d documents of %s.", storage.ListField, output.Cleaned, products.Target())
	}
	if err := install.Teardown(ctx, shop, output.Deleted); err != nil {
		return err
	}
	if err := syncer.DropCache(env.cacheDir(), shop); err != nil {
		return err
	}
	return env.print(output, func() { env.linef("Deleted %d things.", len(output.Deleted)) })
}

func (o teardownOptions) catalog(ctx context.Context, shop *storage.Shop) (*storage.Catalog, error) {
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

func (e *Env) wantsFieldRemoved(ctx context.Context, opts teardownOptions, index string) bool {
	question := fmt.Sprintf("Also take %s out of the documents of %s?", storage.ListField, index)
	if opts.removeField || !opts.yes && e.ask(ctx, question) {
		return true
	}
	e.notef("The documents of %s keep their lists; `recs teardown --remove-field --products-index %s` takes them out.",
		index, index)
	return false
}
