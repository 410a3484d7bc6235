package report

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"golang.org/x/sync/errgroup"

	"recs/internal/analytics/scope"
	"recs/internal/cluster"
	"recs/internal/storage"
)

var fixFirstReport = Definition{
	Name:           "fix-first",
	About:          "The queries that lose most searches, why, and what people did next",
	Key:            "query",
	Counts:         "searches",
	Drill:          storage.EventQuery,
	Takes:          limitOnly,
	columns:        fixColumns{},
	readsSummaries: true,
	answer:         ranked(rankLosses),
}

const (
	// lastNearPosition is the last at which a click is not far down.
	lastNearPosition = 10
	// minSuspects is how many of the queries that failed most often are weighed, at least.
	minSuspects = 2000
)

// These queries match searches.
var (
	hasText        = cluster.Exists(storage.SummaryText)
	clickedNear    = cluster.Range(storage.EventPosition, cluster.Bounds{Below: lastNearPosition + 1})
	clickedFarDown = cluster.All(cluster.Exists(storage.EventPosition), cluster.Not(clickedNear))
	lacksClick     = cluster.Term(storage.SummaryClicks, 0)
)

type fixColumns struct {
	Lost        float64 `json:"lost"`
	Cause       string  `json:"cause"`
	ZeroResults int64   `json:"zero_results"`
	NoClicks    int64   `json:"no_clicks"`
	FarDown     int64   `json:"far_down"`
	// Followed is the number of searches that SearchedNext and ClickedNext tell of.
	Followed     int64 `json:"followed"`
	SearchedNext parts `json:"searched_next"`
	ClickedNext  parts `json:"clicked_next"`
	// Clicked is given only for queries that were asked for.
	Clicked parts `json:"clicked,omitempty"`
}

// weighedQuery is a row of fix-first in the making.
type weighedQuery struct {
	text     string
	outcomes outcomes
	loss     loss
}

// yardstick is what queries are measured against.
type yardstick struct {
	shop outcomes
	// hasClicks is false for a log without any, in which a search can fail only by finding nothing.
	hasClicks bool
}

func rankLosses(ctx context.Context, q *query) (ranking, error) {
	if q.onlyKeys != nil {
		return countQueries(ctx, q)
	}
	average, err := measureShop(ctx, q)
	if err != nil || average.shop.searches == 0 {
		return ranking{}, err
	}
	suspected, err := findSuspects(ctx, q, average)
	if err != nil {
		return ranking{}, err
	}
	buckets, err := bucketsOf(ctx, q.searches, q.selection.Query(), storage.SummaryText, suspected.texts, outcomeAggs())
	if err != nil {
		return ranking{}, err
	}

	// A query that was asked for is shown however well it does.
	isAsked := q.selection.Narrows(storage.EventQuery)
	var queries []weighedQuery
	var searches int64
	for text, bucket := range buckets {
		counted := average.read(bucket.Count, bucket.Answer)
		weighed := weighedQuery{text: text, outcomes: counted, loss: counted.lossAgainst(average.shop)}
		if isAsked || weighed.loss.beyondChance {
			queries = append(queries, weighed)
		}
		searches += bucket.Count
	}
	if !isAsked {
		searches = average.shop.searches
	}
	slices.SortFunc(queries, byLoss)
	values := cluster.ValueCount{Count: len(queries), AtLeast: suspected.otherFailures > 0}
	queries = queries[:min(len(queries), q.request.Limit)]

	rows, err := rowsWithSequels(ctx, q, queries, average)
	if err != nil {
		return ranking{}, err
	}
	note := joinNotes(average.note(), suspected.note(queries, q.request.Limit, average))
	return ranking{rows: rows, total: searches, values: values, note: note}, nil
}

func byLoss(a, b weighedQuery) int {
	return cmp.Or(cmp.Compare(b.loss.searches, a.loss.searches), cmp.Compare(a.text, b.text))
}

func outcomeAggs() cluster.Aggs {
	return cluster.Aggs{
		"zero":      cluster.Sum(storage.SummaryZeroResults),
		"unclicked": cluster.Filter(lacksClick),
		"far":       cluster.Filter(clickedFarDown),
	}
}

// read takes the answers to outcomeAggs.
func (y yardstick) read(searches int64, answer func(name string) cluster.Answer) outcomes {
	counted := outcomes{searches: searches, zeroResults: answer("zero").Int(), farDown: answer("far").Count()}
	if y.hasClicks {
		counted.noClicks = answer("unclicked").Count() - counted.zeroResults
	}
	return counted
}

// failed matches the searches that count as failures.
func (y yardstick) failed() cluster.Query {
	if !y.hasClicks {
		return foundNothing
	}
	return cluster.Any(lacksClick, clickedFarDown)
}

func (y yardstick) note() string {
	switch {
	case !y.hasClicks:
		return "No search has a click, so only those that found nothing count as failed."
	case y.shop.failures() == 0:
		return "No search failed. A log that has only clicks cannot show failures; record the searches too."
	}
	return fmt.Sprintf("On average %.1f%% of searches succeed.", 100*y.shop.successRate())
}

// measureShop ignores a condition on the query, which would make a query its own yardstick.
func measureShop(ctx context.Context, q *query) (yardstick, error) {
	everyQuery := q.selection
	everyQuery.Conditions = slices.DeleteFunc(slices.Clone(everyQuery.Conditions), func(c scope.Condition) bool {
		return c.Field == storage.EventQuery
	})
	result, err := q.searches.Aggregate(ctx, cluster.All(everyQuery.Query(), hasText), outcomeAggs())
	if err != nil {
		return yardstick{}, err
	}
	average := yardstick{hasClicks: result.Answer("unclicked").Count() < result.Total()}
	average.shop = average.read(result.Total(), result.Answer)
	return average, nil
}

// suspects are the queries that are worth weighing.
type suspects struct {
	texts []string
	// otherFailures is the most searches that can have failed of any other query.
	otherFailures int64
}

// findSuspects takes the queries that failed most often, and those that most often found nothing.
func findSuspects(ctx context.Context, q *query, average yardstick) (suspects, error) {
	failing := average.failed()
	if q.selection.Narrows(storage.EventQuery) {
		failing = everySearch
	}
	top := cluster.Top{Field: storage.SummaryText, Limit: max(minSuspects, q.request.Limit)}
	var failed, empty []cluster.Bucket
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() (err error) {
		failed, _, err = q.searches.Top(ctx, cluster.Over{Query: q.selected(failing)}, top)
		return err
	})
	group.Go(func() (err error) {
		empty, _, err = q.searches.Top(ctx, cluster.Over{Query: q.selected(foundNothing)}, top)
		return err
	})
	if err := group.Wait(); err != nil {
		return suspects{}, err
	}
	var found suspects
	for _, bucket := range slices.Concat(failed, empty) {
		found.texts = append(found.texts, bucket.Key)
	}
	slices.Sort(found.texts)
	found.texts = slices.Compact(found.texts)
	if len(failed) == top.Limit {
		found.otherFailures = failed[len(failed)-1].Count
	}
	return found, nil
}

// note says so if a query that was not weighed might have deserved a row.
func (s suspects) note(shown []weighedQuery, limit int, average yardstick) string {
	mostLost := roundToHundredths(float64(s.otherFailures) * average.shop.successRate())
	isFull := len(shown) == limit && roundToHundredths(shown[limit-1].loss.searches) >= mostLost
	// A query that failed once has a row only if it found nothing, and those are weighed too.
	if s.otherFailures <= 1 || isFull {
		return ""
	}
	return fmt.Sprintf("Only the %d queries that failed most were weighed; no other loses more than %v searches.",
		len(s.texts), mostLost)
}

func (w weighedQuery) columns() fixColumns {
	return fixColumns{
		Lost:        roundToHundredths(max(w.loss.searches, 0)),
		Cause:       w.loss.cause,
		ZeroResults: w.outcomes.zeroResults,
		NoClicks:    w.outcomes.noClicks,
		FarDown:     w.outcomes.farDown,
	}
}
