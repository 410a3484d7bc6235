package audience

import (
	"context"
	"maps"
	"slices"
	"time"

	"recs/internal/base/period"
	"recs/internal/cluster"
	"recs/internal/events/event"
	"recs/internal/storage"
)

// Changes say which stored days may be out of date.
type Changes struct {
	// StampedFrom is the stamp from which events may be new or rewritten.
	StampedFrom int64
	// Thinned are days that have lost events.
	Thinned []storage.Day
	// Recount says that any day may have lost or gained events.
	Recount bool
	// WasOpen and Open are the first open day as of the last update, and now.
	WasOpen, Open storage.Day
	// Postpone has a busy day only removed. The next Recount stores it again.
	Postpone bool
}

// Update stores the closed days that have changed, as of the events' last refresh. Call it under the summaries' lease.
func (a Audience) Update(ctx context.Context, changes Changes) error {
	outdated, err := a.written(ctx, changes)
	if err != nil {
		return err
	}
	if changes.Recount {
		miscounted, err := a.miscounted(ctx, changes.Open)
		if err != nil {
			return err
		}
		maps.Copy(outdated, miscounted)
	}
	if changes.Postpone {
		if err := a.removeBusy(ctx, outdated); err != nil {
			return err
		}
	}
	for _, days := range batches(outdated) {
		if err := a.rebuild(ctx, days, outdated); err != nil {
			return err
		}
	}
	return nil
}

// removeBusy takes the days that would be slow to rebuild out of the store, and out of the outdated ones.
func (a Audience) removeBusy(ctx context.Context, outdated map[storage.Day]int64) error {
	var removed []storage.CustomerDay
	for day, events := range outdated {
		if events >= storage.BusyEvents {
			removed = append(removed, storage.CustomerDay{Day: day})
			delete(outdated, day)
		}
	}
	if len(removed) == 0 {
		return nil
	}
	return a.days.Replace(ctx, removed)
}

// written gives the closed days that have gained or lost events or have just closed,
// each with the number of all its events.
func (a Audience) written(ctx context.Context, changes Changes) (map[storage.Day]int64, error) {
	closed := storage.During(period.Period{Until: changes.Open.Start()})
	justClosed := storage.During(period.Period{Since: changes.WasOpen.Start()})
	changed := cluster.Any(storage.Stamped(changes.StampedFrom, 0), justClosed)
	written, err := a.events.CountByDay(ctx, cluster.All(closed, changed))
	if err != nil {
		return nil, err
	}
	for _, day := range changes.Thinned {
		if day < changes.Open {
			written[day] = 0
		}
	}
	if len(written) == 0 {
		return written, nil
	}
	days := slices.Sorted(maps.Keys(written))
	all, err := a.events.CountByDay(ctx, storage.During(spanning(days)))
	if err != nil {
		return nil, err
	}
	for _, day := range days {
		written[day] = all[day]
	}
	return written, nil
}

// miscounted gives the closed days that are not stored with as many events as they have, each with that number.
func (a Audience) miscounted(ctx context.Context, open storage.Day) (map[storage.Day]int64, error) {
	stored, err := a.days.Counts(ctx)
	if err != nil {
		return nil, err
	}
	events, err := a.events.CountByDay(ctx, cluster.Query{})
	if err != nil {
		return nil, err
	}
	miscounted := make(map[storage.Day]int64)
	for day, count := range stored {
		if count == 0 || count != events[day] {
			miscounted[day] = events[day]
		}
	}
	for day, count := range events {
		if day < open && count != stored[day] {
			miscounted[day] = count
		}
	}
	return miscounted, nil
}

// rebuild takes the days' events as counted beforehand, so that one which arrives meanwhile makes its day outdated.
func (a Audience) rebuild(ctx context.Context, days []storage.Day, events map[storage.Day]int64) error {
	rebuilt := make([]storage.CustomerDay, len(days))
	byDay := make(map[storage.Day]*storage.CustomerDay, len(days))
	for i, day := range days {
		rebuilt[i] = storage.CustomerDay{Day: day, Events: events[day]}
		byDay[day] = &rebuilt[i]
	}
	err := a.events.EachCustomerOfEachHour(ctx, actionsOn(days), func(customer string, hour time.Time) {
		day := byDay[storage.DayOf(hour)]
		day.Customers = withHour(day.Customers, event.CustomerKey(customer), uint8(hour.Hour()))
	})
	if err != nil {
		return err
	}
	return a.days.Replace(ctx, rebuilt)
}

// withHour takes each customer's hours one after another, the earliest first.
func withHour(present []storage.Presence, customer event.Key, hour uint8) []storage.Presence {
	if last := len(present) - 1; last >= 0 && present[last].Customer == customer {
		present[last].Hours.Last = hour
		return present
	}
	return append(present, storage.Presence{Customer: customer, Hours: storage.ActiveHours{First: hour, Last: hour}})
}
