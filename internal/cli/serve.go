package cli

import (
	"context"
	"time"

	"github.com/rs/zerolog"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"golang.org/x/sync/errgroup"

	"recs/internal/dashboard"
	"recs/internal/events/archive"
	"recs/internal/events/collector"
	"recs/internal/listcache"
	"recs/internal/server"
	"recs/internal/setup"
	"recs/internal/store"
)

const defaultListen = "127.0.0.1:8080"

type serveOptions struct {
	server.Options
	panels                        string
	sync                          bool
	repeat                        repeatFlags
	settings                      *settingsFlags
	cacheMiB, backlogMiB, rollMiB int
}

func (o *serveOptions) addServerFlags(flags *pflag.FlagSet) {
	flags.StringVar(&o.Listen, "listen", defaultListen, "the `address` to listen on")
	addDataDirFlag(flags, &o.Collector.DataDir)
	flags.StringVar(&o.AdminToken, "admin-token", "", "the token for reports and the dashboard; better as RECS_ADMIN_TOKEN (default: a new one, in the printed link)")
}

func newServeCommand(env *Env) *cobra.Command {
	var opts serveOptions
	cmd := command(&cobra.Command{
		Use:   "serve",
		Short: "Serve the API, the event collector and the dashboard",
		Long: `Serve the API, the event collector and the dashboard. It starts, and takes events, while the
cluster is down. With --sync it also takes the settings of "recs sync".`,
		Example: "  recs serve --sync\n  RECS_ADMIN_TOKEN=... recs serve --listen :8080 --storefront-key shop --origins https://shop.example",
	}, func(ctx context.Context, _ []string) error {
		s, err := env.writer(ctx)
		if err != nil {
			return err
		}
		return runServe(ctx, env, s, opts)
	})
	flags := cmd.Flags()
	opts.addServerFlags(flags)
	flags.StringVar(&opts.StorefrontKey, "storefront-key", "", "the key that a shop's pages send; needed off loopback")
	flags.StringVar(&opts.SigningSecret, "signing-secret", "", "the secret with which the shop's backend signs customers' ids; better as RECS_SIGNING_SECRET")
	flags.StringSliceVar(&opts.Origins, "origins", nil, "the `origins` whose pages may read replies (CORS)")
	flags.StringSliceVar(&opts.StorefrontFilters, "storefront-filters", []string{"category", "seller_id", "brand", "color", "colour", "size"}, "the catalogue `fields` that the storefront may filter on")
	flags.StringSliceVar(&opts.FacetIndices, "facet-indices", nil, "`indices` besides recs's own that the admin may facet")
	flags.StringVar(&opts.TLSCert, "tls-cert", "", "a PEM `file` with the certificate chain")
	flags.StringVar(&opts.TLSKey, "tls-key", "", "a PEM `file` with its key")
	flags.StringVar(&opts.panels, "panels", "", "a JSON `file` of further dashboard pages and panels")
	flags.IntVar(&opts.cacheMiB, "cache-size", listcache.DefaultBytes>>20, "the size of the cache of lists, in `MiB`")
	flags.IntVar(&opts.Collector.MaxRate, "max-rate", collector.DefaultMaxRate, "the most events to accept in a second")
	flags.IntVar(&opts.backlogMiB, "max-backlog", collector.DefaultMaxBacklog>>20, "the `MiB` of events awaiting the cluster at which more are refused")
	flags.IntVar(&opts.rollMiB, "roll-size", archive.DefaultRollBytes>>20, "close an archive file at this many `MiB`")
	durationVar(flags, &opts.Collector.RollAfter, "roll-after", archive.DefaultRollAfter, "close an archive file at this age")
	retentionVar(flags, &opts.Collector.Retention, "retention",
		"delete months of indexed events older than this (default: keep all)")
	retentionVar(flags, &opts.Collector.ArchiveRetention, "archive-retention",
		"delete archive files older than this (default: keep all)")
	flags.BoolVar(&opts.sync, "sync", false, "also sync, whenever something changes or by --schedule")
	opts.repeat.add(flags)
	addLayoutFlags(flags, &opts.Collector.Layout)
	opts.settings = addHiddenSettingsFlags(env, flags)
	return cmd
}

func runServe(ctx context.Context, env *Env, s store.Store, opts serveOptions) (err error) {
	if min(opts.cacheMiB, opts.backlogMiB, opts.rollMiB, opts.Collector.MaxRate) < 0 {
		return usagef("sizes and rates cannot be negative")
	}
	if opts.Change, err = opts.settings.change(); err != nil {
		return err
	}
	next, err := opts.repeat.next()
	if err != nil {
		return err
	}
	if opts.Pages, err = dashboard.Load(opts.panels); err != nil {
		return asUsage(err)
	}
	opts.Version, opts.CacheBytes = buildVersion(), uint64(opts.cacheMiB)<<20
	opts.Collector.MaxBacklog, opts.Collector.RollBytes = int64(opts.backlogMiB)<<20, int64(opts.rollMiB)<<20
	opts.Collector.DataDir, opts.Collector.Events = env.dataDir(opts.Collector.DataDir), env.sections.Events
	web, err := server.Listen(ctx, s, opts.Options)
	if err != nil {
		return err
	}
	// A reader that has gone away is no reason to stop serving.
	_ = env.print(struct {
		URL       string `json:"url"`
		Dashboard string `json:"dashboard"`
	}{web.URL(), web.DashboardLink()}, func() { env.linef("Dashboard: %s", web.DashboardLink()) })
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error { return web.Run(ctx) })
	// The collector installs what is missing, so until then the scheduler only waits.
	for opts.sync && ctx.Err() == nil {
		if _, err = setup.Open(ctx, s); err == nil {
			err = env.repeatSync(ctx, s, env.syncOptions(opts.Change), opts.repeat.gap, next)
		}
		zerolog.Ctx(ctx).Debug().Err(err).Msg("not syncing")
		_ = store.Sleep(ctx, time.Second)
	}
	return group.Wait()
}
