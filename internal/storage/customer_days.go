package storage

import (
	"context"
	"fmt"

	"github.com/go-json-experiment/json"

	"recs/internal/base/period"
	"recs/internal/cluster"
	"recs/internal/events/event"
)

const (
	dayField       = "day"
	dayEventsField = "day_events"
	// keysPerPart keeps a document within the mebibyte that a proxy may allow a request, and is few enough to pack.
	keysPerPart = 50_000
	// partsPerPage bounds a reply to some megabytes.
	partsPerPage = 32
)

// CustomerDay is who acted on one day.
type CustomerDay struct {
	Day Day
	// Events is how many events the day had when it was summarised.
	Events    int64
	Customers []Presence
}

// customerDayPart is the stored form of some of a CustomerDay.
type customerDayPart struct {
	Day        Day    `json:"day"`
	Events     int64  `json:"day_events"`
	Parts      int    `json:"parts"`
	Generation string `json:"generation"`
	packedPresences
}

// parts are at least one, since a day without customers is worth knowing too.
func (d CustomerDay) parts(generation string) []customerDayPart {
	parts := make([]customerDayPart, len(d.Customers)/keysPerPart+1)
	for i := range parts {
		parts[i] = customerDayPart{Day: d.Day, Events: d.Events, Parts: len(parts), Generation: generation}
		first := i * keysPerPart
		parts[i].packedPresences = pack(d.Customers[first:min(first+keysPerPart, len(d.Customers))])
	}
	return parts
}

// CustomerDays is the repository of each day's customers.
type CustomerDays struct {
	index
}

// Replace stores days in place of all that was stored of them. One without events is only removed.
func (r CustomerDays) Replace(ctx context.Context, days []CustomerDay) error {
	generation := NewGeneration()
	var replaced []Day
	err := r.client.Write(ctx, cluster.BulkOptions{Index: r.name}, func(bulk *cluster.Bulk) error {
		for _, day := range days {
			replaced = append(replaced, day.Day)
			if err := addDay(bulk, day, generation); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	outdated := cluster.All(cluster.Terms(dayField, replaced), cluster.Not(cluster.Term(generationField, generation)))
	_, err = r.Delete(ctx, outdated)
	return err
}

func addDay(bulk *cluster.Bulk, day CustomerDay, generation string) error {
	if day.Events == 0 {
		return nil
	}
	for i, part := range day.parts(generation) {
		source, err := json.Marshal(part)
		if err != nil {
			return err
		}
		if err := bulk.Add(cluster.Item{ID: fmt.Sprintf("%d-%d", day.Day, i), Source: source}); err != nil {
			return err
		}
	}
	return nil
}

// Counts gives the number of events that each stored day had. It is 0 for a day whose parts disagree.
func (r CustomerDays) Counts(ctx context.Context) (map[Day]int64, error) {
	counts := make(map[Day]int64)
	search := cluster.Search{Source: cluster.SourceFilter{Includes: []string{dayField, dayEventsField}}}
	err := r.each(ctx, search, func(part customerDayPart) {
		known, seen := counts[part.Day]
		if seen && known != part.Events {
			counts[part.Day] = 0
			return
		}
		counts[part.Day] = part.Events
	})
	return counts, err
}

// EachCustomer reads those days that were stored with as many events as they have now, and returns them. It visits
// the customers whose first or last hour of such a day begins in a span, and maybe some of the other days' too.
func (r CustomerDays) EachCustomer(
	ctx context.Context, events map[Day]int64, span period.Period, visit func(event.Key),
) ([]Day, error) {
	var wanted, whole []Day
	for day := range events {
		wanted = append(wanted, day)
	}
	partsSeen := make(map[Day]int)
	search := cluster.Search{Query: cluster.Terms(dayField, wanted), Size: partsPerPage}
	err := r.each(ctx, search, func(part customerDayPart) {
		if part.Events != events[part.Day] {
			return
		}
		part.eachCustomer(part.Day, span, visit)
		partsSeen[part.Day]++
		if partsSeen[part.Day] == part.Parts {
			whole = append(whole, part.Day)
		}
	})
	return whole, err
}

func (r CustomerDays) each(ctx context.Context, search cluster.Search, visit func(customerDayPart)) error {
	return r.client.Scan(ctx, r.name, search, func(hit *cluster.Hit) error {
		var part customerDayPart
		if err := json.Unmarshal([]byte(hit.Source), &part); err != nil {
			return fmt.Errorf("read the customers of the day %s: %w", hit.ID, err)
		}
		visit(part)
		return nil
	})
}
