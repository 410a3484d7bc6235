package acceptance_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
)

// pairsOrderedAt is an order file that gives twice as many lists as it has orders.
func pairsOrderedAt(at time.Time, orders int) string {
	var file strings.Builder
	file.WriteString("order_id,product_id,date\n")
	for order := range orders {
		fmt.Fprintf(&file, "%d,a%d,%d\n", order, order, at.Unix())
		fmt.Fprintf(&file, "%d,b%d,%d\n", order, order, at.Unix())
	}
	return file.String()
}

func TestWindowMovesWithNothingImported(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	leavesTheWindow := time.Now().Add(8 * time.Second)
	orderedAt := leavesTheWindow.Add(-24 * time.Hour).Unix()
	orders := fmt.Sprintf("order_id,product_id,date\n1,A,%[1]d\n1,B,%[1]d\n2,A,\n2,C,\n", orderedAt)
	s.load(orders, "--sync", "--window", "1d")

	eventually(t, "the order has left the window", func() bool {
		s.ok("sync")
		return s.lists()["A"] == "C:1"
	})
}

func TestASmallShopKeepsItsListsUnlessForced(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	s.load(pairsOrderedAt(time.Now().AddDate(0, 0, -100), 11), "--sync")

	assert.Contains(t, s.fails(exitFailed, "sync", "--window", "90d"), "would remove 22 of 22 lists")
	assert.Len(t, s.lists(), 22)
	assert.Zero(t, s.ok("sync", "--window", "6mo").Get("removed").Int())
	assert.EqualValues(t, 22, s.ok("sync", "--window", "3mo", "--force").Get("removed").Int())
}

func TestAKeptWindowUnderADayStopsOnlyTheSync(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	s.load(pairsOrderedAt(time.Now().AddDate(0, 0, -100), 1), "--sync", "--window", "365d")
	s.do("POST", "/"+s.State()+"/_update/settings", `{"doc":{"window_days":0.25}}`)

	assert.Contains(t, s.fails(exitFailed, "sync"), "`recs sync --window 12mo`")
	assert.Equal(t, "b0:1", spelt(s.recommended("a0")))
	s.load(`{"type":"view","product_id":"a0"}`)
	assert.Equal(t, "a0:1", s.rows("products"))

	s.ok("sync", "--window", "12mo")
	assert.EqualValues(t, 2, s.ok("sync").Get("lists").Int())
}
