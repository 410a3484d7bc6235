// Package migrate runs the migrations that bring what an older build stored up to this build's format.
package migrate

import (
	"context"
	"fmt"
	"time"

	"github.com/rs/zerolog"

	"recs/internal/storage"
)

// Migration is one step. It may be killed at any point and run again, so it must take up its own half-done work.
type Migration struct {
	// What completes the sentence "recs is about to ...".
	What string
	Run  func(context.Context) error
}

// Plan is how to migrate one shop.
type Plan struct {
	// Define installs this build's mappings and pipelines, and raises the format so that older builds keep off.
	Define func(context.Context) error
	// Migrations are all that there have ever been, oldest first. A new one goes last.
	Migrations []Migration
	// Wait is how long to wait for another process's migration, or for an older build's sync.
	Wait time.Duration
}

// Leases let one process at a time do a job.
type Leases interface {
	Hold(ctx context.Context, lease storage.Lease, work func(context.Context) error) error
}

// Installation is where the number of finished migrations is kept.
type Installation interface {
	Load(ctx context.Context) (storage.Installation, error)
	Update(ctx context.Context, change func(*storage.Installation)) (storage.Installation, error)
}

// Run does the migrations that are not done yet, in order, and records each as it ends.
// It costs one request where there is nothing to do, or nothing is installed.
func (p Plan) Run(ctx context.Context, installation Installation, leases Leases) error {
	installed, err := installation.Load(ctx)
	if err != nil || !installed.NeedsMigration() {
		return err
	}
	return leases.Hold(ctx, storage.Lease{Job: storage.UpgradeJob, Wait: p.Wait}, func(ctx context.Context) error {
		// An older build knows no lease for upgrades, but does not sync while it cannot get this one.
		return leases.Hold(ctx, storage.Lease{Job: storage.SyncJob, Wait: p.Wait}, func(ctx context.Context) error {
			return p.runPending(ctx, installation)
		})
	})
}

func (p Plan) runPending(ctx context.Context, installation Installation) error {
	// Another process may have done the work while this one waited.
	installed, err := installation.Load(ctx)
	if err != nil || !installed.NeedsMigration() {
		return err
	}
	if err := p.Define(ctx); err != nil {
		return fmt.Errorf("upgrade the definitions to format %d: %w", storage.Format, err)
	}
	for number := installed.Migrated; number < len(p.Migrations); number++ {
		migration := p.Migrations[number]
		zerolog.Ctx(ctx).Info().Msgf("upgrading to format %d, step %d of %d: %s",
			storage.Format, number+1, len(p.Migrations), migration.What)
		if err := migration.Run(ctx); err != nil {
			return fmt.Errorf("upgrade to format %d, and %s: %w", storage.Format, migration.What, err)
		}
		_, err := installation.Update(ctx, func(installed *storage.Installation) {
			installed.Migrated = max(installed.Migrated, number+1)
		})
		if err != nil {
			return err
		}
	}
	return nil
}
