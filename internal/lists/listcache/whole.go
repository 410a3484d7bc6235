package listcache

import (
	"context"
	"math"
	"slices"
	"time"

	"github.com/rs/zerolog"

	"recs/internal/lists/recommend"
)

// wholeAtOnce bounds the whole products that are read with one request.
const wholeAtOnce = 1000

func (f *follower) warmWholeIfCold(ctx context.Context) {
	if !f.wholeCold || !f.cache.wantsWhole.Load() || time.Since(f.wholeWarmedAt) < rereadGap {
		return
	}
	f.wholeCold = false
	f.wholeWarmedAt = time.Now()
	f.warming.Go(func() {
		if err := f.cache.warmWhole(ctx); err != nil {
			zerolog.Ctx(ctx).Debug().Err(err).Msg("the cache of whole products was not warmed")
		}
	})
}

// warmWhole reads in the whole products that fit, best sellers first, for a shop that asks for fields or filters.
func (c *Cache) warmWhole(ctx context.Context) error {
	// The version is read first, so that what an older view gives is never taken for current.
	version := c.whole.version.Load()
	view := c.current.Load()
	room := int(c.bytes * productsShare / 10)
	for parents := range slices.Chunk(view.Recommender.BestSellers(math.MaxInt), wholeAtOnce) {
		ids := slices.Clone(parents)
		for _, parent := range parents {
			variants := view.Stored.Offer.Variants(parent)
			ids = append(ids, variants[:min(len(variants), recommend.VariantsUnfiltered)]...)
		}
		products, err := view.Stored.Products(ctx, ids, true)
		if err != nil {
			return err
		}
		for i, product := range products {
			room -= overhead + len(ids[i]) + weighProduct(product)
			if room < 0 {
				return nil
			}
			c.whole.put(ids[i], product, version)
		}
	}
	return nil
}
