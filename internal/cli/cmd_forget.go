package cli

import (
	"context"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"recs/internal/lists/syncer"
	"recs/internal/privacy"
	"recs/internal/storage"
)

type forgetOptions struct {
	where  customerFlags
	wait   time.Duration
	dryRun bool
}

func newForgetCommand(env *Env) *cobra.Command {
	var opts forgetOptions
	cmd := &cobra.Command{
		Use:   "forget CUSTOMER",
		Short: "Erase one customer",
		Long: `Erase a customer, by id or e-mail address: delete their events and what was derived from them,
take their id off their orders, and have every collector scrub its files. A hashed tombstone keeps
them from coming back. The exit code is 0 only if they are gone; what was not reached is named.`,
		Example: `  recs forget 1042 --dry-run
  recs forget 1042 --archive /backup/web-2`,
		Args: needsOne("one customer's id"),
		RunE: func(cmd *cobra.Command, customers []string) error {
			return runForget(cmd.Context(), env, opts, customers[0])
		},
	}
	flags := cmd.Flags()
	flags.BoolVar(&opts.dryRun, "dry-run", false, "count what would be erased, and erase nothing")
	opts.where.add(flags)
	durationVar(flags, &opts.wait, "wait", defaultWait, "how long to wait for each import, sync or collector")
	flags.BoolP("yes", "y", false, "accepted for scripts; forget does not ask")
	markOnceOnly(flags, "yes", "dry-run")
	return cmd
}

func runForget(ctx context.Context, env *Env, opts forgetOptions, customer string) error {
	shop, err := env.openInstalledToWrite(ctx)
	if err != nil {
		return err
	}
	request, err := opts.where.request(ctx, env, shop, customer)
	if err != nil {
		return err
	}
	if opts.dryRun {
		return previewForget(ctx, env.out, shop, request)
	}
	request.Wait = opts.wait
	erased, err := privacy.Forget(ctx, shop, request)
	if err != nil {
		return fmt.Errorf("%w (the customer may not be gone yet; running this again finishes it)", err)
	}
	if err := syncer.DropCache(env.cacheDir(), shop); err != nil {
		return err
	}

	noteUnreached(env.out, erased.Unreached)
	err = env.out.result(erased, func() {
		env.out.linef("Deleted %d events and %d archived ones, and took the id off %d order lines.",
			erased.Events, erased.ArchiveEvents, erased.OrderLines)
	})
	if err != nil {
		return err
	}
	if len(erased.Unreached) > 0 {
		return fmt.Errorf("the customer may remain in %d places that were not reached", len(erased.Unreached))
	}
	return nil
}

func previewForget(ctx context.Context, out *printer, shop *storage.Shop, request privacy.Request) error {
	holdings, err := privacy.Find(ctx, shop, request)
	if err != nil {
		return err
	}
	erasure := holdings.Erasure()
	noteUnreached(out, erasure.Unreached)
	return out.result(erasure, func() {
		out.linef("Would delete %d events and %d archived ones, and take the id off %d order lines. "+
			"Nothing was erased.", erasure.Events, erasure.ArchiveEvents, erasure.OrderLines)
	})
}
