package report

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"recs/internal/base/period"
)

func TestATrendJoinsItsHistogramsByTime(t *testing.T) {
	first := midnight(time.June, 1).UnixMilli()
	second := midnight(time.June, 2).UnixMilli()
	counted := histograms{
		events: []eventBucket{
			{start: first, seriesViews: parts{{Name: "Mug"}}},
			{start: second, count: 9, views: 5, seriesViews: parts{{Name: "Mug", Count: 4}}},
		},
		searches: map[int64]searchBucket{second: {count: 3, clicks: 1}},
		visits:   map[int64]int64{second: 2},
	}
	table := &Table{Definition: trendReport, Rows: counted.rows(period.Daily, time.UTC)}
	assert.Equal(t, `key,name,count,visits,searches,clicks,views,top,zero_results
2026-06-01,2026-06-01,0,0,0,0,0,Mug (0),0
2026-06-02,2026-06-02,9,2,3,1,5,Mug (4),0
`, asCSV(Result{Table: table}))
}

func TestAnHourThatCameTwiceHasTwoKeys(t *testing.T) {
	berlin, err := period.Zone("Europe/Berlin")
	require.NoError(t, err)
	start := midnight(time.October, 25)
	counted := histograms{events: []eventBucket{{start: start.UnixMilli()}, {start: start.Add(time.Hour).UnixMilli()}}}
	keys := keysOf(counted.rows(period.Hourly, berlin))
	assert.Equal(t, []string{"2026-10-25T02:00:00+02:00", "2026-10-25T02:00:00+01:00"}, keys)
}

func TestADayGoesBesideItsNamesakeIfItHasOne(t *testing.T) {
	q := newQuery(trendReport)
	q.events = fakeIndex{}
	q.request.Compare = "previous"
	q.selection.Period = period.Period{Since: midnight(time.July, 1), Until: midnight(time.August, 1)}
	require.NoError(t, q.chooseComparison(period.Daily))
	var july histograms
	for day := 1; day <= 31; day++ {
		july.events = append(july.events, eventBucket{start: midnight(time.July, day).UnixMilli()})
	}

	rows := july.rows(period.Daily, time.UTC)
	require.NoError(t, addPreviousBySpan(t.Context(), q, rows, july.spans()))
	for i, row := range rows[:30] {
		assert.Equal(t, new(int64(i+1)), row.Previous, row.Key)
	}
	assert.Nil(t, rows[30].Previous, "June has no 31st")
}
