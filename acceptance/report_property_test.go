package acceptance_test

import (
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
)

func TestEveryReportEqualsAPlainCount(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	s.load(modelCategories, "--shards", "3")
	events := randomEvents(rand.New(rand.NewPCG(7, 0)), 4000)
	send := func(events []modelEvent) (importID string) {
		return s.load(encodeEvents(t, events)).Get("id").Str
	}

	// The events come out of order, in files that overlap.
	for first := 0; first < len(events); first += 1000 {
		send(events[max(first-300, 0) : first+1000])
	}

	// Some are replaced by other versions, and some are taken out again.
	for i := range 200 {
		events[i].QueryID = "moved"
		events[i].Query = ""
	}
	send(events[:200])
	s.ok("delete", "--yes", "--import", send(events[3900:]))
	s.ok("forget", "c0")
	events = slices.DeleteFunc(events[:3900], func(e modelEvent) bool { return e.Customer == "c0" })

	day := func(number int) time.Time { return modelStart.AddDate(0, 0, number) }
	everything := modelScope{}
	twoDays := modelScope{
		flags: []string{"--since", "2026-01-31", "--until", "2026-02-02"},
		since: day(2),
		until: day(4),
	}
	phones := modelScope{
		flags:   []string{"--where", "category=mobile phones", "--since", "2026-01-30", "--until", "2026-02-04"},
		since:   day(1),
		until:   day(6),
		matches: func(e modelEvent) bool { return e.Category == "k1" },
	}
	for _, scope := range []modelScope{everything, twoDays, phones} {
		want := scope.reportsOn(events)
		trend := want.check(t, s)
		assert.Len(t, trend, len(want.eventsByDay()), scope.flags)
	}
}
