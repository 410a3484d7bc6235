package rank_test

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"recs/internal/lists/assortment"
	"recs/internal/lists/basket"
	"recs/internal/lists/rank"
	"recs/internal/testkit/seeded"
)

func group(set *basket.Set, lines []basket.Line, sawAll bool) *basket.Set {
	builder := basket.NewBuilder(set)
	for i := range lines {
		builder.Add(&lines[i])
	}
	builder.Finish(nil, sawAll)
	return set
}

func lists(set *basket.Set, options rank.Options) rank.Table {
	everything := assortment.New().Offer(assortment.Choices{})
	return rank.Lists(set, options.Counted(set, time.Now()), options, rank.Shape{
		Length:     rank.ListLength,
		Visibility: everything,
	})
}

var anyLine = rapid.Custom(func(t *rapid.T) basket.Line {
	return basket.Line{
		Order: rapid.StringMatching(`[1-6]`).Draw(t, "order"), Product: rapid.StringMatching(`[a-zA-D]`).Draw(t,
			"product"), Customer: rapid.StringMatching(`[xy]?`).Draw(t, "customer"),
		Quantity: rapid.SampledFrom([]float64{1, 1, 2, -1}).Draw(t, "quantity"), Time: rapid.Int64Range(0, 200).Draw(t,
			"day") * rank.Day,
	}
})

func TestCountsEqualAPlainCount(t *testing.T) {
	seeded.Check(t, func(t *rapid.T) {
		lines := rapid.SliceOfN(anyLine, 50, 200).Draw(t, "lines")
		net, want := map[[2]string]float64{}, rank.Table{}
		for _, line := range lines {
			net[[2]string{line.Order, line.Product}] += line.Quantity
		}
		for a := range net {
			for b := range net {
				if a[0] != b[0] || a[1] == b[1] || net[a] <= 0 || net[b] <= 0 {
					continue
				}
				i := slices.IndexFunc(want[a[1]], func(e rank.Entry) bool { return e.ID == b[1] })
				if i < 0 {
					i, want[a[1]] = len(want[a[1]]), append(want[a[1]], rank.Entry{ID: b[1]})
				}
				want[a[1]][i].Count++
				want[a[1]][i].Score++
			}
		}
		for id, list := range want {
			slices.SortFunc(list,
				func(a, b rank.Entry) int { return cmp.Or(int(b.Count-a.Count), strings.Compare(a.ID, b.ID)) })
			want[id] = list[:min(len(list), rank.ListLength)]
		}
		require.Equal(t, want, lists(group(new(basket.Set), lines, true), rank.Defaults()))
	})
}

func TestNoRankingDependsOnOrderOrOnRegroupingInParts(t *testing.T) {
	seeded.Check(t, func(t *rapid.T) {
		options := rank.Defaults()
		options.Ranking, options.OncePerCustomer, options.TrendBoost = rapid.SampledFrom(rank.Rankings).Draw(t,
			"ranking"), rapid.Bool().Draw(t, "once"), 0.5
		lines := rapid.SliceOfN(anyLine, 20, 100).Draw(t, "lines")
		want := lists(group(new(basket.Set), lines, true), options)

		shuffled := rapid.Permutation(lines).Draw(t, "shuffled")
		early := func(line basket.Line) bool { return line.Order < "4" }
		set := group(new(basket.Set), append(shuffled[:10:10], basket.Line{Order: "gone", Product: "a", Quantity: 1}),
			true)
		group(set, slices.DeleteFunc(slices.Clone(shuffled), early), true)
		group(set, slices.DeleteFunc(shuffled, func(line basket.Line) bool { return !early(line) }), false)
		require.Equal(t, want, lists(set, options))
	})
}

// orders takes "customer day products".
func orders(texts ...string) *basket.Set {
	var lines []basket.Line
	for number, text := range texts {
		var customer, products string
		var day int64
		_, _ = fmt.Sscan(text, &customer, &day, &products)
		for _, product := range products {
			lines = append(lines, basket.Line{
				Order:    fmt.Sprint(number),
				Customer: customer,
				Product:  string(product),
				Quantity: 1,
				Time:     day * rank.Day,
			})
		}
	}
	return group(new(basket.Set), lines, true)
}

func TestWeightsAndCustomers(t *testing.T) {
	set, options := orders("x 100 AB", "x 100 AB", "x 100 AB", "y 160 ACXYZ", "z 160 AC"), rank.Defaults()
	options.OncePerCustomer = true
	assert.Equal(t, []rank.Entry{{ID: "C", Count: 2, Score: 2}, {ID: "B", Count: 3, Score: 1}},
		lists(set, options)["A"][:2])
	options.Ranking, options.OncePerCustomer, options.SizePenalty = rank.ByWeight, false, 1
	assert.Equal(t, []rank.Entry{{ID: "B", Count: 3, Score: 1.5}, {ID: "C", Count: 2, Score: 1.25}},
		lists(set, options)["A"][:2])
}

func TestLikelihood(t *testing.T) {
	assert.InDelta(t, 40*math.Ln2, rank.Likelihood(10, 10, 10, 20), 1e-9, "a perfect pair")
	assert.Zero(t, rank.Likelihood(5, 10, 50, 100), "chance")
	assert.Zero(t, rank.Likelihood(1, 50, 50, 100), "a pair that avoids each other")
}

func TestStrayDatesDoNotMoveThePresent(t *testing.T) {
	assert.Equal(t, 5*rank.Day, rank.TodayOf(map[int64]int64{4 * rank.Day: 900, 5 * rank.Day: 99, 9999 * rank.Day: 1}))
}
