package syncer

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/tidwall/gjson"

	"recs/internal/basket"
	"recs/internal/cluster"
	"recs/internal/rank"
	"recs/internal/storage"
)

// viewDays is how far back from the newest view the visits count.
const viewDays = 30

func countedViews() cluster.Query {
	return cluster.All(storage.Views(), cluster.Exists("visit"), cluster.Exists("product_id"))
}

// updateViews publishes "viewed together" lists, counting each visit as a basket of the products it viewed.
func (r *run) updateViews(ctx context.Context) error {
	hidden := slices.Concat(r.hidden, r.settings.ExcludeProducts)
	shaping := digest(hidden, r.parents)
	if time.Since(r.next.ViewsAt) < r.options.ViewsGap {
		return nil
	}
	current, err := r.Fingerprint(ctx, r.Events(), countedViews())
	if err != nil || !r.options.Full && current.Equal(r.next.Views) && shaping == r.next.ViewsHidden {
		return err
	}
	if current.Count > 0 || r.next.Views.Count > 0 {
		if err := r.publishViews(ctx, hidden); err != nil {
			return fmt.Errorf("rank products viewed together: %w", err)
		}
		r.next.ViewsAt, r.next.ChangedAt = r.now, r.now
	}
	r.next.Views, r.next.ViewsHidden = current, shaping
	return nil
}

func (r *run) publishViews(ctx context.Context, hidden []string) error {
	past := cluster.All(countedViews(), cluster.Between("@timestamp", 0, r.now.UnixMilli()))
	result, err := r.Aggregate(ctx, r.Events(), past, cluster.Aggs{"newest": cluster.Max("@timestamp")})
	if err != nil {
		return err
	}
	old := cluster.Between("@timestamp", 0, max(result.Agg("newest.value").Int()-viewDays*rank.Day, 1))
	visits := new(basket.Set)
	builder := basket.NewBuilder(visits)
	err = r.Scan(ctx, r.Events(), cluster.Search{Query: cluster.All(countedViews(), cluster.Not(old)), StoredFields: "_none_", DocValues: []any{"visit", "product_id"}}, func(hit *cluster.Hit) error {
		builder.Add(&basket.Line{Order: gjson.Get(hit.Fields, "visit.0").Raw, Product: gjson.Get(hit.Fields, "product_id.0").Str, Quantity: 1})
		return nil
	})
	if err != nil {
		return err
	}
	builder.Finish(r.parents, true)
	options := rank.Defaults()
	lists := rank.Lists(visits, options.Counted(visits, r.now), options, hidden)
	publisher := publisher{Store: r.Store, index: r.ViewedLists(), cache: r.cache("viewed")}
	published, err := publisher.fingerprint(ctx)
	if err != nil {
		return err
	}
	work, err := publisher.compare(ctx, published, lists)
	if err == nil {
		_, err = publisher.apply(ctx, work, lists)
	}
	return err
}
