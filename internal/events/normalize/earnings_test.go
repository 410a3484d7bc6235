package normalize

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"recs/internal/events/event"
	"recs/internal/files/input"
)

func earningsOf(t *testing.T, record string) *Parsed {
	t.Helper()
	var parsed Parsed
	require.NoError(t, New(Config{}, input.Options{}).Parse(record, &parsed))
	return &parsed
}

func TestAListIsShownAndClicked(t *testing.T) {
	shown := earningsOf(t, `{"type":"shown","placement":"home","anchor":"MUG","visitor":"v1",`+
		`"items":[{"product_id":"TEA","source":"pinned"}]}`)
	assert.Equal(t, event.List{Placement: "home", Anchor: "MUG", Source: "pinned"}, shown.List)
	assert.Equal(t, "v1", shown.VisitorName)
	assert.Empty(t, shown.CustomerID, "a browser is no customer")

	heldOut := earningsOf(t, `{"type":"shown","placement":"home","holdout":true,"items":[]}`)
	assert.True(t, heldOut.Holdout)
	assert.Empty(t, slices.Collect(heldOut.Products))

	assert.True(t, earningsOf(t, `{"type":"view","placement":"home","product_id":"TEA"}`).IsListClick())
	assert.Zero(t, earningsOf(t, `{"type":"view","product_id":"TEA","source":"newsletter","price":4}`).List)
}

func TestAPurchaseKeepsItsOrderAndRevenue(t *testing.T) {
	const start = `{"type":"purchase","order_id":1001,"currency":"eur",`
	for rest, want := range map[string]float64{
		`"items":[{"product_id":"TEA","quantity":2,"price":4.5}]}`:                        9,
		`"items":[{"product_id":"TEA","price":"4.5"},{"id":"MUG","price":3}],"total":99}`: 7.5,
		`"product_id":"TEA","quantity":3,"price":2}`:                                      6,
		`"items":["TEA","MUG"],"revenue":12}`:                                             12,
		`"product_id":"TEA","price":-4}`:                                                  0,
	} {
		purchase := earningsOf(t, start+rest)
		assert.Equal(t, "1001 EUR", purchase.OrderID+" "+purchase.Currency)
		assert.InDelta(t, want, purchase.Revenue(), 0, rest)
	}
}
