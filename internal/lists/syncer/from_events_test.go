package syncer

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"recs/internal/storage"
)

func TestListsFromManyEventsWaitOnlyForAFewNewOnes(t *testing.T) {
	const stored = 5_000_000
	ranked := time.Date(2026, time.June, 1, 0, 0, 0, 0, time.UTC)
	for name, c := range map[string]struct {
		read, grown, added int64
		after              time.Duration
		want               bool
	}{
		"one new":              {read: 100_000, grown: 1, added: 1, want: true},
		"one late":             {read: 100_000, grown: 1, want: true},
		"a hundredth new":      {read: 100_000, grown: 1000, added: 1000},
		"one new, a day later": {read: 100_000, grown: 1, added: 1, after: longestWait},
		"one new among few":    {read: quickToRank, grown: 1, added: 1},
		"one deleted":          {read: 100_000, grown: -1},
		"one deleted, two new": {read: 100_000, grown: 1, added: 2},
	} {
		last := storage.Publication{Events: storage.EventsMark{Count: stored}, EventsRead: c.read, At: ranked}
		mark := storage.EventsMark{Count: stored + c.grown}
		assert.Equal(t, c.want, mayWait(last, mark, c.added, ranked.Add(c.after)), name)
	}
}
