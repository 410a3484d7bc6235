package report

import (
	"context"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"recs/internal/analytics/names"
	"recs/internal/analytics/scope"
	"recs/internal/base/period"
	"recs/internal/cluster"
	"recs/internal/storage"
)

func TestARankingIsCutNamedAndCompared(t *testing.T) {
	july := period.Period{Since: midnight(time.July, 1), Until: midnight(time.August, 1)}
	june := period.Period{Since: midnight(time.June, 1), Until: july.Since}
	rank := func(_ context.Context, q *query) (ranking, error) {
		if q.selection.Period == july {
			return rankByCount([]Row{{Key: "c", Count: 1}, {Key: "b", Count: 5}, {Key: "a", Count: 5}}), nil
		}
		assert.Equal(t, june, q.selection.Period)
		assert.Equal(t, []string{"a", "b"}, q.onlyKeys)
		return rankByCount([]Row{{Key: "x", Count: 9}, {Key: "y", Count: 8}, {Key: "b", Count: 2}}), nil
	}
	q := newQuery(Definition{Takes: limitOnly, answer: ranked(rank)})
	q.request = Request{Limit: 2, Compare: "previous"}
	q.selection.Period = july
	q.names = fakeDirectory{categories: names.Entries{"a": {Name: "Cups", Family: "Kitchen"}}}

	result := run(t, q)
	assert.Equal(t, "key,name,count,previous,family\na,Cups,5,0,Kitchen\nb,b,5,2,\n", asCSV(result))
	assert.Equal(t, int64(11), result.Table.Total)
	assert.Equal(t, Compared{Period: july, PreviousPeriod: june}, result.Compared())
}

func TestAPeriodThatCannotBeComparedIsABadRequest(t *testing.T) {
	q := newQuery(productsReport)
	q.request.Compare = "previous"
	q.selection.Period = period.Period{Since: testNow.Add(time.Hour), Until: testNow.Add(period.Day)}
	_, err := q.run(t.Context())
	assert.ErrorIs(t, err, ErrBadRequest)
}

func TestPositionsAreInOrderAndHaveTheirOwnClicks(t *testing.T) {
	repeats := func(position, clicks int64) string {
		return storage.RepeatClicks{Position: position, Clicks: clicks}.String()
	}
	q := newQuery(positionsReport)
	q.request.Limit = 2
	q.searches = fakeIndex{count: 20, tops: map[string][]cluster.Bucket{
		storage.EventPosition:       {{Key: "10", Count: 9}, {Key: "2", Count: 7}, {Key: "1", Count: 3}},
		storage.SummaryRepeatClicks: {{Key: repeats(2, 1), Count: 4}, {Key: repeats(2, 3), Count: 2}},
	}}
	assert.Equal(t, "key,name,count,clicks\n1,1,3,3\n2,2,7,17\n", asCSV(run(t, q)))
}

func TestFamiliesAddUpTheirCategories(t *testing.T) {
	q := newQuery(familiesReport)
	q.names = fakeDirectory{categories: names.Entries{
		"1": {Name: "Kitchen"},
		"2": {Family: "1"},
		"3": {Family: "1"},
		"4": {Family: "Sport"},
	}}
	q.events = fakeIndex{tops: map[string][]cluster.Bucket{
		storage.EventCategory: {
			{Key: "1", Count: 100}, {Key: "4", Count: 6}, {Key: "2", Count: 4}, {Key: "3", Count: 3},
		},
	}}
	result := run(t, q)
	assert.Equal(t, "key,name,count\n1,Kitchen,7\nSport,Sport,6\n", asCSV(result))
	assert.Equal(t, int64(113), result.Table.Total)
}

func TestCustomerSearchesTurnToQueriesForOneCustomer(t *testing.T) {
	queries := []cluster.Bucket{{Key: "mug", Count: 3}, {Key: "tea", Count: 1}}
	searches := fakeIndex{count: 4, tops: map[string][]cluster.Bucket{
		storage.EventCustomer: {{Key: "42", Count: 4, Within: queries}},
		storage.SummaryText:   queries,
	}}
	everyone := newQuery(customerSearchesReport)
	everyone.searches = searches
	assert.Equal(t, "key,name,count,clicks,top\n42,42,4,0,mug (3); tea (1)\n", asCSV(run(t, everyone)))

	one := newQuery(customerSearchesReport)
	one.searches = searches
	one.selection.Conditions = []scope.Condition{{Field: storage.EventCustomer, Values: []string{"42"}}}
	result := run(t, one)
	assert.Equal(t, "key,name,count,clicks\nmug,mug,3,0\ntea,tea,1,0\n", asCSV(result))
	assert.Equal(t, "query", result.Table.Key)
	assert.Equal(t, storage.EventQuery, result.Table.Drill)
}

func TestOnlyAReportOnSummariesOwnsUpToThem(t *testing.T) {
	for want, test := range map[string]struct {
		backlog  fakeBacklog
		searches int64
	}{
		"A deletion of events is under way":       {backlog: fakeBacklog{Deleting: true, Events: 3}, searches: 1},
		"lag behind by 3 events; `recs serve` or": {backlog: fakeBacklog{Events: 3}},
		"There is no data on searches":            {},
	} {
		noteOf := func(definition Definition) string {
			q := newQuery(definition)
			q.summaries = test.backlog
			q.searches = fakeIndex{count: test.searches}
			q.events = fakeIndex{}
			return run(t, q).Note()
		}
		assert.Contains(t, noteOf(searchesReport), want)
		assert.Empty(t, noteOf(productsReport))
	}
	require.Empty(t, run(t, newQuery(searchesReport)).Note())
}
