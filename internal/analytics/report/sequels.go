package report

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"recs/internal/cluster"
	"recs/internal/storage"
)

const (
	// sequelWindow is how long after a search another is taken for a new try at the same thing.
	sequelWindow = 5 * time.Minute
	// maxFollowedRows bounds the searches that one report reads.
	maxFollowedRows = 100
	// A row lists up to fewParts values in a column, or manyParts if its query was asked for.
	fewParts  = 3
	manyParts = 10
)

// trailReader is the part of storage.Summaries that reads single searches.
type trailReader interface {
	LatestSteps(ctx context.Context, query cluster.Query, texts []string) ([]storage.SearchStep, error)
	Steps(ctx context.Context, query cluster.Query) ([]storage.SearchStep, error)
}

// sequel is what shoppers did after the searches for one query.
type sequel struct {
	followed          int64
	searched, clicked tally
}

// tally is a count for each key.
type tally map[string]int64

// leading gives the commonest keys, each under its own name.
func (t tally) leading(limit int) parts {
	keys := slices.SortedFunc(maps.Keys(t), func(a, b string) int {
		return cmp.Or(cmp.Compare(t[b], t[a]), cmp.Compare(a, b))
	})
	var leaders parts
	for _, key := range keys[:min(len(keys), limit)] {
		leaders = append(leaders, Part{Key: key, Name: key, Count: t[key]})
	}
	return leaders
}

// rowsWithSequels follows each query's failed searches or, if it was asked for, all of them.
func rowsWithSequels(ctx context.Context, q *query, queries []weighedQuery, average yardstick) ([]Row, error) {
	if len(queries) == 0 {
		return nil, nil
	}
	var texts []string
	for _, weighed := range queries[:min(len(queries), maxFollowedRows)] {
		texts = append(texts, weighed.text)
	}
	followed := average.failed()
	partLimit := fewParts
	if q.selection.Narrows(storage.EventQuery) {
		followed = everySearch
		partLimit = manyParts
	}
	sequels, err := readSequels(ctx, q.trails, q.selected(followed), texts)
	if err != nil {
		return nil, err
	}
	clicked, err := ownClicks(ctx, q, texts)
	if err != nil {
		return nil, err
	}

	rows := make([]Row, len(queries))
	var products []parts
	for i, weighed := range queries {
		after := sequels[weighed.text]
		columns := weighed.columns()
		columns.Followed = after.followed
		columns.SearchedNext = after.searched.leading(partLimit)
		columns.ClickedNext = after.clicked.leading(partLimit)
		columns.Clicked = clicked[weighed.text]
		products = append(products, columns.ClickedNext, columns.Clicked)
		rows[i] = Row{Key: weighed.text, Count: weighed.outcomes.searches, Columns: columns}
	}
	if err := nameProducts(ctx, q, products); err != nil {
		return nil, err
	}
	return rows, nil
}

// ownClicks has the products most often clicked in the searches for each query, if queries were asked for.
func ownClicks(ctx context.Context, q *query, texts []string) (map[string]parts, error) {
	clicked := make(map[string]parts)
	if !q.selection.Narrows(storage.EventQuery) {
		return clicked, nil
	}
	buckets, _, err := q.searches.Top(ctx, cluster.Over{Query: q.selection.Query()}, cluster.Top{
		Field:   storage.SummaryText,
		Limit:   len(texts),
		Include: texts,
		Within:  &cluster.Top{Field: storage.SummaryClicked, Limit: manyParts},
	})
	if err != nil {
		return nil, err
	}
	for _, text := range buckets {
		for _, product := range text.Within {
			clicked[text.Key] = append(clicked[text.Key], Part{Key: product.Key, Count: product.Count})
		}
	}
	return clicked, nil
}

// nameProducts sets the names in place.
func nameProducts(ctx context.Context, q *query, lists []parts) error {
	var ids []string
	for _, product := range slices.Concat(lists...) {
		ids = append(ids, product.Key)
	}
	entries, err := q.names.Of(ctx, storage.EventProduct, ids)
	if err != nil {
		return err
	}
	for _, products := range lists {
		for i, product := range products {
			products[i].Name = entries.NameOrID(product.Key)
		}
	}
	return nil
}

func readSequels(
	ctx context.Context, trails trailReader, followed cluster.Query, texts []string,
) (map[string]sequel, error) {
	starts, err := trails.LatestSteps(ctx, followed, texts)
	if err != nil || len(starts) == 0 {
		return nil, err
	}
	steps, err := trails.Steps(ctx, mayFollow(starts))
	if err != nil {
		return nil, err
	}
	return follow(starts, steps), nil
}

// mayFollow matches at least the searches that follow one of some others.
func mayFollow(starts []storage.SearchStep) cluster.Query {
	var sessions, customers []string
	first, last := starts[0].Time, starts[0].Time
	for _, start := range starts {
		first = min(first, start.Time)
		last = max(last, start.Time)
		if start.Session != "" {
			sessions = append(sessions, start.Session)
		} else {
			customers = append(customers, start.Customer)
		}
	}
	return cluster.All(
		cluster.Between(storage.TimeField, first, last+sequelWindow.Milliseconds()+1),
		cluster.Any(cluster.Terms(storage.EventSession, sessions), cluster.Terms(storage.EventCustomer, customers)),
	)
}

// follow finds, for each start, the shopper's next other query and the next search that had a click.
// The shopper is the start's session, or else its customer.
func follow(starts, steps []storage.SearchStep) map[string]sequel {
	slices.SortFunc(steps, func(a, b storage.SearchStep) int {
		return cmp.Or(cmp.Compare(a.Time, b.Time), cmp.Compare(a.Text, b.Text), slices.Compare(a.Clicked, b.Clicked))
	})
	bySession := make(map[string][]storage.SearchStep)
	byCustomer := make(map[string][]storage.SearchStep)
	for _, step := range steps {
		bySession[step.Session] = append(bySession[step.Session], step)
		byCustomer[step.Customer] = append(byCustomer[step.Customer], step)
	}
	sequels := make(map[string]sequel)
	for _, start := range starts {
		trail := bySession[start.Session]
		if start.Session == "" {
			trail = byCustomer[start.Customer]
		}
		after, known := sequels[start.Text]
		if !known {
			after = sequel{searched: tally{}, clicked: tally{}}
		}
		after.add(retries(start, trail))
		sequels[start.Text] = after
	}
	return sequels
}

// retries are the searches for other queries within the window after a start. The trail is in order of time.
func retries(start storage.SearchStep, trail []storage.SearchStep) []storage.SearchStep {
	var later []storage.SearchStep
	for _, step := range trail {
		delay := step.Time - start.Time
		if delay > 0 && delay <= sequelWindow.Milliseconds() && step.Text != start.Text {
			later = append(later, step)
		}
	}
	return later
}

func (s *sequel) add(later []storage.SearchStep) {
	s.followed++
	if len(later) == 0 {
		return
	}
	s.searched[later[0].Text]++
	for _, step := range later {
		for _, product := range step.Clicked {
			s.clicked[product]++
		}
		if len(step.Clicked) > 0 {
			return
		}
	}
}
