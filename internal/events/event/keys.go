package event

import (
	"cmp"
	"strconv"
	"time"

	"github.com/zeebo/xxh3"
)

// Key is the hash that the events of one visit, or of one search, share. It is never negative.
type Key int64

// NoKey is the key of an event that is in no visit, or in no search.
const NoKey Key = -1

// SampleRange is the number of values that Sample takes.
const SampleRange = 1 << 24

// Seeds keep equal texts of different kinds from sharing a key. They must look
// random: under seeds that differ by little, short texts that differ by little collide.
var (
	seedSession  = xxh3.HashString("session")
	seedEvent    = xxh3.HashString("event")
	seedQueryID  = xxh3.HashString("query id")
	seedSample   = xxh3.HashString("sample")
	seedCustomer = xxh3.HashString("customer")
)

func keyOf(hash uint64) Key {
	return Key(hash >> 1)
}

// CustomerKey stands for a customer where only their number matters.
func CustomerKey(id string) Key {
	return keyOf(xxh3.HashStringSeed(id, seedCustomer))
}

// VisitKey is that of the event's session; without one, of its visitor's or else its customer's
// UTC day; without any, its own.
func (e *Event) VisitKey() Key {
	return keyOf(e.visitHash())
}

func (e *Event) visitHash() uint64 {
	switch {
	case e.SessionID != "":
		return xxh3.HashStringSeed(e.SessionID, seedSession)
	case e.VisitorID != "" || e.CustomerID != "":
		day := e.Time / (24 * time.Hour).Milliseconds()
		var digits [20]byte
		daySeed := xxh3.Hash(strconv.AppendInt(digits[:0], day, 10))
		return xxh3.HashStringSeed(cmp.Or(e.VisitorID, e.CustomerID), daySeed)
	}
	return xxh3.HashStringSeed(e.ID, seedEvent)
}

// SearchKey is that of the event's query id; without one, of its query within its visit.
func (e *Event) SearchKey() Key {
	switch {
	case e.QueryID != "":
		return keyOf(xxh3.HashStringSeed(e.QueryID, seedQueryID))
	case e.Query != "":
		return keyOf(xxh3.HashStringSeed(e.Query, e.visitHash()))
	}
	return NoKey
}

// Sample is a number that looks random and is always the same for one event, by which facets pick a sample.
func (e *Event) Sample() int64 {
	return int64(xxh3.HashStringSeed(e.ID, seedSample) % SampleRange)
}
