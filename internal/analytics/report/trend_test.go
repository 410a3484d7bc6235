package report

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"recs/internal/base/period"
	"recs/internal/storage"
)

func TestATrendJoinsItsHistogramsByTime(t *testing.T) {
	first := midnight(time.June, 1).UnixMilli()
	second := midnight(time.June, 2).UnixMilli()
	busy := storage.Traffic{Events: 9, Views: 5, Visits: 2, Searches: 3}
	busy.Clicks = 1
	counted := trendCounts{
		intervals: []storage.Interval{{Start: first}, {Start: second, Traffic: busy}},
		leaders:   []series{{name: "Mug", views: countsByStart{second: 4}}},
	}
	table := &Table{Definition: trendReport}
	for _, timed := range counted.rows(timeAxis{interval: period.Daily, zone: time.UTC}) {
		table.Rows = append(table.Rows, timed.row)
	}
	assert.Equal(t, `key,name,count,visits,searches,clicks,views,top,zero_results
2026-06-01,2026-06-01,0,0,0,0,0,Mug (0),0
2026-06-02,2026-06-02,9,2,3,1,5,Mug (4),0
`, asCSV(Result{Table: table}))
}

func TestAnHourThatCameTwiceHasTwoKeys(t *testing.T) {
	berlin, err := period.Zone("Europe/Berlin")
	require.NoError(t, err)
	start := midnight(time.October, 25)
	axis := timeAxis{interval: period.Hourly, zone: berlin}
	summer := axis.row(intervalCount{start: start.UnixMilli()}, nil)
	winter := axis.row(intervalCount{start: start.Add(time.Hour).UnixMilli()}, nil)
	assert.Equal(t, "2026-10-25T02:00:00+02:00", summer.row.Key)
	assert.Equal(t, "2026-10-25T02:00:00+01:00", winter.row.Key)
}

func TestADayGoesBesideItsNamesakeIfItHasOne(t *testing.T) {
	q := newQuery(trendReport)
	q.events = fakeIndex{}
	q.request.Compare = "previous"
	q.selection.Period = period.Period{Since: midnight(time.July, 1), Until: midnight(time.August, 1)}
	require.NoError(t, q.chooseComparison(period.Daily))
	var july []timedRow
	for day := 1; day <= 31; day++ {
		july = append(july, timedRow{start: midnight(time.July, day)})
	}
	rows := make([]Row, len(july))
	require.NoError(t, addPreviousBySpan(t.Context(), q, selectedActions(q.earlier()), rows, spansOf(july)))
	for i, row := range rows[:30] {
		assert.Equal(t, new(int64(i+1)), row.Previous, row.Key)
	}
	assert.Nil(t, rows[30].Previous, "June has no 31st")
}
