package acceptance_test

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"
)

// modelScope is what a report's flags select. A zero time is no bound, and with no matches every event does.
type modelScope struct {
	flags        []string
	since, until time.Time
	matches      func(modelEvent) bool
}

// selects a group that begins in the period and has a matching event.
func (m modelScope) selects(group eventGroup) bool {
	began := time.UnixMilli(group[0].Time)
	if began.Before(m.since) || (!m.until.IsZero() && !began.Before(m.until)) {
		return false
	}
	return m.matches == nil || slices.ContainsFunc(group, m.matches)
}

// groups puts the events that have the same key together, and leaves out those whose key is empty.
func (m modelScope) groups(events []modelEvent, key func(modelEvent) string) eventGroups {
	byKey := make(map[string]eventGroup)
	for _, e := range events {
		byKey[key(e)] = append(byKey[key(e)], e)
	}
	delete(byKey, "")
	var selected eventGroups
	for _, group := range byKey {
		slices.SortFunc(group, func(a, b modelEvent) int { return cmp.Compare(a.Time, b.Time) })
		if m.selects(group) {
			selected = append(selected, group)
		}
	}
	return selected
}

// eventGroup is a search, a visit or a single event. Its events are in order of time.
type eventGroup []modelEvent

func (g eventGroup) firstQuery() string {
	for _, e := range g {
		if e.Query != "" {
			return e.Query
		}
	}
	return ""
}

func (g eventGroup) deepestPage() string {
	deepest := 1
	for _, e := range g {
		deepest = max(deepest, e.Page)
	}
	return strconv.Itoa(deepest)
}

type eventGroups []eventGroup

// having is the groups in which some event passes a test.
func (groups eventGroups) having(test func(modelEvent) bool) eventGroups {
	return slices.DeleteFunc(slices.Clone(groups), func(g eventGroup) bool { return !slices.ContainsFunc(g, test) })
}

// lacking is the groups in which no event passes a test.
func (groups eventGroups) lacking(test func(modelEvent) bool) eventGroups {
	return slices.DeleteFunc(slices.Clone(groups), func(g eventGroup) bool { return slices.ContainsFunc(g, test) })
}

func (groups eventGroups) ofOneEvent() eventGroups {
	return slices.DeleteFunc(slices.Clone(groups), func(g eventGroup) bool { return len(g) > 1 })
}

func (groups eventGroups) shareOf(whole eventGroups) float64 {
	return float64(len(groups)) / float64(len(whole))
}

// countBy counts each group under its one key.
func (groups eventGroups) countBy(key func(eventGroup) string) tally {
	counts := make(tally)
	for _, group := range groups {
		counts[key(group)]++
	}
	delete(counts, "")
	return counts
}

// countByEach counts each group once under every key that one of its events has.
func (groups eventGroups) countByEach(key func(modelEvent) string) tally {
	counts := make(tally)
	for _, group := range groups {
		keys := make(map[string]bool)
		for _, e := range group {
			keys[key(e)] = true
		}
		for k := range keys {
			counts[k]++
		}
	}
	delete(counts, "")
	return counts
}

// tally is a count for each key.
type tally map[string]int

// modelRows is how many rows of each report are checked.
const modelRows = 5

// commonest is the first rows of a report that is in order of count, as "key:count key:count".
func (counts tally) commonest() string {
	return counts.firstRows(func(a, b string) int {
		return cmp.Or(cmp.Compare(counts[b], counts[a]), strings.Compare(a, b))
	})
}

// lowest is the first rows of a report whose keys are numbers, and in their order.
func (counts tally) lowest() string {
	return counts.firstRows(func(a, b string) int {
		return cmp.Or(cmp.Compare(len(a), len(b)), strings.Compare(a, b))
	})
}

func (counts tally) firstRows(order func(a, b string) int) string {
	keys := slices.SortedFunc(maps.Keys(counts), order)
	var rows []string
	for _, key := range keys[:min(len(keys), modelRows)] {
		rows = append(rows, fmt.Sprintf("%s:%d", key, counts[key]))
	}
	return strings.Join(rows, " ")
}

// modelReports counts in memory, by the manual's definitions.
type modelReports struct {
	flags                    []string
	events, visits, searches eventGroups
}

func (m modelScope) reportsOn(events []modelEvent) modelReports {
	return modelReports{
		flags:    m.flags,
		events:   m.groups(events, func(e modelEvent) string { return e.ID }),
		visits:   m.groups(events, modelEvent.visit),
		searches: m.groups(events, modelEvent.search),
	}
}

func (m modelReports) zeroResults() eventGroups {
	return m.searches.having(modelEvent.reportsHits).lacking(modelEvent.showsResults)
}

// rowsByReport has each report that gives a ranking.
func (m modelReports) rowsByReport() map[string]string {
	filter := func(e modelEvent) string { return cmp.Or(e.Filters...) }
	sorting := func(e modelEvent) string { return e.Sort }
	customer := func(e modelEvent) string { return e.Customer }
	product := func(e modelEvent) string { return e.Product }
	category := func(e modelEvent) string { return e.Category }
	seller := func(e modelEvent) string { return e.Shop }
	views := m.events.having(modelEvent.isView)
	return map[string]string{
		"searches":          m.searches.countBy(eventGroup.firstQuery).commonest(),
		"zero-results":      m.zeroResults().countBy(eventGroup.firstQuery).commonest(),
		"no-clicks":         m.searches.lacking(modelEvent.isView).countBy(eventGroup.firstQuery).commonest(),
		"pagination":        m.searches.countBy(eventGroup.deepestPage).lowest(),
		"positions":         m.searches.countByEach(modelEvent.clickedPosition).lowest(),
		"filters":           m.searches.countByEach(filter).commonest(),
		"sorting":           m.searches.countByEach(sorting).commonest(),
		"customer-searches": m.searches.countByEach(customer).commonest(),
		"products":          views.countByEach(product).commonest(),
		"favourites":        m.events.having(modelEvent.isFavourite).countByEach(product).commonest(),
		"categories":        views.countByEach(category).commonest(),
		"families":          views.countByEach(modelEvent.family).commonest(),
		"shops":             views.countByEach(seller).commonest(),
	}
}

type modelOverview struct {
	Events           int     `json:"events"`
	Visits           int     `json:"visits"`
	Searches         int     `json:"searches"`
	Customers        int     `json:"customers"`
	ZeroResultRate   float64 `json:"zero_result_rate"`
	ClickThroughRate float64 `json:"click_through_rate"`
	BounceRate       float64 `json:"bounce_rate"`
	ConversionRate   float64 `json:"conversion_rate"`
}

func (m modelReports) overview() modelOverview {
	return modelOverview{
		Events:           len(m.events),
		Visits:           len(m.visits),
		Searches:         len(m.searches),
		Customers:        len(m.events.countByEach(func(e modelEvent) string { return e.Customer })),
		ZeroResultRate:   m.zeroResults().shareOf(m.searches.having(modelEvent.reportsHits)),
		ClickThroughRate: m.searches.having(modelEvent.isView).shareOf(m.searches),
		BounceRate:       m.visits.ofOneEvent().shareOf(m.visits),
		ConversionRate:   m.visits.having(modelEvent.isPurchase).shareOf(m.visits),
	}
}

func (m modelReports) eventsByDay() tally {
	return m.events.countByEach(modelEvent.day)
}

// check holds every report of a shop to the model. It returns the rows of the daily trend, whose number it leaves to
// the caller: a trend may run on past the last event.
func (m modelReports) check(t *testing.T, s *shop) []gjson.Result {
	t.Helper()
	for name, want := range m.rowsByReport() {
		got := s.rows(with([]string{name, "--limit", strconv.Itoa(modelRows)}, m.flags...)...)
		assert.Equal(t, want, got, "%s %v", name, m.flags)
	}

	overview, err := json.Marshal(m.overview())
	require.NoError(t, err)
	assert.JSONEq(t, string(overview), s.report(with([]string{"overview"}, m.flags...)...).Raw, m.flags)

	eventsByDay := m.eventsByDay()
	trend := s.report(with([]string{"trend", "--interval", "day"}, m.flags...)...).Get("rows").Array()
	for _, row := range trend {
		day := row.Get("key").Str
		assert.EqualValues(t, eventsByDay[day], row.Get("count").Int(), "%s %v", day, m.flags)
	}
	return trend
}
