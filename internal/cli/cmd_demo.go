package cli

import (
	"context"
	"errors"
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
	"recs/internal/lists/listcache"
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
	opts := demoOptions{serve: serveOptions{cacheMiB: listcache.DefaultBytes >> 20}}
	cmd := command(&cobra.Command{
		Use:   "demo",
		Short: "Try everything on a generated shop",
		Long: `Start the local node, import a generated shop, sync, show some results, and serve the
dashboard. It always uses the local node and the prefix "demo", whatever else is configured.`,
		Example: "  recs demo\n  recs demo --no-serve",
		PreRunE: func(*cobra.Command, []string) error {
			return env.typed.refuse(
				noEffect(true, `on the demo, which uses the local node and the prefix "demo"`, clusterFlagNames()...),
				noEffect(opts.noServe, "with --no-serve", flagsOf(new(serveOptions).addServerFlags)...),
			)
		},
	}, func(ctx context.Context, _ []string) error { return runDemo(ctx, env, opts) })
	cmd.Flags().BoolVar(&opts.noServe, "no-serve", false, "exit after showing the results")
	opts.serve.addServerFlags(cmd.Flags())
	// A real shop's configured archive must not be fed into the demo.
	markOnceOnly(cmd.Flags(), "data-dir")
	return cmd
}

func runDemo(ctx context.Context, env *Env, opts demoOptions) error {
	url, err := localnode.Default(env.Getenv).Up(ctx)
	if err != nil {
		return err
	}
	env.cluster, env.prefix, env.sections = cluster.Config{URLs: []string{url}}, "demo", sections{}
	s, err := env.writer(ctx)
	if err != nil {
		return err
	}
	env.notef("Importing a generated homeware shop")
	var output importOutput
	if output.Result, err = importDemo(ctx, s); err != nil {
		return err
	}
	synced, err := syncer.Run(ctx, s, env.syncOptions(nil))
	if output.Sync = &synced; err != nil {
		return err
	}
	if err := env.finishImport(output, false, nil); err != nil {
		return err
	}
	if !env.json {
		if err := showDemo(ctx, env, s); err != nil {
			return err
		}
	}
	if opts.noServe {
		return nil
	}
	if opts.serve.Listen == defaultListen {
		opts.serve.Listen = fmt.Sprint("127.0.0.1:", localnode.FreePort(8080))
	}
	opts.serve.settings = addSettingsFlags(env, new(cobra.Command).Flags())
	env.notef("Press Ctrl-C to stop serving; `recs local down` then stops the node.")
	return runServe(ctx, env, s, opts.serve)
}

// importDemo replaces the last demo's records, whose dates have aged, and leaves any others.
func importDemo(ctx context.Context, s *storage.Shop) (result importer.Result, err error) {
	history, err := s.Imports.Load(ctx)
	for _, entry := range history.Imports {
		if err == nil && !entry.Deleted && strings.Contains(entry.Files[0], demoFolder) {
			_, err = importer.Selection{Import: entry.ID}.Delete(ctx, s)
		}
	}
	dir, tempErr := os.MkdirTemp("", demoFolder)
	if err := errors.Join(err, tempErr); err != nil {
		return result, err
	}
	defer os.RemoveAll(dir)
	shop := sample.Shop{Seed: 1, Products: 360, End: time.Now(), Days: 90}
	for name, write := range map[string]func(io.Writer){
		"categories.csv": shop.WriteCategories, "shops.csv": shop.WriteShops, "products.csv": shop.WriteProducts,
		"orders.csv":   func(out io.Writer) { shop.WriteOrders(out, 0, 8000) },
		"events.jsonl": func(out io.Writer) { shop.WriteEvents(out, 60_000) },
	} {
		err = errors.Join(err, sample.WriteFile(filepath.Join(dir, name), write))
	}
	files, _, findErr := input.Find([]string{dir}, nil)
	if err := errors.Join(err, findErr); err != nil {
		return result, err
	}
	prepared, err := importer.Prepare(files, importer.Options{})
	if err != nil {
		return result, err
	}
	return prepared.Run(ctx, s)
}

func showDemo(ctx context.Context, env *Env, s *storage.Shop) error {
	const product, rows = "SKU-00001", 5
	stored, err := serving.Open(ctx, s, nil)
	if err != nil {
		return err
	}
	list, err := stored.Recommender(stored).Recommend(ctx, recommend.Request{Products: []string{product}, Limit: rows})
	if err != nil {
		return err
	}
	env.linef("\nBought with a coffee grinder:  recs recommend %s --prefix demo\n", product)
	env.printList(list)
	result, err := report.Run(ctx, s, report.Request{Name: "zero-results", Limit: rows})
	if err != nil {
		return err
	}
	env.linef("\nSearches that found nothing:  recs report zero-results --prefix demo\n")
	env.printReport(result)
	env.linef("")
	return nil
}
