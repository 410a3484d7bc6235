package syncer

import (
	"context"
	"fmt"
	"iter"
	"maps"
	"slices"

	"github.com/rs/zerolog"

	"recs/internal/lists/assortment"
	"recs/internal/storage"
	"recs/internal/storage/install"
)

// patch writes each list that differs into its product, and returns how many documents that changed.
// It looks at every product if anyone else has written to them or a patch is overdue,
// and otherwise at those whose lists changed.
func (r run) patch(ctx context.Context, in inputs, lists ranked, done published) (int, error) {
	noPatch := in.choices.Settings.NoPatch
	resumed := r.journal.checkpoint.Unpatched && !noPatch
	everyProduct := done.patchAll || in.catalogChanged || r.options.Force || resumed
	changed := slices.Concat(done.bought.Differing, done.bought.Gone)
	if !everyProduct && len(changed) == 0 {
		r.journal.note(func(c *storage.Checkpoint) { c.Unpatched = noPatch })
		return 0, nil
	}

	var patched storage.Patched
	matched := 0
	if documents := in.sources.Catalog.Target.Count; documents > 0 {
		if everyProduct || 2*int64(len(changed)) > documents && !lists.partial {
			changed = nil
		}
		shown, products, err := r.listsToPatch(ctx, lists, done, changed == nil)
		if err != nil {
			return 0, err
		}
		matched = countMatches(ctx, in, products)
		patched, err = r.writeLists(ctx, in, shown, changed)
		if err != nil {
			return patched.Documents, err
		}
	}
	r.journal.note(func(c *storage.Checkpoint) {
		// Adding only our own writes keeps any other write in view of the next sync.
		c.Sources.Catalog.Target.Checksum += float64(patched.Raised)
		c.PatchPending = false
		c.Unpatched = noPatch
		c.Matched = matched
		if !noPatch {
			c.PatchedAt = r.now
		}
	})
	return patched.Documents, nil
}

// listsToPatch reads the lists back if this sync has not ranked those that are needed.
// It also gives the products that have one.
func (r run) listsToPatch(
	ctx context.Context, lists ranked, done published, needsAll bool,
) (storage.ShownSource, iter.Seq[string], error) {
	lacksSome := lists.partial && needsAll
	if lists.shown != nil && !lacksSome {
		return lists.shown, done.bought.Products(), nil
	}
	stored, err := r.shop.Lists(storage.BoughtTogether).AllShown(ctx)
	return stored, maps.Keys(stored), err
}

// writeLists patches some products, or all if ids is nil.
func (r run) writeLists(
	ctx context.Context, in inputs, shown storage.ShownSource, ids []string,
) (storage.Patched, error) {
	if in.choices.Settings.NoPatch {
		return storage.Patched{}, nil
	}
	if ids == nil {
		if err := install.AdoptProducts(ctx, r.shop, in.catalog.Target()); err != nil {
			return storage.Patched{}, err
		}
	}
	patched, err := in.catalog.Patch(ctx, shown, ids)
	if err != nil {
		return patched, fmt.Errorf("patch products in %s: %w", in.catalog.Target(), err)
	}
	if patched.Documents == 0 {
		return patched, nil
	}
	return patched, in.catalog.Refresh(ctx)
}

// countMatches counts the lists that find a document, and warns if none does.
func countMatches(ctx context.Context, in inputs, withList iter.Seq[string]) int {
	matched, example := 0, ""
	for id := range withList {
		example = id
		if item := in.products.Items[id]; item != nil && item.InTarget {
			matched++
		}
	}
	if matched == 0 && example != "" && in.products.Coverage == assortment.Partial {
		zerolog.Ctx(ctx).Warn().Msgf("no list found a product in %s; the orders have ids such as %q",
			in.catalog.Target(), example)
	}
	return matched
}
