package syncer

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"slices"

	"github.com/rs/zerolog"
	"github.com/tidwall/gjson"

	"recs/internal/catalog"
	"recs/internal/cluster"
	"recs/internal/rank"
	"recs/internal/setup"
)

// refreshProducts is a courtesy on a shop's own index, where the privilege may be missing.
func (r *run) refreshProducts(ctx context.Context) error {
	for _, source := range r.settings.Products.Sources(r.Store) {
		if err := r.Refresh(ctx, source.Index); cluster.IgnoreNotFound(err) != nil && cluster.StatusOf(err) != http.StatusForbidden {
			return err
		}
	}
	return nil
}

// patchProducts writes each list that differs into its product. It looks at every product
// if anyone else has written to them or a debt is old, and otherwise at those whose lists changed.
func (r *run) patchProducts(ctx context.Context, lists rank.Table, changed []string, catalogChanged bool) (err error) {
	everyProduct := catalogChanged || r.options.Force || r.next.PatchOwed || r.next.Unpatched && !r.settings.NoPatch
	r.next.Unpatched = r.settings.NoPatch
	if !everyProduct && len(changed) == 0 {
		return nil
	}
	targetPrint := &r.next.Catalog[len(r.next.Catalog)-1]
	if r.next.Matched, r.next.PatchOwed = 0, false; targetPrint.Count == 0 {
		return nil
	}
	if lists == nil {
		if lists, err = r.ReadLists(ctx, r.Lists(), nil); err != nil {
			return err
		}
	}
	for id := range lists {
		if item := r.shelf[id]; item != nil && item.InTarget {
			r.next.Matched++
		}
	}
	if r.settings.NoPatch {
		return nil
	}
	target := r.settings.Products.Target(r.Store)
	if everyProduct || 2*int64(len(changed)) > targetPrint.Count {
		changed = nil
		indices, err := r.Indices(ctx, target.Index)
		if err == nil {
			err = setup.AdoptProductsIndex(ctx, r.Store, indices)
		}
		if err != nil {
			return err
		}
	}
	raised, err := r.patch(ctx, target, lists, changed)
	if err != nil {
		return fmt.Errorf("patch products in %s: %w", target.Index, err)
	}
	// Adding only our own writes keeps any other write in view of the next sync.
	targetPrint.Checksum += float64(raised)
	if r.next.PatchedAt = r.now; r.result.Patched == 0 {
		return nil
	}
	return r.refreshProducts(ctx)
}

// patch returns how much its writes raised the sequence numbers. An update merges one
// field into the document as it then is, runs no pipeline and creates nothing.
func (r *run) patch(ctx context.Context, target catalog.Location, lists rank.Table, ids []string) (raised int64, err error) {
	options := cluster.BulkOptions{
		OnSuccess: func(outcome cluster.Outcome) {
			r.result.Patched++
			raised += outcome.SeqNo - outcome.Tag
		},
		// The shop may have deleted the product since it was read.
		OnRefusal: func(outcome cluster.Outcome) error { return cluster.IgnoreNotFound(outcome.Err) },
	}
	// Filtering a source costs the cluster a parse, which pays only for a shop's own, larger documents.
	var source any
	if target.Index != r.Products() {
		source = []string{catalog.ListField, cmp.Or(target.SourceID(), catalog.ListField)}
	}
	var update []byte
	err = r.Write(ctx, options, func(bulk *cluster.Bulk) error {
		return target.Each(ctx, r.Store, ids, source, func(hit *cluster.Hit) error {
			list := lists[target.IDOf(hit)]
			if slices.Equal(list, rank.ParseList(gjson.Get(hit.Source, catalog.ListField))) {
				return nil
			}
			update = append(rank.AppendList(append(update[:0], `{"doc":{"`+catalog.ListField+`":`...), list), `}}`...)
			return bulk.Add(cluster.Item{Op: cluster.OpUpdate, Index: hit.Index, ID: hit.ID, Routing: hit.Routing, Source: update, Tag: hit.SeqNo})
		})
	})
	return raised, err
}

// checkMatches catches ids that differ between the orders and the products.
func (r *run) checkMatches(ctx context.Context) error {
	if r.next.Lists == 0 || r.next.Matched > 0 {
		return nil
	}
	example := r.sample(1, func(string) bool { return true })
	if own := r.settings.Products; own.Index != "" {
		return fmt.Errorf("none of the %d lists found a product in %s by %s; the orders have ids such as %q, so name the field that holds them with --products-id-field",
			r.next.Lists, own.Index, cmp.Or(own.IDField, "_id"), example)
	}
	if r.next.Catalog[0].Count > 0 && r.result.Changed > 0 {
		zerolog.Ctx(ctx).Warn().Msgf("no list found a product in %s; the orders have ids such as %q", r.Products(), example)
	}
	return nil
}
