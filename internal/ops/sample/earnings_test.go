package sample_test

import (
	"encoding/csv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"recs/internal/ops/sample"
)

var demo = sample.Shop{Seed: 1, Products: 360, End: end, Days: 90}

func eventsOf(count int) []gjson.Result {
	var file strings.Builder
	demo.WriteEvents(&file, count)
	var events []gjson.Result
	for line := range strings.Lines(file.String()) {
		events = append(events, gjson.Parse(line))
	}
	return events
}

func TestListsLiftSalesByABelievableShare(t *testing.T) {
	heldOut := make(map[string]bool)
	bought := make(map[string]bool)
	for _, event := range eventsOf(120_000) {
		switch event.Get("type").Str {
		case "shown":
			heldOut[event.Get("visitor").Str] = event.Get("holdout").Bool()
		case "purchase":
			bought[event.Get("visitor").Str] = true
		}
	}
	visitors := make(map[bool]float64)
	buyers := make(map[bool]float64)
	for visitor, group := range heldOut {
		visitors[group]++
		if bought[visitor] {
			buyers[group]++
		}
	}
	lift := (buyers[false]/visitors[false])/(buyers[true]/visitors[true]) - 1
	assert.InDelta(t, 0.17, lift, 0.08, "%v of %v bought", buyers, visitors)
}

func TestTheLedgerHasEveryPurchaseAndSomeReturns(t *testing.T) {
	const events = 5000
	var file strings.Builder
	demo.WriteLedger(&file, 100, events)
	rows, err := csv.NewReader(strings.NewReader(file.String())).ReadAll()
	require.NoError(t, err)
	var orders []string
	for _, row := range rows {
		orders = append(orders, row[0])
	}
	var purchases []string
	for _, event := range eventsOf(events) {
		if event.Get("type").Str == "purchase" {
			purchases = append(purchases, event.Get("order_id").Str)
		}
	}
	require.NotEmpty(t, purchases)
	assert.Subset(t, orders, purchases)
	assert.Contains(t, file.String(), ",-1,")
}
