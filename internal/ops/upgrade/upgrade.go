// Package upgrade holds the migrations, which need to know both an older format and today's features.
package upgrade

import (
	"context"
	"errors"
	"fmt"

	"recs/internal/cluster"
	"recs/internal/events/summary"
	"recs/internal/storage"
	"recs/internal/storage/install"
	"recs/internal/storage/migrate"
)

// Migrations are all that there have ever been. A new one goes last, and raises storage.Migrations.
func Migrations(shop *storage.Shop) []migrate.Migration {
	from1 := format1{shop: shop}
	return []migrate.Migration{
		{What: "number the tombstones", Run: from1.numberTombstones},
		{What: "disguise the e-mail addresses of orders", Run: from1.disguiseOrders},
		{What: "give events their new ids, and disguise their e-mail addresses", Run: from1.rewriteEvents},
		{What: "summarise searches and visits anew", Run: summary.New(shop, summary.DefaultWait).Rebuild},
		{What: "split the digest of the products", Run: from1.splitProductDigest},
		{What: "convert the sync's progress", Run: from1.convertProgress},
		{What: "keep ranking by count", Run: from1.keepRanking},
	}
}

// Run brings a shop that an older build installed up to date. It does nothing to any other.
func Run(ctx context.Context, shop *storage.Shop) error {
	plan := migrate.Plan{
		Define:     func(ctx context.Context) error { return installDefinitions(ctx, shop) },
		Migrations: Migrations(shop),
		Wait:       summary.DefaultWait,
	}
	err := plan.Run(ctx, shop.Installation, shop.Leases)
	if !cluster.IsDenied(err) {
		return err
	}
	// A user who may not read the shop cannot know that it is an older one.
	if _, err := shop.Installation.Load(ctx); err != nil {
		return err
	}
	return fmt.Errorf("an older recs stored this shop, and this user may not upgrade it; "+
		"run `recs setup` as one who may: %w", err)
}

func installDefinitions(ctx context.Context, shop *storage.Shop) error {
	if err := checkWritable(ctx, shop.Events); err != nil {
		return err
	}
	_, err := install.Install(ctx, shop, storage.Layout{})
	return err
}

// checkWritable comes before the format is raised, so that a shop which cannot be migrated stays the older build's.
func checkWritable(ctx context.Context, events storage.Events) error {
	unwritable, err := events.Unwritable(ctx)
	if err != nil {
		return err
	}
	var obstacles []error
	for _, index := range unwritable {
		obstacles = append(obstacles, index.Obstacle())
	}
	return errors.Join(obstacles...)
}
