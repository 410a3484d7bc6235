package credits

import (
	"context"
	"slices"

	"recs/internal/cluster"
	"recs/internal/events/attribution"
	"recs/internal/storage"
)

// redo credits anew the sales that some changes bear on. events is the number of all that are creditable.
func (k Keeper) redo(ctx context.Context, changed changes, events int64) error {
	if changed.everything {
		return k.redoAll(ctx, events)
	}
	redoBatch := func(b *batch) error { return k.replace(ctx, b.leads, b.sales, nil) }
	for orders := range slices.Chunk(changed.orders, k.BatchEvents) {
		repriced := newBatch()
		for _, order := range orders {
			repriced.leads.orders.Add(order)
		}
		if err := redoBatch(repriced); err != nil {
			return err
		}
	}
	return k.eachBatch(ctx, cluster.All(creditable(), storage.Stamped(changed.eventsFrom, 0)), nil, redoBatch)
}

func (k Keeper) redoAll(ctx context.Context, events int64) error {
	creditAll := k.creditInOnePass
	if events > k.MostInOnePass {
		creditAll = k.creditInBatches
	}
	generation := storage.NewGeneration()
	if err := creditAll(ctx, generation); err != nil {
		return err
	}
	return k.credits.KeepOnly(ctx, generation)
}

func (k Keeper) creditInOnePass(ctx context.Context, generation string) error {
	book := attribution.NewBook()
	err := k.events.Each(ctx, creditable(), func(e *storage.StoredEvent) error {
		book.Add(&e.Event)
		return nil
	})
	if err != nil {
		return err
	}
	return k.write(ctx, book, generation)
}

// creditInBatches takes no more memory for a longer history.
func (k Keeper) creditInBatches(ctx context.Context, generation string) error {
	return k.eachBatch(ctx, storage.CartsAndPurchases(), nil, func(b *batch) error {
		if err := k.follow(ctx, b.leads, b.sales); err != nil {
			return err
		}
		return k.write(ctx, b.sales, generation)
	})
}

// replace follows some leads into a book, and stores its credits in place of those of its sales and of the gone ones.
func (k Keeper) replace(ctx context.Context, found *leads, book *attribution.Book, gone []string) error {
	if err := k.follow(ctx, found, book); err != nil {
		return err
	}
	generation := storage.NewGeneration()
	if err := k.write(ctx, book, generation); err != nil {
		return err
	}
	return k.credits.KeepOnlyOf(ctx, append(book.Sales(), gone...), generation)
}

func (k Keeper) write(ctx context.Context, book *attribution.Book, generation string) error {
	credits := book.Credits()
	if err := k.reprice(ctx, credits); err != nil {
		return err
	}
	return k.credits.Write(ctx, credits, generation)
}
