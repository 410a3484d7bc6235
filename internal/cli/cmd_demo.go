package cli

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"recs/internal/analytics/report"
	"recs/internal/cluster"
	"recs/internal/files/importer"
	"recs/internal/files/input"
	"recs/internal/lists/recommend"
	"recs/internal/lists/serving"
	"recs/internal/lists/syncer"
	"recs/internal/ops/localnode"
	"recs/internal/ops/sample"
	"recs/internal/storage"
)

// demoFolder begins the name of the folder that the demo's files are made in, and so marks its imports.
const demoFolder = "recs-demo-"

type demoOptions struct {
	serve   serveOptions
	noServe bool
}

func newDemoCommand(env *Env) *cobra.Command {
	opts := demoOptions{serve: defaultServeOptions()}
	cmd := &cobra.Command{
		Use:   "demo",
		Short: "Try everything on a generated shop",
		Long: `Start the local node, import a generated shop, sync, show some results, and serve the
dashboard and a sample storefront. It always uses the local node and the prefix "demo", whatever
else is configured.`,
		Example: `  recs demo
  recs demo --no-serve`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return runDemo(cmd.Context(), env, opts)
		},
	}
	flags := cmd.Flags()
	flags.BoolVar(&opts.noServe, "no-serve", false, "exit after showing the results")
	opts.serve.addBasicFlags(flags)
	// A real shop's configured archive must not be fed into the demo.
	markOnceOnly(flags, "data-dir")
	return cmd
}

func (o *demoOptions) refuseNoEffect(typed typedFlags) error {
	return typed.refuse(
		noEffect(true, `on the demo, which uses the local node and the prefix "demo"`, clusterFlagNames...),
		noEffect(o.noServe, "with --no-serve", flagsOf(new(serveOptions).addBasicFlags)...),
	)
}

func runDemo(ctx context.Context, env *Env, opts demoOptions) error {
	if err := opts.refuseNoEffect(env.typed); err != nil {
		return err
	}
	shop, err := openDemoShop(ctx, env)
	if err != nil {
		return err
	}
	env.out.notef("Importing a generated homeware shop")
	imported, err := importDemoShop(ctx, shop)
	if err != nil {
		return err
	}
	synced, err := syncer.Run(ctx, shop, env.syncerOptions(nil))
	if err != nil {
		return err
	}
	if err := finishImport(env.out, importOutput{Result: imported, Sync: &synced}); err != nil {
		return err
	}
	if !env.out.json {
		if err := showDemo(ctx, env.out, shop); err != nil {
			return err
		}
	}
	if opts.noServe {
		return nil
	}

	if opts.serve.server.Listen == defaultListen {
		opts.serve.server.Listen = fmt.Sprint("127.0.0.1:", localnode.FreePort(8080))
	}
	opts.serve.server.SampleStorefront = demoShop().Storefront()
	env.out.notef("Press Ctrl-C to stop serving; `recs local down` then stops the node.")
	return serveShop(ctx, env, opts.serve, shop)
}

// openDemoShop starts the local node, and sets aside all that is configured for a real shop.
func openDemoShop(ctx context.Context, env *Env) (*storage.Shop, error) {
	url, err := localnode.Default(env.Getenv).Up(ctx)
	if err != nil {
		return nil, err
	}
	env.global.cluster = cluster.Config{URLs: []string{url}}
	env.global.prefix = "demo"
	env.sections = sections{}
	return env.openToWrite(ctx)
}

// importDemoShop replaces the last demo's records, whose dates have aged, and leaves any others.
func importDemoShop(ctx context.Context, shop *storage.Shop) (importer.Result, error) {
	if err := deleteEarlierDemos(ctx, shop); err != nil {
		return importer.Result{}, err
	}
	dir, err := os.MkdirTemp("", demoFolder)
	if err != nil {
		return importer.Result{}, err
	}
	defer os.RemoveAll(dir)
	if err := writeDemoFiles(dir); err != nil {
		return importer.Result{}, err
	}
	files, _, err := input.Find([]string{dir}, nil)
	if err != nil {
		return importer.Result{}, err
	}
	prepared, err := importer.Prepare(files, importer.Options{})
	if err != nil {
		return importer.Result{}, err
	}
	return prepared.Run(ctx, shop)
}

func deleteEarlierDemos(ctx context.Context, shop *storage.Shop) error {
	history, err := shop.Imports.Load(ctx)
	if err != nil {
		return err
	}
	for _, entry := range history.Imports {
		if entry.Deleted || !strings.Contains(entry.Files[0], demoFolder) {
			continue
		}
		earlier := importer.Selection{Import: entry.ID}
		if _, err := earlier.Delete(ctx, shop); err != nil {
			return err
		}
	}
	return nil
}

func demoShop() sample.Shop {
	return sample.Shop{Seed: 1, Products: 360, End: time.Now(), Days: 90}
}

func writeDemoFiles(dir string) error {
	const orders, events = 8000, 120_000
	generated := demoShop()
	writers := map[string]func(io.Writer){
		"categories.csv": generated.WriteCategories,
		"shops.csv":      generated.WriteShops,
		"products.csv":   generated.WriteProducts,
		"orders.csv":     func(out io.Writer) { generated.WriteLedger(out, orders, events) },
		"events.jsonl":   func(out io.Writer) { generated.WriteEvents(out, events) },
	}
	for name, write := range writers {
		if err := sample.WriteFile(filepath.Join(dir, name), write); err != nil {
			return err
		}
	}
	return nil
}

func showDemo(ctx context.Context, out *printer, shop *storage.Shop) error {
	const product, rows = "SKU-00001", 5
	stored, err := serving.Open(ctx, shop, nil)
	if err != nil {
		return err
	}
	list, err := stored.Recommender(stored).Recommend(ctx, recommend.Request{Products: []string{product}, Limit: rows})
	if err != nil {
		return err
	}
	out.linef("\nBought with a coffee grinder:  recs recommend %s --prefix demo\n", product)
	printList(out, list)

	result, err := report.Run(ctx, shop, report.Request{Name: "zero-results", Limit: rows})
	if err != nil {
		return err
	}
	out.linef("\nSearches that found nothing:  recs report zero-results --prefix demo\n")
	printReport(out, result)
	out.linef("\nWhat the lists earn, and what to mend:\n")
	for _, name := range []string{"recommendations", "holdout", "fix-first", "sales"} {
		out.linef("  recs report %s --prefix demo", name)
	}
	out.linef("")
	return nil
}
