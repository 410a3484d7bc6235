package upgrade

import (
	"context"

	"recs/internal/lists/rank"
	"recs/internal/storage"
)

// format1 migrates what format 1 stored.
type format1 struct {
	shop *storage.Shop
}

// numberTombstones makes each collector scrub its folder once, which format 1 left to chance.
func (m format1) numberTombstones(ctx context.Context) error {
	_, err := m.shop.Tombstones.Update(ctx, func(tombstones *storage.Tombstones) {
		if len(tombstones.Hashes) > 0 && tombstones.ForgetRevision == 0 {
			tombstones.Revision++
			tombstones.ForgetRevision = tombstones.Revision
		}
	})
	return err
}

func (m format1) disguiseOrders(ctx context.Context) error {
	kept, err := m.shop.Settings.Load(ctx)
	if err != nil {
		return err
	}
	// The settings are about to lose the names of those who were forgotten.
	tombstones, err := m.shop.Tombstones.Update(ctx, func(tombstones *storage.Tombstones) {
		tombstones.ExcludeForgotten(kept.ExcludeCustomers)
	})
	if err != nil {
		return err
	}
	if err := m.shop.OrderLines.RenameCustomers(ctx, tombstones.OrderCustomer); err != nil {
		return err
	}
	if err := m.shop.Orders.RenameCustomers(ctx, tombstones.OrderCustomer); err != nil {
		return err
	}
	return m.shop.Settings.Disguise(ctx)
}

// keepRanking keeps the default of format 1, so that an upgrade reorders no shop's lists unasked.
func (m format1) keepRanking(ctx context.Context) error {
	return m.shop.Settings.KeepRanking(ctx, rank.ByCount)
}
