package report

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"recs/internal/analytics/scope"
	"recs/internal/base/advice"
	"recs/internal/cluster"
	"recs/internal/events/event"
	"recs/internal/storage"
)

var recommendationsReport = Definition{
	Name:   "recommendations",
	About:  "Lists shown, their clicks, and the carts, purchases and revenue credited to them",
	Key:    "placement",
	Counts: "lists shown",
	Drill:  storage.EventPlacement,
	Takes:  []Option{OptionLimit, OptionBy},
	split: split{
		choices: []string{"placement", "source", "product"},
		effect:  "give a row for each",
		subject: "recommendations",
	},
	columns: earningsColumns{},
	answer:  answerRecommendations,
}

type earningsColumns struct {
	Clicks    int64             `json:"clicks"`
	Carts     int64             `json:"carts"`
	Purchases int64             `json:"purchases"`
	Revenue   revenueByCurrency `json:"revenue"`
}

// revenueByCurrency has the amounts that name no currency under an empty key.
type revenueByCurrency map[string]float64

// creditsChecker tells whether the credits are behind the events and the order lines.
type creditsChecker interface {
	IsBehind(ctx context.Context) (bool, error)
}

func answerRecommendations(ctx context.Context, q *query) (Result, error) {
	field := scope.Field(cmp.Or(q.request.By, storage.EventPlacement))
	if err := checkListConditions(q.selection, field); err != nil {
		return Result{}, err
	}
	switch field {
	case storage.EventSource:
		q.keyRowsBy("source", "")
		q.definition.Counts = "entries shown"
	case storage.EventProduct:
		q.keyRowsBy("product", storage.EventProduct)
		q.definition.Counts = "entries shown"
	}
	result, err := ranked(rankEarnings(field))(ctx, q)
	if err != nil {
		return Result{}, err
	}
	result.Table.nameEmptyKeys()
	behind, err := q.creditKeeper.IsBehind(ctx)
	if err != nil {
		return Result{}, err
	}
	if behind {
		const lag = "Carts, purchases and revenue lag behind; %s is catching up, or %s will."
		result.addNote(fmt.Sprintf(lag, advice.Run("serve"), advice.Run("sync")))
	}
	if len(result.Table.Rows) > 0 {
		return result, nil
	}
	// A shop that records its lists has only asked for a period or a placement that has none.
	recorded, err := q.events.Count(ctx, cluster.Any(storage.ListsShown(), storage.ListClicks()))
	if err != nil {
		return Result{}, err
	}
	if recorded == 0 {
		result.addNote("No list was shown or clicked: that takes events of the type shown, and views with a placement.")
	}
	return result, nil
}

// checkListConditions refuses those that could not hold alike for a list, its clicks and their credits.
func checkListConditions(selection scope.Selection, rowField string) error {
	for _, condition := range selection.Conditions {
		switch {
		case condition.Field == storage.EventProduct && rowField == storage.EventSource:
			return scope.BadRequestf("the sources of one product are not counted; split by placement or product")
		case condition.Field == storage.EventProduct, condition.Field == storage.EventPlacement:
		case strings.HasPrefix(condition.Field, storage.EventExtra):
		default:
			return scope.BadRequestf("recommendations can be narrowed by placement, product or extra.NAME, not by %s",
				condition.Field)
		}
	}
	return nil
}

// rankEarnings has a row for each value of a field that was shown, clicked or credited. The key of none is empty.
func rankEarnings(field string) rankFunc {
	return func(ctx context.Context, q *query) (ranking, error) {
		if field == storage.EventProduct {
			return rankProductEarnings(ctx, q)
		}
		var shown map[string]int64
		var earned earnings
		group, ctx := errgroup.WithContext(ctx)
		group.Go(func() (err error) {
			shown, err = countShown(ctx, q, field)
			return err
		})
		group.Go(func() (err error) {
			earned, err = readEarnings(ctx, q, field, cluster.Query{})
			return err
		})
		if err := group.Wait(); err != nil {
			return ranking{}, err
		}
		return earned.rank(shown), nil
	}
}

// countShown counts the lists of each placement, or the entries of each source.
func countShown(ctx context.Context, q *query, field string) (map[string]int64, error) {
	counted := cluster.Field{Field: storage.EventPlacement, MissingBucket: true}
	if field == storage.EventSource {
		counted = cluster.Field{Field: storage.EventEntries}
	}
	shown := make(map[string]int64)
	lists := cluster.Grouping{Query: q.selected(storage.ListsShown()), Fields: []cluster.Field{counted}}
	err := q.events.Groups(ctx, lists, func(group cluster.Answer) {
		if field != storage.EventSource {
			shown[group.Key(field)] = group.Count()
			return
		}
		source, entries := storage.ParseEntries(group.Key(storage.EventEntries))
		shown[source] += entries * group.Count()
	})
	return shown, err
}

// rankProductEarnings reads the earnings of just the products that were shown most, if those fill the report.
func rankProductEarnings(ctx context.Context, q *query) (ranking, error) {
	top := cluster.Top{Field: storage.EventProduct, Limit: q.request.Limit, Include: q.onlyKeys}
	top.CountValues = q.request.CountRows
	for _, condition := range q.selection.Conditions {
		if condition.Field == storage.EventProduct && top.Include == nil {
			// A list that has the product has others too.
			top.Include = condition.Values
		}
	}
	buckets, total, err := q.events.Top(ctx, cluster.Over{Query: q.selected(storage.ListsShown())}, top)
	if err != nil {
		return ranking{}, err
	}
	shown := make(map[string]int64)
	for _, bucket := range buckets {
		shown[bucket.Key] = bucket.Count
	}
	products := cluster.Exists(storage.EventProduct)
	var values cluster.ValueCount
	if len(shown) == top.Limit {
		values = cluster.ValuesAmong(buckets)
		products = cluster.Terms(storage.EventProduct, slices.Sorted(maps.Keys(shown)))
	}
	earned, err := readEarnings(ctx, q, storage.EventProduct, products)
	return ranking{rows: earned.rank(shown).rows, total: total, values: values}, err
}

// earnings are by the key of their row.
type earnings map[string]*earningsColumns

func (e earnings) of(key string) *earningsColumns {
	if e[key] == nil {
		e[key] = &earningsColumns{Revenue: revenueByCurrency{}}
	}
	return e[key]
}

// readEarnings groups the selected clicks and credits that also match only.
func readEarnings(ctx context.Context, q *query, field string, only cluster.Query) (earnings, error) {
	earned := make(earnings)
	if q.onlyKeys != nil {
		return earned, nil
	}
	key := cluster.Field{Field: field, MissingBucket: true}
	clicks := cluster.Grouping{Query: q.selected(cluster.All(storage.ListClicks(), only)), Fields: []cluster.Field{key}}
	err := q.events.Groups(ctx, clicks, func(group cluster.Answer) {
		earned.of(group.Key(field)).Clicks = group.Count()
	})
	if err != nil {
		return nil, err
	}
	credits := cluster.Grouping{
		Query:  q.selected(only),
		Fields: []cluster.Field{key, {Field: storage.EventType}, {Field: storage.EventCurrency, MissingBucket: true}},
		Aggs:   cluster.Aggs{"revenue": cluster.Sum(storage.CreditRevenue)},
	}
	err = q.credits.Groups(ctx, credits, func(group cluster.Answer) {
		earned.of(group.Key(field)).addCredits(group)
	})
	return earned, err
}

func (c *earningsColumns) addCredits(group cluster.Answer) {
	if group.Key(storage.EventType) == event.Cart {
		c.Carts += group.Count()
		return
	}
	c.Purchases += group.Count()
	if revenue := roundToThousandths(group.Answer("revenue").Float()); revenue != 0 {
		c.Revenue[group.Key(storage.EventCurrency)] = revenue
	}
}

// rank puts the most shown first. Those that were never shown follow by their clicks, for shops that record only those.
func (e earnings) rank(shown map[string]int64) ranking {
	for key := range shown {
		e.of(key)
	}
	var rows []Row
	for key, columns := range e {
		rows = append(rows, Row{Key: key, Count: shown[key], Columns: *columns})
	}
	byCount := rankByCount(rows)
	slices.SortStableFunc(byCount.rows[len(shown):], func(a, b Row) int {
		return cmp.Compare(e[b.Key].Clicks, e[a.Key].Clicks)
	})
	return byCount
}
