package upgrade

import (
	"context"
	"time"

	"recs/internal/lists/assortment"
	"recs/internal/storage"
)

// progress1 is what matters of the state document in which format 1 kept a sync's progress.
type progress1 struct {
	Mark      int64               `json:"mark"`
	Published storage.Fingerprint `json:"published"`
	Lists     int                 `json:"lists"`
	GroupedAt time.Time           `json:"grouped_at"`
	RankedAt  time.Time           `json:"ranked_at"`
}

// applyTo keeps what `status` shows. It leaves the method of grouping
// and the lists' inputs empty, so that the next sync makes everything anew.
func (p progress1) applyTo(checkpoint *storage.Checkpoint) {
	checkpoint.Grouping = storage.Grouping{Watermark: p.Mark, At: p.GroupedAt}
	checkpoint.Published = map[storage.ListKind]storage.Publication{
		storage.BoughtTogether: {Index: p.Published, Paired: p.Lists, At: p.RankedAt},
	}
}

func (m format1) convertProgress(ctx context.Context) error {
	old, err := storage.StateDocument[progress1](m.shop, "sync").Load(ctx)
	if err != nil {
		return err
	}
	// Either the shop was never synced, or its progress is converted already.
	if old.GroupedAt.IsZero() {
		return nil
	}
	products, err := m.shop.Assortment.Load(ctx)
	if err != nil {
		return err
	}
	_, err = m.shop.Checkpoint.Update(ctx, func(checkpoint *storage.Checkpoint) {
		old.applyTo(checkpoint)
		checkpoint.Findings = products.Offer(assortment.Choices{}).Findings()
	})
	return err
}
