package doctor

import (
	"time"

	"recs/internal/lists/rank"
	"recs/internal/storage"
)

// The self-test's shop is written as raw JSON, as a shop's own programs would write it.
const (
	watchedProduct = "mug"
	watchedSource  = `{"name":"Mug"}`
)

// knownProducts are documents by their ids.
var knownProducts = map[string]string{watchedProduct: watchedSource, "tea-large": `{"parent_id":"tea"}`}

// round is a write to the shop, with the list of the watched product that must follow.
type round struct {
	lines []string
	want  []storage.ListEntry
}

// Between them, the rounds have a tie, a variant, a repeated line,
// a return, a credit note, a voided order and a late line.
var rounds = []round{
	{
		lines: []string{
			`{"order_id":"1","product_id":"mug","@timestamp":"2026-03-02T09:00:00Z","customer_id":"a"}`,
			`{"order_id":"1","product_id":"tea"}`,
			`{"order_id":"1","product_id":"spoon.2"}`,
			`{"order_id":"1","product_id":"jam","customer_id":"a"}`,
			`{"order_id":"2","product_id":"mug","quantity":2}`,
			`{"order_id":"2","product_id":"mug"}`,
			`{"order_id":"2","product_id":"tea-large"}`,
			`{"order_id":"2","product_id":"honey"}`,
			`{"order_id":"3","product_id":"mug","order_cancelled":true}`,
			`{"order_id":"3","product_id":"honey"}`,
			`{"order_id":"4","product_id":"tea"}`,
			`{"order_id":"4","product_id":"pot"}`,
		},
		want: []storage.ListEntry{
			{Entry: rank.Counted("tea", 2), Variant: "tea-large"},
			{Entry: rank.Counted("honey", 1)},
			{Entry: rank.Counted("jam", 1)},
			{Entry: rank.Counted("spoon.2", 1)},
		},
	},
	{
		lines: []string{
			`{"order_id":"2","product_id":"honey","quantity":-1}`,
			`{"order_id":"4","product_id":"mug"}`,
			`{"order_id":"5","product_id":"jam","quantity":-1,"customer_id":"a"}`,
		},
		want: []storage.ListEntry{
			{Entry: rank.Counted("tea", 3), Variant: "tea-large"},
			{Entry: rank.Counted("pot", 1)},
			{Entry: rank.Counted("spoon.2", 1)},
		},
	},
}

// knownWeighing halves a basket of three, and leaves 140 parts in 256 of one that is a day old.
var knownWeighing = rank.Weighing{
	SizePenalty:  1,
	HalfLifeDays: 1,
	Today:        time.Date(2026, time.March, 3, 0, 0, 0, 0, time.UTC).UnixMilli(),
}

// weighedList is the watched product's after all rounds.
var weighedList = []rank.Entry{
	{ID: "tea", Count: 3, Score: 1 + 0.5 + 0.5*140/256},
	{ID: "pot", Count: 1, Score: 0.5},
	{ID: "spoon.2", Count: 1, Score: 0.5 * 140 / 256},
}
