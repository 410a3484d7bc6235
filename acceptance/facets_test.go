package acceptance_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"
)

// intervalsHolding counts the sampled values whose interval holds the exact count.
func intervalsHolding(s *shop, sample string, facets ...string) (holding, all int) {
	exact := s.ok(with(facets, "--exact", "--limit", "400")...)
	sampled := s.ok(with(facets, "--sample", sample)...)
	require.True(s.t, sampled.Get("sampled").Bool())
	require.Equal(s.t, exact.Get("total").Int(), sampled.Get("total").Int())
	for field, values := range sampled.Get("facets").Map() {
		for _, value := range values.Array() {
			path := fmt.Sprintf("facets.%s.#(key==%q).count", gjson.Escape(field), value.Get("key").Str)
			count := exact.Get(path).Int()
			all++
			if value.Get("low").Int() <= count && count <= value.Get("high").Int() {
				holding++
			}
		}
	}
	return holding, all
}

func TestSampledFacetsHaveHonestIntervals(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	s.ok("import", s.generateEvents(60_000), "--shards", "2")

	const daysAtATime = 4
	generated := fixedSampleShop()
	var holding, all int
	for daysBack := generated.Days; daysBack > 0; daysBack -= daysAtATime {
		since := generated.End.AddDate(0, 0, -daysBack)
		until := since.AddDate(0, 0, daysAtATime)
		holdingHere, allHere := intervalsHolding(s, "1200", "facets", "category", "shop", "type", "sort", "query",
			"--since", since.Format(time.DateOnly), "--until", until.Format(time.DateOnly))
		holding += holdingHere
		all += allHere
	}
	assert.GreaterOrEqual(t, float64(holding)/float64(all), 0.93, "%d of %d", holding, all)

	small := s.ok("facets", "category/type",
		"--query", "type:cart OR type:purchase", "--distinct", "type", "--limit", "2")
	assert.False(t, small.Get("sampled").Bool())
	top := small.Get("facets.category/type.0")
	assert.Equal(t, top.Get("count").Int(), top.Get("within.0.count").Int()+top.Get("within.1.count").Int())
	assert.EqualValues(t, 2, small.Get("distinct.type").Int())
}

func TestFacetsOnAnyIndexMindUnequalShards(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	big := s.ownIndex("-big", "")
	small := s.ownIndex("-small", "")
	s.fill(big, 20_000, `{"city":"Big Town","amount":1}`)
	s.fill(small, 1000, `{"city":"Small Town","amount":1000}`)

	result := s.ok("facets", "city", "--index", "own-"+s.Prefix+"-*", "--sample", "3000", "--sum", "amount")
	assert.True(t, result.Get("sampled").Bool())
	assert.InDelta(t, 1000, result.Get("facets.city.1.count").Num, 450)
	assert.EqualValues(t, 1_020_000, result.Get("sums.amount").Int())
	assert.Contains(t, s.fails(exitUsage, "facets", "town", "--index", big), "no field")
}
