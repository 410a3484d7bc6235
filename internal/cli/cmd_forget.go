package cli

import (
	"context"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"recs/internal/lists/settings"
	"recs/internal/lists/syncer"
	"recs/internal/privacy"
	"recs/internal/storage"
	"recs/internal/storage/install"
)

const beyondReach = "Out of recs's reach: snapshots, copies of archives that --archive does not name, " +
	"rejects files, and the files that were imported."

// customerFlags say where to look for a customer.
type customerFlags struct {
	dataDir  string
	archives []string
	excluded []string
}

func (f *customerFlags) add(flags *pflag.FlagSet) {
	flags.StringVar(&f.dataDir, "data-dir", "",
		"a collector's data `folder` as seen from here, if it is not where the collector saw it")
	flags.StringArrayVar(&f.archives, "archive", nil, "a `folder` with a copy of an archive")
	// A configured exclusion counts before any sync has kept it.
	flags.StringSliceVar(&f.excluded, "exclude-customers", nil, "as for sync")
	flags.Lookup("exclude-customers").Hidden = true
}

func (f *customerFlags) request(ctx context.Context, env *Env, s *storage.Shop, customer string) (privacy.Request, error) {
	request := privacy.Request{
		Customer:     strings.TrimSpace(customer),
		DataDir:      env.dataDir(ctx, s, f.dataDir),
		Archives:     f.archives,
		CustomerPath: env.sections.Events.CustomerPath(),
		Change:       func(given *settings.Settings) { given.ExcludeCustomers = f.excluded },
	}
	if request.Customer == "" {
		return request, usagef("the customer's id is empty")
	}
	// A folder that is only configured may be one that no collector has made yet.
	if _, err := os.Stat(request.DataDir); os.IsNotExist(err) && !env.typed.has("data-dir") {
		request.DataDir = ""
	}
	return request, nil
}

type forgetOptions struct {
	where  customerFlags
	wait   time.Duration
	dryRun bool
}

func newForgetCommand(env *Env) *cobra.Command {
	var opts forgetOptions
	cmd := command(&cobra.Command{
		Use:   "forget CUSTOMER",
		Short: "Erase one customer",
		Long: `Erase a customer, by id or e-mail address: delete their events and what was derived from them,
take their id off their orders, and have every collector scrub its files. A hashed tombstone keeps
them from coming back. The exit code is 0 only if they are gone; what was not reached is named.`,
		Example: "  recs forget 1042 --dry-run\n  recs forget 1042 --archive /backup/web-2",
		Args:    needs("one customer's id", 1),
	}, func(ctx context.Context, arguments []string) error { return runForget(ctx, env, opts, arguments[0]) })
	flags := cmd.Flags()
	flags.BoolVar(&opts.dryRun, "dry-run", false, "count what would be erased, and erase nothing")
	opts.where.add(flags)
	durationVar(flags, &opts.wait, "wait", defaultWait, "how long to wait for each import, sync or collector")
	flags.BoolP("yes", "y", false, "accepted for scripts; forget does not ask")
	markOnceOnly(flags, "yes", "dry-run")
	return cmd
}

func runForget(ctx context.Context, env *Env, opts forgetOptions, customer string) error {
	s, err := env.installedWriter(ctx)
	if err != nil {
		return err
	}
	request, err := opts.where.request(ctx, env, s, customer)
	if err != nil {
		return err
	}
	if opts.dryRun {
		return previewForget(ctx, env, s, request)
	}
	request.Wait = opts.wait
	erased, err := privacy.Forget(ctx, s, request)
	if err != nil {
		return fmt.Errorf("%w (the customer may not be gone yet; running this again finishes it)", err)
	}
	if err := syncer.DropCache(env.cacheDir(), s); err != nil {
		return err
	}

	env.noteUnreached(erased.Unreached)
	err = env.print(erased, func() {
		env.linef("Deleted %d events and %d archived ones, and took the id off %d order lines.",
			erased.Events, erased.ArchiveEvents, erased.OrderLines)
	})
	if err == nil && len(erased.Unreached) > 0 {
		return fmt.Errorf("the customer may remain in %d places that were not reached", len(erased.Unreached))
	}
	return err
}

func previewForget(ctx context.Context, env *Env, s *storage.Shop, request privacy.Request) error {
	holdings, err := privacy.Find(ctx, s, request)
	if err != nil {
		return err
	}
	erasure := holdings.Erasure()
	env.noteUnreached(erasure.Unreached)
	return env.print(erasure, func() {
		env.linef("Would delete %d events and %d archived ones, and take the id off %d order lines. Nothing was erased.",
			erasure.Events, erasure.ArchiveEvents, erasure.OrderLines)
	})
}

func (e *Env) noteUnreached(places []string) {
	for _, place := range places {
		e.notef("Not reached: %s", place)
	}
	e.notef(beyondReach)
}

func newCustomerCommand(env *Env) *cobra.Command {
	var where customerFlags
	cmd := command(&cobra.Command{
		Use:   "customer CUSTOMER",
		Short: "Print all that recs holds on one customer",
		Long: `Print a customer's order lines, their events, and their lines in the archives that can be read
from here, given their id or e-mail address.`,
		Example: "  recs customer 1042\n  recs customer ada@example.org --json > ada.json",
		Args:    needs("one customer's id", 1),
	}, func(ctx context.Context, arguments []string) error { return runCustomer(ctx, env, where, arguments[0]) })
	where.add(cmd.Flags())
	return cmd
}

func runCustomer(ctx context.Context, env *Env, where customerFlags, customer string) error {
	s, err := env.reader(ctx)
	if err != nil {
		return err
	}
	if _, err := install.Open(ctx, s); err != nil {
		return err
	}
	request, err := where.request(ctx, env, s, customer)
	if err != nil {
		return err
	}
	holdings, err := privacy.Find(ctx, s, request)
	if err != nil {
		return err
	}
	env.noteUnreached(holdings.Unreached)
	return env.print(holdings, func() { env.printHoldings(holdings) })
}

func (e *Env) printHoldings(holdings privacy.Holdings) {
	e.linef("Customer %s", holdings.Customer)
	if holdings.StoredAs != holdings.Customer {
		e.linef("Stored as %s", holdings.StoredAs)
	}
	if holdings.Forgotten {
		e.linef("Was forgotten, and has a hashed tombstone.")
	}
	if holdings.Excluded {
		e.linef("Is named in the setting exclude-customers.")
	}
	section := func(title string, records []jsontext.Value) {
		e.linef("\n%s: %d", title, len(records))
		for _, record := range records {
			e.linef("%s", record)
		}
	}
	section("Order lines", holdings.OrderLines)
	section("Events", holdings.Events)
	section("Archived events", holdings.Archived)
}
