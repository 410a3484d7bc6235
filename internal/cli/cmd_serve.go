package cli

import (
	"context"
	"errors"
	"time"

	"github.com/rs/zerolog"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"golang.org/x/sync/errgroup"
	"golang.org/x/time/rate"

	"recs/internal/base/pause"
	"recs/internal/events/archive"
	"recs/internal/events/collector"
	"recs/internal/events/placement"
	"recs/internal/lists/listcache"
	"recs/internal/lists/settings"
	"recs/internal/ops/upgrade"
	"recs/internal/server"
	"recs/internal/server/dashboard"
	"recs/internal/storage"
	"recs/internal/storage/install"
)

const defaultListen = "127.0.0.1:8080"

type serveOptions struct {
	server.Options
	layout                        storage.Layout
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
		if err := opts.refuseNoEffect(env.typed); err != nil {
			return err
		}
		s, err := env.announced(ctx)
		if err != nil {
			return err
		}
		return runServe(ctx, env, s, opts)
	})
	flags := cmd.Flags()
	opts.addServerFlags(flags)
	flags.StringVar(&opts.StorefrontKey, "storefront-key", "", "the key that a shop's pages send; needed off loopback")
	flags.StringVar(&opts.IngestKey, "ingest-key", "",
		"the key with which the shop's backend posts trusted events; better as RECS_INGEST_KEY")
	flags.StringVar(&opts.SigningSecret, "signing-secret", "", "the secret with which the shop's backend signs customers' ids; better as RECS_SIGNING_SECRET")
	flags.StringSliceVar(&opts.Origins, "origins", nil, "the `origins` whose pages may read replies (CORS)")
	flags.StringSliceVar(&opts.StorefrontFilters, "storefront-filters", []string{"category", "seller_id", "brand", "color", "colour", "size", "lang", "language", "locale"}, "the catalogue `fields` that the storefront may filter on")
	flags.StringSliceVar(&opts.FacetIndices, "facet-indices", nil, "`indices` besides recs's own that the admin may facet")
	flags.StringVar(&opts.TLSCert, "tls-cert", "", "a PEM `file` with the certificate chain")
	flags.StringVar(&opts.TLSKey, "tls-key", "", "a PEM `file` with its key")
	flags.StringVar(&opts.panels, "panels", "", "a JSON `file` of further dashboard pages and panels")
	flags.IntVar(&opts.cacheMiB, "cache-size", listcache.DefaultBytes>>20, "the size of the cache of lists, in `MiB`")
	flags.IntVar(&opts.Collector.MaxRate, "max-rate", collector.DefaultMaxRate, "the most events to accept in a second")
	flags.IntVar(&opts.Collector.VisitorRate, "visitor-rate", collector.DefaultVisitorRate,
		"the most public events to accept in a second from one visitor; one address may send 40 times as many")
	flags.IntVar(&opts.backlogMiB, "max-backlog", collector.DefaultMaxBacklog>>20, "the `MiB` of events awaiting the cluster at which more are refused")
	flags.IntVar(&opts.rollMiB, "roll-size", archive.DefaultRollBytes>>20, "close an archive file at this many `MiB`")
	durationVar(flags, &opts.Collector.RollAfter, "roll-after", archive.DefaultRollAfter, "close an archive file at this age")
	retentionVar(flags, &opts.Collector.Retention, "retention",
		"delete months of indexed events older than this (default: keep all)")
	retentionVar(flags, &opts.Collector.ArchiveRetention, "archive-retention",
		"delete archive files older than this (default: keep all)")
	flags.BoolVar(&opts.sync, "sync", false, "also sync, whenever something changes or by --schedule")
	opts.repeat.add(flags)
	addLayoutFlags(flags, &opts.layout)
	opts.settings = addHiddenSettingsFlags(env, flags)
	return cmd
}

func (o *serveOptions) refuseNoEffect(typed typedFlags) error {
	forSyncs := append(settingsFlagNames(), "schedule", "min-gap")
	return typed.refuse(
		noEffect(!o.sync, "without --sync", forSyncs...),
		noEffect(o.repeat.schedule != "", "with --schedule", "min-gap"),
	)
}

// serverOptions completes the server's options from the flags.
func (o *serveOptions) serverOptions(ctx context.Context, env *Env, s *storage.Shop) (server.Options, error) {
	options := o.Options
	if min(o.cacheMiB, o.backlogMiB, o.rollMiB, o.Collector.MaxRate, o.Collector.VisitorRate) < 0 {
		return options, usagef("sizes and rates cannot be negative")
	}
	var err error
	options.Pages, err = dashboard.Load(o.panels)
	if err != nil {
		return options, asUsage(err)
	}
	options.Version = buildVersion()
	options.CacheBytes = uint64(o.cacheMiB) << 20

	options.Collector.MaxBacklog = int64(o.backlogMiB) << 20
	options.Collector.RollBytes = int64(o.rollMiB) << 20
	options.Collector.DataDir = env.dataDir(ctx, s, o.Collector.DataDir)
	options.Collector.Events = env.sections.Events
	options.Collector.Catalog = placement.NewCatalog(s)
	options.Collector.Install = func(ctx context.Context) error {
		if err := upgrade.Run(ctx, s); err != nil {
			return err
		}
		_, err := install.Ensure(ctx, s, o.layout)
		return err
	}
	return options, nil
}

func runServe(ctx context.Context, env *Env, s *storage.Shop, opts serveOptions) error {
	options, err := opts.serverOptions(ctx, env, s)
	if err != nil {
		return err
	}
	change, err := opts.settings.change()
	if err != nil {
		return err
	}
	next, err := opts.repeat.next()
	if err != nil {
		return err
	}
	web, err := server.Listen(ctx, s, options)
	if err != nil {
		return err
	}
	addresses := struct {
		URL       string `json:"url"`
		Dashboard string `json:"dashboard"`
	}{URL: web.URL(), Dashboard: web.DashboardLink()}
	// A reader that has gone away is no reason to stop serving.
	_ = env.print(addresses, func() { env.linef("Dashboard: %s", addresses.Dashboard) })

	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error { return web.Run(ctx) })
	if opts.sync {
		keepSyncing(ctx, s, func() error {
			return env.repeatSync(ctx, s, env.syncOptions(change), opts.repeat.gap, next)
		})
	} else {
		warnOfUnsyncedSettings(ctx, s, change)
	}
	return group.Wait()
}

// warnOfUnsyncedSettings is a courtesy, which a cluster that is down goes without.
func warnOfUnsyncedSettings(ctx context.Context, shop *storage.Shop, change settings.Change) {
	shop = shop.Impatient()
	kept, err := shop.Settings.Load(ctx)
	if err != nil {
		return
	}
	given, err := shop.Settings.Changed(ctx, kept, change)
	if err == nil && !given.Equal(kept) {
		zerolog.Ctx(ctx).Warn().Msg("the configured settings differ from those of the last sync, which are " +
			"the ones that are served; `recs sync` with this configuration applies them")
	}
}

// keepSyncing outlives even a failure that no retry can mend, since the server must go on taking events.
func keepSyncing(ctx context.Context, s *storage.Shop, repeatSync func() error) {
	complain := rate.Sometimes{Interval: time.Minute}
	for ctx.Err() == nil {
		installed, err := install.Open(ctx, s)
		// The collector installs and upgrades, so until then there is only waiting to do.
		if err == nil && !installed.NeedsMigration() {
			err = repeatSync()
		}
		if err != nil && !errors.Is(err, storage.ErrNotInstalled) && ctx.Err() == nil {
			complain.Do(func() { zerolog.Ctx(ctx).Error().Err(err).Msg("cannot sync, so the lists are going stale") })
		}
		_ = pause.For(ctx, time.Second)
	}
}
