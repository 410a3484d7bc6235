package audience

import (
	"context"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"recs/internal/cluster"
	"recs/internal/events/event"
	"recs/internal/storage"
)

// oneDay is the events of a shop whose one customer came on one day.
type oneDay struct {
	eventIndex
	day    storage.Day
	events int64
}

func (o oneDay) CountByDay(context.Context, cluster.Query) (map[storage.Day]int64, error) {
	return map[storage.Day]int64{o.day: o.events}, nil
}

func (o oneDay) EachCustomerOfEachHour(_ context.Context, _ cluster.Query, visit func(string, time.Time)) error {
	for _, hour := range []time.Duration{8, 9, 20} {
		visit("ann", o.day.Start().Add(hour*time.Hour).UTC())
	}
	return nil
}

type replacedDays struct {
	dayStore
	days []storage.CustomerDay
}

func (r *replacedDays) Replace(_ context.Context, days []storage.CustomerDay) error {
	r.days = append(r.days, days...)
	return nil
}

func TestADayThatLostEventsIsRebuiltOrElseRemoved(t *testing.T) {
	day := dayOfJune(1)
	ann := storage.Presence{Customer: event.CustomerKey("ann"), Hours: storage.ActiveHours{First: 8, Last: 20}}
	rebuilt := func(events int64) storage.CustomerDay {
		return storage.CustomerDay{Day: day, Events: events, Customers: []storage.Presence{ann}}
	}
	for name, c := range map[string]struct {
		events   int64
		postpone bool
		want     storage.CustomerDay
	}{
		"busy":             {events: storage.BusyEvents, want: rebuilt(storage.BusyEvents)},
		"busy, postponed":  {events: storage.BusyEvents, postpone: true, want: storage.CustomerDay{Day: day}},
		"quiet, postponed": {events: 5, postpone: true, want: rebuilt(5)},
	} {
		store := new(replacedDays)
		audience := Audience{events: oneDay{day: day, events: c.events}, days: store}
		changes := Changes{Thinned: []storage.Day{day}, WasOpen: dayOfJune(9), Open: dayOfJune(9), Postpone: c.postpone}
		require.NoError(t, audience.Update(t.Context(), changes))
		assert.Equal(t, []storage.CustomerDay{c.want}, store.days, name)
	}
}
