package syncer

import (
	"context"
	"crypto/rand"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/rs/zerolog"
	"github.com/tidwall/gjson"

	"recs/internal/basket"
	"recs/internal/cluster"
	"recs/internal/pause"
	"recs/internal/rank"
	"recs/internal/setup"
)

const (
	pollEvery = 200 * time.Millisecond
	// stallLimit is how long a transform may go without a sign of work.
	stallLimit = 5 * time.Minute
	// spareDepth bounds the partners kept beyond a list's length to stand in for hidden ones.
	spareDepth = 40
	// pageCounters bounds the partner counts that a page of the second pivot holds: about 100 MB of heap.
	pageCounters     = 1_000_000
	minPage, maxPage = 10, 10_000
)

// pivots is the engine that has Elasticsearch compute, by two transforms.
type pivots struct{ *run }

func (p *pivots) regroup(ctx context.Context, from, below int64) (covered int64, err error) {
	generation := rand.Text()
	if from == 0 {
		if err := p.ResetTransform(ctx, p.BasketsTransform()); err != nil {
			return 0, fmt.Errorf("reset %s (`recs setup` installs it): %w", p.BasketsTransform(), err)
		}
		if _, err := p.Do(ctx, setup.OrdersPipeline(p.Store, p.parents, generation)); err != nil {
			return 0, err
		}
	}
	// Lines younger than the delay wait for a later checkpoint, and an idle source makes none.
	// So the wait is for the bound to pass the newest stamp, and never for the next checkpoint.
	stats, err := p.await(ctx, p.BasketsTransform(), func(stats cluster.TransformStats) bool {
		return stats.Checkpoint > 0 && stats.CoveredUntil >= below
	})
	if err != nil {
		return 0, err
	}
	if from == 0 {
		if _, err := p.DeleteByQuery(ctx, p.Orders(), cluster.Not(cluster.Term("generation", generation))); err != nil {
			return 0, err
		}
	}
	return stats.CoveredUntil, p.noteSales(ctx, from)
}

// await starts a transform if need be, and polls it until done. A failed one gets one fresh start.
func (p *pivots) await(ctx context.Context, id string, done func(cluster.TransformStats) bool) (cluster.TransformStats, error) {
	var last cluster.TransformStats
	starts, lastChange := 0, time.Now()
	for {
		stats, err := p.TransformStats(ctx, id)
		if stats != last {
			last, lastChange = stats, time.Now()
		}
		switch {
		case err != nil || done(stats):
			return stats, err
		case stats.State == "":
			return stats, fmt.Errorf("the transform %s is missing; run `recs setup`", id)
		case time.Since(lastChange) > stallLimit:
			return stats, fmt.Errorf("the transform %s has been %s for %s with no progress: %s", id, stats.State, stallLimit, stats.Reason)
		case stats.State == cluster.TransformIdle:
			p.NudgeTransform(ctx, id)
		case stats.State == cluster.TransformFailed || stats.State == cluster.TransformStopped:
			if starts++; starts > 2 {
				return stats, fmt.Errorf("the transform %s is %s: %s; mend the cause, or use --engine builtin", id, stats.State, stats.Reason)
			}
			if err := p.restart(ctx, id, stats); err != nil {
				return stats, err
			}
		}
		if err := pause.For(ctx, pollEvery); err != nil {
			return stats, err
		}
	}
}

func (p *pivots) restart(ctx context.Context, id string, stats cluster.TransformStats) error {
	if stats.State == cluster.TransformFailed {
		zerolog.Ctx(ctx).Warn().Str("reason", stats.Reason).Msgf("restarting the failed transform %s", id)
		if err := p.StopTransform(ctx, id); err != nil {
			return err
		}
	}
	return p.StartTransform(ctx, id)
}

func (p *pivots) noteSales(ctx context.Context, from int64) error {
	return p.EachGroup(ctx, cluster.Grouping{
		Index:  p.OrderItems(),
		Query:  cluster.Between(cluster.StampField, from, 0),
		Fields: []cluster.Field{{Field: "product_id"}, {Field: "seller_id", MissingBucket: true}},
		Aggs:   cluster.Aggs{"last": cluster.Max("@timestamp")},
	}, func(keys []gjson.Result, bucket gjson.Result) {
		p.shelf.NoteSale(strings.Clone(keys[0].Str), basket.Sale{Seller: strings.Clone(keys[1].Str), Time: bucket.Get("last.value").Int()})
	})
}

func (p *pivots) rank(ctx context.Context, hidden []string) (rank.Table, map[string]int64, error) {
	sales, page, err := p.sales(ctx)
	if err != nil {
		return nil, nil, err
	}
	unwanted := make(map[string]bool)
	for _, id := range slices.Concat(hidden, p.settings.ExcludeProducts) {
		unwanted[id] = true
	}
	depth := rank.ListLength + min(len(unwanted), spareDepth)
	if err := p.runListsPivot(ctx, depth, page); err != nil {
		return nil, nil, err
	}
	lists, err := p.ReadLists(ctx, p.Staging(), nil)
	if err != nil {
		return nil, nil, err
	}
	least := int64(p.settings.MinCount)
	for id, list := range lists {
		hasMore := len(list) >= depth && list[len(list)-1].Count >= least
		list = slices.DeleteFunc(list, func(e rank.Entry) bool { return unwanted[e.ID] || e.Count < least })
		if hasMore && len(list) < rank.ListLength {
			// Hiding used up the spare partners.
			if list, err = p.settings.LiveList(ctx, p.Store, id, hidden, p.now); err != nil {
				return nil, nil, err
			}
		}
		if lists[id] = list[:min(len(list), rank.ListLength)]; len(list) == 0 {
			delete(lists, id)
		}
	}
	for _, id := range p.settings.ExcludeProducts {
		delete(lists, id)
	}
	return lists, sales, nil
}

// runListsPivot makes the transform anew, because its query and depth follow the settings and a pivot is immutable.
func (p *pivots) runListsPivot(ctx context.Context, depth, page int) error {
	id := p.ListsTransform()
	if err := p.DeleteTransform(ctx, id); err != nil {
		return err
	}
	if err := setup.EmptyStaging(ctx, p.Store); err != nil {
		return err
	}
	if _, err := p.Do(ctx, setup.ListsPivot(p.Store, p.settings.CountedOrders(p.now, 2), depth, page)); err != nil && !cluster.IsAlreadyThere(err) {
		return fmt.Errorf("create %s: %w", id, err)
	}
	_, err := p.await(ctx, id, func(stats cluster.TransformStats) bool {
		return stats.Checkpoint > 0 && stats.State == cluster.TransformStopped
	})
	if err != nil {
		return err
	}
	// A transform only logs a refresh that failed.
	return p.Refresh(ctx, p.Staging())
}

// sales is rank.Sales by aggregation. It also picks the page size at which the second pivot fits in memory.
func (p *pivots) sales(ctx context.Context) (sales map[string]int64, page int, err error) {
	counted := p.settings.CountedOrders(p.now, 1)
	today, err := p.today(ctx, counted)
	if err != nil {
		return nil, 0, err
	}
	aggs := cluster.Aggs{"partners": cluster.Sum("products.length")}
	for i, step := range rank.Recencies {
		aggs[fmt.Sprint("older", i)] = cluster.Filter(cluster.Range("@timestamp", cluster.Bounds{Below: step.Since(today), Format: "epoch_millis"}))
	}
	sales = make(map[string]int64)
	var partners []int64
	err = p.EachGroup(ctx, cluster.Grouping{Index: p.Orders(), Query: counted, Fields: []cluster.Field{{Field: "products.ids"}}, Aggs: aggs},
		func(keys []gjson.Result, bucket gjson.Result) {
			baskets := bucket.Get("doc_count").Int()
			weighted := baskets
			for i, step := range rank.Recencies {
				weighted += step.Weight * (baskets - bucket.Get(fmt.Sprint("older", i, ".doc_count")).Int())
			}
			sales[strings.Clone(keys[0].Str)] = weighted
			partners = append(partners, bucket.Get("partners.value").Int())
		})
	return sales, pageSize(partners), err
}

// pageSize is the most products that can be taken in a row, anywhere, within pageCounters.
func pageSize(partners []int64) int {
	page, start, counters := maxPage, 0, int64(0)
	bound := func(i int) int64 { return min(partners[i], int64(len(partners))) }
	for end := range partners {
		for counters += bound(end); counters > pageCounters; start++ {
			counters -= bound(start)
			page = min(page, end-start)
		}
	}
	return max(page, minPage)
}

// today is rank.Today by aggregation.
func (p *pivots) today(ctx context.Context, counted cluster.Query) (int64, error) {
	result, err := p.Aggregate(ctx, p.Orders(), cluster.All(counted, cluster.Exists("@timestamp")), cluster.Aggs{
		"days": {DateHistogram: &cluster.DateHistogram{Field: "@timestamp", FixedInterval: "1d", MinDocCount: 1}},
	})
	perDay := make(map[int64]int64)
	for _, day := range result.Agg("days.buckets").ForEach {
		perDay[day.Get("key").Int()] = day.Get("doc_count").Int()
	}
	return rank.TodayOf(perDay), err
}
