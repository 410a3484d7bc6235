package acceptance_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// seasonalOrders sell parts of matching sets whose partners change with the
// season, and now and then go to a dealer who takes the staples with anything.
func seasonalOrders(orders int) string {
	random := rand.New(rand.NewPCG(1, 0))
	opening := time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)
	var file strings.Builder
	file.WriteString("order_id,product_id,date\n")
	for order := range orders {
		date := opening.Add(time.Duration(order) * 90 * time.Minute).Format(time.DateTime)
		if order%97 == 0 {
			date = ""
		}
		sell := func(set, part int) { fmt.Fprintf(&file, "%d,s%d-%d,%s\n", order, set, part, date) }
		set := random.IntN(8)
		for range 4 {
			sell(set, random.IntN(12)+8*order/orders)
		}
		if random.IntN(5) > 0 {
			continue
		}
		for staple := range 12 {
			sell(99, staple)
			sell(random.IntN(8), random.IntN(20))
		}
	}
	return file.String()
}

func TestAutoGivesTheSameListsOnBothEnginesAndFromAFile(t *testing.T) {
	t.Parallel()
	s := elasticShop(t, "")
	path := s.file("orders.csv", seasonalOrders(3000))
	s.ok("import", path, "--shards", "2")
	// So many hidden partners make the pivot keep too few of some lists.
	var hidden []string
	for part := range 20 {
		hidden = append(hidden, fmt.Sprint("s1-", part))
	}
	hide := []string{"--hide", strings.Join(hidden, ",")}
	want := s.run(with([]string{"export", "--limit", "40", "--file", path}, hide...)...).stdout
	wantCart := s.ok(with([]string{"recommend", "s2-9", "s99-1", "--file", path}, hide...)...).Raw

	for _, engine := range []string{"transform", "builtin"} {
		s.ok(with([]string{"sync", "--full", "--engine", engine}, hide...)...)
		auto := s.ok("status").Get("auto")
		require.Equal(t, "weighed_pairs", auto.Get("products.method").Str, auto.Raw)
		require.Positive(t, auto.Get("products.settings.weighing.half_life_days").Num, auto.Raw)
		require.Equal(t, "blend", auto.Get("carts.method").Str, auto.Raw)
		assert.Positive(t, auto.Get("products.trial.gain_low").Num)
		require.Equal(t, want, s.run("export", "--limit", "40").stdout, engine)
		assert.Equal(t, wantCart, s.ok("recommend", "s2-9", "s99-1").Raw, engine)
	}
	assert.Len(t, strings.Fields(s.lists()["s2-9"]), 20, "documents hold no more than they did")

	s.load("order_id,product_id,date\nlate,s2-9,2026-07-08\nlate,s2-10,2026-07-08\n")
	assert.EqualValues(t, 2, s.ok("sync").Get("changed").Int(), "a day's order changes its own products' lists")
	afterPart := s.lists()
	require.NoError(t, os.RemoveAll(filepath.Join(s.dir, ".cache")))
	s.load("order_id,product_id,date\nlater,lone,2026-07-08\n")
	assert.Zero(t, s.ok("sync").Get("changed").Int(), "ranking every product finds nothing that ranking two had missed")
	assert.Equal(t, afterPart, s.lists())

	s.ok("sync", "--ranking", "count")
	assert.False(t, s.ok("status").Get("auto").Exists())
	first := s.ok("recommend", "s2-9").Get("recommendations.0")
	assert.Equal(t, first.Get("count").Raw, first.Get("score").Raw)
	assert.Positive(t, s.ok("evaluate").Get("auto_gain.products.low").Num)
}
