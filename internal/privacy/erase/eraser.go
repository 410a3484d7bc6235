package erase

import (
	"context"
	"time"

	"recs/internal/cluster"
	"recs/internal/events/summary"
	"recs/internal/storage"
)

// eraser has the parts of a shop that an erasure works on.
type eraser struct {
	tombstones tombstoneReader
	events     eventIndices
	summariser eventDeleter
	lines      lineIndex
	orders     orderIndex
	leases     leases
	// wait is how long to wait for a sync that is under way.
	wait time.Duration
}

func newEraser(shop *storage.Shop, wait time.Duration) eraser {
	return eraser{
		tombstones: shop.Tombstones,
		events:     shop.Events,
		summariser: summary.New(shop, wait),
		lines:      shop.OrderLines,
		orders:     shop.Orders,
		leases:     shop.Leases,
		wait:       wait,
	}
}

type tombstoneReader interface {
	Load(ctx context.Context) (storage.Tombstones, error)
}

// valueLister is an index whose customers can be listed.
type valueLister interface {
	Refresh(ctx context.Context) error
	Values(ctx context.Context, field string, query cluster.Query) ([]string, error)
}

type eventIndices interface {
	valueLister
	Unwritable(ctx context.Context) ([]storage.PartitionIndex, error)
	MayHold(ctx context.Context, index storage.PartitionIndex, query cluster.Query) (bool, error)
}

// eventDeleter deletes events, and what the summaries say of them.
type eventDeleter interface {
	Delete(ctx context.Context, query cluster.Query) (int64, error)
}

type lineIndex interface {
	valueLister
	Anonymize(ctx context.Context, query cluster.Query, customer string) (int64, error)
}

type orderIndex interface {
	AwaitTransform(ctx context.Context) error
	Anonymize(ctx context.Context, query cluster.Query, customer string) error
}

type leases interface {
	Hold(ctx context.Context, lease storage.Lease, work func(context.Context) error) error
}
