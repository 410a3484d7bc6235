package guard

import (
	"context"

	"recs/internal/cluster"
	"recs/internal/privacy/erase"
	"recs/internal/storage"
)

// document is a storage.Document.
type document[T any] interface {
	Load(ctx context.Context) (T, error)
	LoadVersion(ctx context.Context) (T, cluster.Version, error)
	LoadField(ctx context.Context, field string) (T, cluster.Version, error)
	Update(ctx context.Context, change func(*T)) (T, error)
}

// state is what writers and erasures share of a shop.
type state struct {
	tombstones document[storage.Tombstones]
	writers    document[storage.Writers]
	// eraseStragglers erases every forgotten customer whom a document still names.
	eraseStragglers func(context.Context, *storage.Tombstones) error
	// notInstalled is the error for a shop that was torn down.
	notInstalled error
}

func stateOf(shop *storage.Shop) state {
	return state{
		tombstones: shop.Tombstones,
		writers:    shop.Writers,
		eraseStragglers: func(ctx context.Context, tombstones *storage.Tombstones) error {
			return erase.Stragglers(ctx, shop, tombstones)
		},
		notInstalled: shop.NotInstalled(),
	}
}
