package syncer

import (
	"context"
	"fmt"
	"slices"
	"strconv"

	"recs/internal/cluster"
	"recs/internal/rank"
)

// recounts is the number of lists that each sync checks.
const recounts = 3

// sample picks products that have sold, at random by the map's order.
func (r *run) sample(wanted int, eligible func(id string) bool) (ids []string) {
	for id, item := range r.shelf {
		if item.Sales > 0 && eligible(id) {
			if ids = append(ids, id); len(ids) == wanted {
				break
			}
		}
	}
	return ids
}

// recount checks a few of an engine's lists against a live aggregation, before any is published.
// One product may have no list, since that can be wrong too.
func (r *run) recount(ctx context.Context, lists rank.Table) error {
	ids := append(r.sample(recounts-1, func(id string) bool { return lists[id] != nil }), r.sample(1, func(string) bool { return true })...)
	return r.recountAll(ctx, ids, lists)
}

func (r *run) recountPublished(ctx context.Context) error {
	ids := r.sample(recounts, func(string) bool { return true })
	if len(ids) == 0 {
		return nil
	}
	lists, err := r.ReadLists(ctx, r.Lists(), ids)
	if err != nil {
		return err
	}
	return r.recountAll(ctx, ids, lists)
}

func (r *run) recountAll(ctx context.Context, ids []string, lists rank.Table) error {
	for _, id := range ids {
		live, err := r.liveCounts(ctx, id, lists[id])
		if err != nil {
			return err
		}
		if slices.Equal(live, lists[id]) {
			continue
		}
		// The first pivot goes on running, so orders may rightly have moved since they were ranked.
		if inputs, err := r.inputs(ctx); err != nil || inputs != r.next.Inputs {
			return err
		}
		r.progress.Inputs, r.progress.Grouping = "", ""
		return fmt.Errorf("the %s engine's list for %q is %v, but a live count of the orders gives %v; no list was changed, and the next sync starts afresh", r.next.Engine, id, lists[id], live)
	}
	return nil
}

// liveCounts is what the list should be. Only plain counts can be ranked by an aggregation;
// for other rankings it is the list with its counts read again.
func (r *run) liveCounts(ctx context.Context, id string, list []rank.Entry) ([]rank.Entry, error) {
	if r.settings.Plain() {
		return r.settings.LiveList(ctx, r.Store, id, r.hidden, r.now)
	}
	aggs := make(cluster.Aggs)
	for i, entry := range list {
		aggs["p"+strconv.Itoa(i)] = cluster.Filter(cluster.Term("products.ids", entry.ID))
	}
	result, err := r.Aggregate(ctx, r.Orders(), cluster.All(cluster.Term("products.ids", id), r.settings.CountedOrders(r.now, 2)), aggs)
	live := slices.Clone(list)
	for i := range live {
		live[i].Count = result.Agg("p" + strconv.Itoa(i) + ".doc_count").Int()
	}
	return live, err
}

// inputs digests all that lists are ranked from.
func (r *run) inputs(ctx context.Context) (string, error) {
	orders, err := r.Fingerprint(ctx, r.Orders(), r.settings.CountedOrders(r.now, 1))
	return digest(r.settings.Options, r.hidden, r.next.Grouping, orders), err
}
