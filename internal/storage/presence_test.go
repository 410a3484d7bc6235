package storage

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"recs/internal/base/period"
	"recs/internal/events/event"
)

func TestPackedCustomersTellWhoCameBeforeAnHourAndWhoFromItOn(t *testing.T) {
	const allDay, morning, atNoon, evening, alsoMorning event.Key = 1, 2, 3, 4, 5
	packed := pack([]Presence{
		{Customer: allDay, Hours: ActiveHours{First: 0, Last: 23}},
		{Customer: morning, Hours: ActiveHours{First: 8, Last: 11}},
		{Customer: atNoon, Hours: ActiveHours{First: 12, Last: 12}},
		{Customer: evening, Hours: ActiveHours{First: 20, Last: 23}},
		{Customer: alsoMorning, Hours: ActiveHours{First: 8, Last: 11}},
	})
	noon := time.Date(2026, time.June, 10, 12, 0, 0, 0, time.UTC)
	for span, want := range map[period.Period][]event.Key{
		{}:            {allDay, morning, alsoMorning, atNoon, evening},
		{Until: noon}: {allDay, morning, alsoMorning},
		{Since: noon}: {allDay, atNoon, evening},
	} {
		var came []event.Key
		packed.eachCustomer(DayOf(noon), span, func(key event.Key) { came = append(came, key) })
		assert.Equal(t, want, came, span)
	}
}
