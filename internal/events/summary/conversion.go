package summary

import (
	"slices"
	"strings"

	"recs/internal/events/event"
	"recs/internal/storage"
)

// conversion finds the queries of a visit that a purchase followed.
type conversion struct {
	// queries are the first MaxValues in byte order, so they include all that the summary keeps.
	queries []firstUse
	bytes   int

	purchased    bool
	lastPurchase int64
}

// firstUse is the time of a visit's earliest event with a query.
type firstUse struct {
	query string
	time  int64
}

func (c *conversion) add(e *event.Event) {
	if e.Type == event.Purchase && (!c.purchased || compareTimes(e.Time, c.lastPurchase) > 0) {
		c.purchased = true
		c.lastPurchase = e.Time
	}
	if e.Query != "" {
		c.addQuery(e.Query, e.Time)
	}
}

func (c *conversion) addQuery(query string, time int64) {
	place, found := c.find(query)
	if found {
		if compareTimes(time, c.queries[place].time) < 0 {
			c.queries[place].time = time
		}
		return
	}
	c.queries = slices.Insert(c.queries, place, firstUse{query: strings.Clone(query), time: time})
	c.bytes += len(query)
	if len(c.queries) > MaxValues {
		c.bytes -= len(c.queries[MaxValues].query)
		c.queries = c.queries[:MaxValues]
	}
}

func (c *conversion) find(query string) (place int, found bool) {
	return slices.BinarySearchFunc(c.queries, query, func(known firstUse, query string) int {
		return strings.Compare(known.query, query)
	})
}

// withConverted adds to a visit's values those of the queries among them that converted.
func (c *conversion) withConverted(values []event.Field) []event.Field {
	if !c.purchased {
		return values
	}
	var converted []event.Field
	for _, field := range values {
		if field.Name != storage.EventQuery {
			continue
		}
		place, found := c.find(field.Value)
		if found && compareTimes(c.queries[place].time, c.lastPurchase) <= 0 {
			converted = append(converted, event.Field{Name: storage.SummaryConverted, Value: field.Value})
		}
	}
	return slices.Concat(values, converted)
}
