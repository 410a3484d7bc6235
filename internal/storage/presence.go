package storage

import (
	"cmp"
	"encoding/binary"
	"slices"
	"time"

	"recs/internal/base/period"
	"recs/internal/events/event"
)

const (
	keyBytes = 8
	runBytes = 4
)

// Presence is one customer on one day.
type Presence struct {
	Customer event.Key
	Hours    ActiveHours
}

// ActiveHours are the first and the last hour of a day, from 0 to 23, in which a customer acted.
type ActiveHours struct {
	First, Last uint8
}

func (h ActiveHours) eitherBeginsIn(span period.Period, day Day) bool {
	start := func(hour uint8) time.Time { return day.Start().Add(time.Duration(hour) * time.Hour) }
	return span.Holds(start(h.First)) || span.Holds(start(h.Last))
}

// packedPresences take hardly more room than their keys, since a count over a long period reads them all.
type packedPresences struct {
	// Customers are the keys, eight bytes each, in the order of their hours.
	Customers []byte `json:"customers"`
	// Runs each have a first hour, a last hour and, in two bytes, how many customers in a row have those.
	Runs []byte `json:"runs"`
}

// pack takes up to 65,535.
func pack(presences []Presence) packedPresences {
	var packed packedPresences
	var inRun uint16
	sorted := slices.SortedFunc(slices.Values(presences), byHours)
	for i, presence := range sorted {
		packed.Customers = binary.BigEndian.AppendUint64(packed.Customers, uint64(presence.Customer))
		inRun++
		endsRun := i == len(sorted)-1 || sorted[i+1].Hours != presence.Hours
		if endsRun {
			packed.Runs = append(packed.Runs, presence.Hours.First, presence.Hours.Last)
			packed.Runs = binary.BigEndian.AppendUint16(packed.Runs, inRun)
			inRun = 0
		}
	}
	return packed
}

func byHours(a, b Presence) int {
	return cmp.Or(
		cmp.Compare(a.Hours.First, b.Hours.First),
		cmp.Compare(a.Hours.Last, b.Hours.Last),
		cmp.Compare(a.Customer, b.Customer),
	)
}

// eachCustomer visits those whose first or last hour of the day begins in a span.
func (p packedPresences) eachCustomer(day Day, span period.Period, visit func(event.Key)) {
	keys := p.Customers
	for runs := p.Runs; len(runs) >= runBytes; runs = runs[runBytes:] {
		hours := ActiveHours{First: runs[0], Last: runs[1]}
		length := min(int(binary.BigEndian.Uint16(runs[2:]))*keyBytes, len(keys))
		if hours.eitherBeginsIn(span, day) {
			eachKey(keys[:length], visit)
		}
		keys = keys[length:]
	}
}

func eachKey(keys []byte, visit func(event.Key)) {
	for ; len(keys) >= keyBytes; keys = keys[keyBytes:] {
		visit(event.Key(binary.BigEndian.Uint64(keys)))
	}
}
