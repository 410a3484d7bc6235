package credits

import (
	"context"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"recs/internal/cluster"
	"recs/internal/storage"
)

// eventsNow has the totals below the two watermarks of an earlier update.
type eventsNow struct {
	older, settled cluster.Totals
}

const settledMark, lastMark = 40_000, 100_000

func (e eventsNow) Totals(_ context.Context, query cluster.Query) (cluster.Totals, int64, error) {
	if assert.ObjectsAreEqual(query, cluster.All(creditable(), storage.Stamped(0, settledMark))) {
		return e.settled, 0, nil
	}
	return e.older, 0, nil
}

func TestOnlyNewAndLateEventsSpareARebuild(t *testing.T) {
	const rebuild = 0
	older := cluster.Totals{Count: 10, Checksum: 45}
	settled := cluster.Totals{Count: 4, Checksum: 6}
	oneMore := cluster.Totals{Count: 11, Checksum: 55}
	last := storage.CreditProgress{
		Events:  storage.Watermarked{Watermark: lastMark, Totals: older},
		Settled: storage.Watermarked{Watermark: settledMark, Totals: settled},
	}
	for name, c := range map[string]struct {
		now           eventsNow
		afterDeletion bool
		want          int64
	}{
		"other events deleted": {now: eventsNow{older: older, settled: settled}, afterDeletion: true, want: lastMark},
		"one late":             {now: eventsNow{older: oneMore, settled: settled}, want: settledMark},
		"late and deleted":     {now: eventsNow{older: oneMore, settled: settled}, afterDeletion: true, want: rebuild},
		"one very late":        {now: eventsNow{older: oneMore, settled: cluster.Totals{Count: 5}}, want: rebuild},
		"one overwritten":      {now: eventsNow{older: cluster.Totals{Count: 9}, settled: settled}, want: rebuild},
	} {
		from, err := firstNewStamp(t.Context(), eventTotals{events: c.now}, last, c.afterDeletion)
		require.NoError(t, err)
		assert.Equal(t, c.want, from, name)
	}
}

func TestADaysEventsAreFewBesideAYears(t *testing.T) {
	const day = 300_000
	assert.False(t, areMany(day, 365*day))
	assert.True(t, areMany(day, 2*day))
	assert.False(t, areMany(fewChanges, fewChanges))
}
