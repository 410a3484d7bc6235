package acceptance_test

import (
	"context"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
)

// refused runs a command that must be a usage mistake, and returns its stderr. One that keeps running is stopped.
func (s *shop) refused(line string) string {
	s.t.Helper()
	ctx, cancel := context.WithTimeout(s.t.Context(), 2*time.Second)
	defer cancel()
	result := s.runWith(ctx, "", strings.Fields(line)...)
	assert.Equal(s.t, 2, result.code, "recs %s: %s", line, result.stderr)
	return result.stderr
}

func TestLengthsUnderADayAreRefusedWhereTheyLoseData(t *testing.T) {
	t.Parallel()
	const advice = "(m is minutes, and mo is months); for a year, write 12mo or 365d"
	const serve = "serve --listen 127.0.0.1:0"
	for flag, command := range map[string]string{
		"retention":         serve,
		"archive-retention": serve,
		"window":            "sync",
		"half-life":         "sync",
	} {
		s := offlineShop(t)
		assert.Contains(t, s.refused(command+" --"+flag+" 12m"), advice)

		s.configure(flag + ": 12m")
		assert.Contains(t, s.refused(command), advice)

		s.configure("")
		s.env["RECS_"+strings.ToUpper(strings.ReplaceAll(flag, "-", "_"))] = "23h"
		assert.Contains(t, s.refused(command), advice)
	}
	s := offlineShop(t)
	assert.Contains(t, s.refused("delete events --yes --until 12m"), advice)
	assert.Contains(t, s.refused("delete events --yes --since 12m"), advice)
}

// pairsOrderedAt is an order file that gives twice as many lists as it has orders.
func pairsOrderedAt(at time.Time, orders int) string {
	text := "order_id,product_id,date\n"
	for order := range orders {
		text += fmt.Sprintf("%[1]d,a%[1]d,%[2]d\n%[1]d,b%[1]d,%[2]d\n", order, at.Unix())
	}
	return text
}

func TestASmallShopKeepsItsListsUnlessForced(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	s.load(pairsOrderedAt(time.Now().AddDate(0, 0, -100), 11), "--sync")

	assert.Contains(t, s.fails(1, "sync", "--window", "90d"), "would remove 22 of 22 lists")
	assert.Len(t, s.lists(), 22)
	assert.Zero(t, s.ok("sync", "--window", "6mo").Get("removed").Int())
	assert.EqualValues(t, 22, s.ok("sync", "--window", "3mo", "--force").Get("removed").Int())
}

func TestAKeptWindowUnderADayStopsOnlyTheSync(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	s.load(pairsOrderedAt(time.Now().AddDate(0, 0, -100), 1), "--sync", "--window", "365d")
	s.do("POST", "/"+s.State()+"/_update/settings", `{"doc":{"window_days":0.25}}`)

	assert.Contains(t, s.fails(1, "sync"), "`recs sync --window 12mo`")
	assert.Equal(t, "b0:1", spelt(s.ok("recommend", "a0").Get("recommendations")))
	s.load(`{"type":"view","product_id":"a0"}`)
	assert.Equal(t, "a0:1", s.rows("products"))

	s.ok("sync", "--window", "12mo")
	assert.EqualValues(t, 2, s.ok("sync").Get("lists").Int())
}
