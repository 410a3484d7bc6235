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
	"recs/internal/events/flume"
	"recs/internal/events/placement"
	"recs/internal/events/remote"
	"recs/internal/lists/holdout"
	"recs/internal/lists/listcache"
	"recs/internal/lists/settings"
	"recs/internal/ops/upgrade"
	"recs/internal/server"
	"recs/internal/server/dashboard"
	"recs/internal/storage"
	"recs/internal/storage/install"
)

const (
	defaultListen = "127.0.0.1:8080"
	mebibyte      = 1 << 20
)

var defaultStorefrontFilters = []string{
	"category", "seller_id", "brand", "color", "colour", "size", "lang", "language", "locale", "price",
}

// defaultStorefrontFields are what any shop's pages show anyway.
var defaultStorefrontFields = []string{"price", "currency", "image", "url", "brand", "category"}

type serveOptions struct {
	// server has what flags give as it is. serverOptions adds the rest.
	server     server.Options
	panels     string
	cacheMiB   int
	backlogMiB int
	rollMiB    int
	layout     storage.Layout
	flume      flume.Options
	archiveURL string

	sync     bool
	repeat   repeatFlags
	settings settingsFlags
}

func newServeCommand(env *Env) *cobra.Command {
	var opts serveOptions
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Serve the API, the event collector and the dashboard",
		Long: `Serve the API, the event collector and the dashboard. It starts, and takes events, while the
cluster is down. With --sync it also takes the settings of "recs sync".`,
		Example: `  recs serve --sync
  RECS_ADMIN_TOKEN=... recs serve --listen :8080 --storefront-key shop --origins https://shop.example`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return runServe(cmd.Context(), env, opts)
		},
	}
	flags := cmd.Flags()
	opts.addBasicFlags(flags)
	opts.addAPIFlags(flags)
	opts.addCollectorFlags(flags)
	addFlumeFlags(flags, &opts.flume)
	flags.BoolVar(&opts.sync, "sync", false, "also sync, whenever something changes or by --schedule")
	opts.repeat.add(flags)
	addLayoutFlags(flags, &opts.layout)
	opts.settings.addHidden(flags)
	return cmd
}

// defaultServeOptions are for a command that serves without the API's and the collector's flags.
func defaultServeOptions() serveOptions {
	var opts serveOptions
	// Adding a flag sets its variable to its default.
	var unused pflag.FlagSet
	opts.addAPIFlags(&unused)
	opts.addCollectorFlags(&unused)
	return opts
}

// addBasicFlags adds those that the demo takes too.
func (o *serveOptions) addBasicFlags(flags *pflag.FlagSet) {
	flags.StringVar(&o.server.Listen, "listen", defaultListen, "the `address` to listen on")
	addDataDirFlag(flags, &o.server.Collector.DataDir)
	flags.StringVar(&o.server.AdminToken, "admin-token", "", "the token for reports and the dashboard; "+
		"better as RECS_ADMIN_TOKEN (default: a new one, in the printed link)")
}

func (o *serveOptions) addAPIFlags(flags *pflag.FlagSet) {
	api := &o.server
	flags.StringVar(&api.ViewerToken, "viewer-token", "",
		"a token that reads all but customers' own data, and changes nothing; better as RECS_VIEWER_TOKEN")
	flags.StringVar(&api.StorefrontKey, "storefront-key", "", "the key that a shop's pages send; needed off loopback")
	flags.StringVar(&api.IngestKey, "ingest-key", "",
		"the key with which the shop's backend posts trusted events; better as RECS_INGEST_KEY")
	flags.StringVar(&api.SigningSecret, "signing-secret", "",
		"the secret with which the shop's backend signs customers' ids; better as RECS_SIGNING_SECRET")
	flags.StringSliceVar(&api.Origins, "origins", nil,
		"the only `origins` whose pages may read replies (default: any, on the storefront's routes)")
	flags.StringSliceVar(&api.StorefrontFilters, "storefront-filters", defaultStorefrontFilters,
		"the catalogue `fields` that the storefront may filter on")
	flags.StringSliceVar(&api.StorefrontFields, "storefront-fields", defaultStorefrontFields,
		"the catalogue `fields` that the storefront may ask for")
	flags.IntVar((*int)(&api.Holdout), "holdout", 0,
		"the `percent` of visitors who get no lists, for \"recs report holdout\" to compare with the rest")
	flags.StringSliceVar(&api.FacetIndices, "facet-indices", nil,
		"`indices` besides recs's own that the admin may facet")
	flags.StringVar(&api.TLSCert, "tls-cert", "", "a PEM `file` with the certificate chain")
	flags.StringVar(&api.TLSKey, "tls-key", "", "a PEM `file` with its key")
	flags.StringVar(&o.panels, "panels", "", "a JSON `file` of further dashboard pages and panels")
	flags.IntVar(&o.cacheMiB, "cache-size", listcache.DefaultBytes/mebibyte, "the size of the cache of lists, in `MiB`")
}

func (o *serveOptions) addCollectorFlags(flags *pflag.FlagSet) {
	events := &o.server.Collector
	flags.IntVar(&events.MaxRate, "max-rate", collector.DefaultMaxRate, "the most events to accept in a second")
	flags.IntVar(&events.VisitorRate, "visitor-rate", collector.DefaultVisitorRate,
		"the most public events to accept in a second from one visitor; one address may send 40 times as many")
	flags.IntVar(&o.backlogMiB, "max-backlog", collector.DefaultMaxBacklog/mebibyte,
		"the `MiB` of events awaiting the cluster at which more are refused")
	flags.IntVar(&o.rollMiB, "roll-size", archive.DefaultRollBytes/mebibyte, "close an archive file at this many `MiB`")
	durationVar(flags, &events.RollAfter, "roll-after", archive.DefaultRollAfter, "close an archive file at this age")
	retentionVar(flags, &events.Retention, "retention",
		"delete months of indexed events older than this (default: keep all)")
	retentionVar(flags, &events.ArchiveRetention, "archive-retention",
		"delete archive files older than this (default: keep all)")
	flags.StringVar(&o.archiveURL, "archive-url", "", "upload each closed archive file to this hdfs:// or s3:// `URL`")
	flags.BoolVar(&events.RemoveUploaded, "remove-uploaded", false,
		"delete the local copy of an archive file once its upload is checked")
}

func (o *serveOptions) refuseNoEffect(typed typedFlags) error {
	return typed.refuse(
		noEffect(!o.sync, "without --sync", append(allSettings(), "schedule", "min-gap")...),
		noEffect(o.repeat.schedule != "", "with --schedule", "min-gap"),
		flumeFlagsNeedAnAddress(o.flume),
		noEffect(o.archiveURL == "", "without --archive-url", "remove-uploaded"),
	)
}

// serverOptions checks the server's flags, and completes its options.
func (o *serveOptions) serverOptions(ctx context.Context, env *Env, shop *storage.Shop) (server.Options, error) {
	options := o.server
	if min(o.cacheMiB, o.backlogMiB, o.rollMiB, options.Collector.MaxRate, options.Collector.VisitorRate) < 0 {
		return server.Options{}, usagef("sizes and rates cannot be negative")
	}
	if options.Holdout < 0 || options.Holdout > holdout.Everyone {
		return server.Options{}, usagef("--holdout is a percentage, from 0 to 100")
	}
	pages, err := dashboard.Load(o.panels)
	if err != nil {
		return server.Options{}, asUsage(err)
	}
	if o.archiveURL != "" {
		options.Collector.Remote, err = remote.Open(o.archiveURL, env.Getenv)
		if err != nil {
			return server.Options{}, asUsage(err)
		}
	}
	options.Pages = pages
	options.Version = buildVersion()
	options.CacheBytes = uint64(o.cacheMiB) * mebibyte

	options.Collector.MaxBacklog = int64(o.backlogMiB) * mebibyte
	options.Collector.RollBytes = int64(o.rollMiB) * mebibyte
	options.Collector.DataDir = env.dataDir(ctx, shop, options.Collector.DataDir)
	options.Collector.Events = env.sections.events
	options.Collector.Catalog = placement.NewCatalog(shop)
	options.Collector.Install = installAndRecordShare(shop, o.layout, options.Holdout)
	return options, nil
}

// upgradeAndInstall is for the collector to call once the cluster answers, which may be long after the start.
func upgradeAndInstall(ctx context.Context, shop *storage.Shop, layout storage.Layout) error {
	if err := upgrade.Run(ctx, shop); err != nil {
		return err
	}
	_, err := install.Ensure(ctx, shop, layout)
	return err
}

type serveOutput struct {
	URL       string `json:"url"`
	Dashboard string `json:"dashboard"`
	Flume     string `json:"flume,omitempty"`
}

func runServe(ctx context.Context, env *Env, opts serveOptions) error {
	if err := opts.refuseNoEffect(env.typed); err != nil {
		return err
	}
	shop, err := env.announcedShop(ctx)
	if err != nil {
		return err
	}
	return serveShop(ctx, env, opts, shop)
}

// serveShop returns when ctx ends or the server fails.
func serveShop(ctx context.Context, env *Env, opts serveOptions, shop *storage.Shop) error {
	options, err := opts.serverOptions(ctx, env, shop)
	if err != nil {
		return err
	}
	change, err := opts.settings.change(env.sections)
	if err != nil {
		return err
	}
	when, err := opts.repeat.repetition()
	if err != nil {
		return err
	}
	var addresses serveOutput
	if opts.flume.Listen != "" {
		listener, err := flume.Bind(opts.flume)
		if err != nil {
			return err
		}
		defer listener.Close()
		options.Collector.Listeners = append(options.Collector.Listeners, listener)
		addresses.Flume = listener.Address()
	}
	web, err := server.Listen(ctx, shop, options)
	if err != nil {
		return err
	}
	addresses.URL = web.URL()
	addresses.Dashboard = web.DashboardLink()
	// A reader that has gone away is no reason to stop serving.
	_ = env.out.result(addresses, func() { env.out.linef("Dashboard: %s", addresses.Dashboard) })
	if addresses.Flume != "" {
		env.out.notef("Flume: %s", addresses.Flume)
	}
	if options.SampleStorefront != nil {
		env.out.notef("Sample storefront: %s/shop/", addresses.URL)
	}

	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error { return web.Run(ctx) })
	if opts.sync {
		keepSyncing(ctx, shop, func() error {
			return syncRepeatedly(ctx, env.out, shop, env.syncerOptions(change), when)
		})
	} else {
		warnOfUnsyncedSettings(ctx, shop, change)
	}
	return group.Wait()
}

// warnOfUnsyncedSettings says nothing if the cluster is down, since the server must start without it.
func warnOfUnsyncedSettings(ctx context.Context, shop *storage.Shop, change settings.Change) {
	shop = shop.Impatient()
	kept, err := shop.Settings.Load(ctx)
	if err != nil {
		return
	}
	given, err := shop.Settings.Changed(ctx, kept, change)
	if err != nil || given.Equal(kept) {
		return
	}
	zerolog.Ctx(ctx).Warn().Msg("the configured settings differ from those of the last sync, which are " +
		"the ones that are served; `recs sync` with this configuration applies them")
}

// keepSyncing outlives even a failure that no retry can mend, since the server must go on taking events.
func keepSyncing(ctx context.Context, shop *storage.Shop, repeatSync func() error) {
	complain := rate.Sometimes{Interval: time.Minute}
	for ctx.Err() == nil {
		err := syncIfInstalled(ctx, shop, repeatSync)
		if err != nil && !errors.Is(err, storage.ErrNotInstalled) && ctx.Err() == nil {
			complain.Do(func() { zerolog.Ctx(ctx).Error().Err(err).Msg("cannot sync, so the lists are going stale") })
		}
		_ = pause.For(ctx, time.Second)
	}
}

// syncIfInstalled leaves installing and upgrading to the collector.
func syncIfInstalled(ctx context.Context, shop *storage.Shop, repeatSync func() error) error {
	installed, err := install.Open(ctx, shop)
	if err != nil {
		return err
	}
	if installed.NeedsMigration() {
		return nil
	}
	return repeatSync()
}
