package learn

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"recs/internal/lists/assortment"
	"recs/internal/lists/basket"
	"recs/internal/lists/catalog"
	"recs/internal/lists/model"
	"recs/internal/lists/rank"
)

var opening = time.Date(2026, 1, 1, 12, 0, 0, 0, time.UTC)

// shop holds order lines, and the assortment that outlives each sync.
type shop struct {
	lines    []basket.Line
	products *assortment.Assortment
	options  rank.Options
	orders   int
}

func newShop() *shop {
	return &shop{products: assortment.New(), options: rank.Defaults()}
}

func (s *shop) sell(day int, customer string, products ...string) {
	s.orders++
	for _, id := range products {
		s.lines = append(s.lines, basket.Line{
			Order:    fmt.Sprint(s.orders),
			Product:  id,
			Customer: customer,
			Quantity: 1,
			Time:     opening.AddDate(0, 0, day).UnixMilli(),
		})
	}
}

// sellSets sells parts of matching sets, and now and then to a dealer who takes most of the staples with anything.
func (s *shop) sellSets(random *rand.Rand, firstDay, days, perDay int) {
	for order := range days * perDay {
		set := random.IntN(30)
		var products []string
		for range 4 {
			products = append(products, fmt.Sprint("set", set, "-", random.IntN(14)))
		}
		if random.IntN(4) == 0 {
			for staple := range 15 {
				products = append(products, fmt.Sprint("staple", staple))
			}
			for range 20 {
				products = append(products, fmt.Sprint("set", random.IntN(30), "-", random.IntN(14)))
			}
		}
		s.sell(firstDay+order/perDay, "", products...)
	}
}

// sync ranks on some day by the clock.
func (s *shop) sync(t *testing.T, day int) rank.Table {
	t.Helper()
	set := new(basket.Set)
	builder := basket.NewBuilder(set)
	for i := range s.lines {
		builder.Add(&s.lines[i])
	}
	builder.Finish(s.products.Parents(), true)
	offer := s.products.Offer(assortment.Choices{})
	now := opening.AddDate(0, 0, day)
	result, err := Rank(t.Context(), Memory{Set: set}, Job{
		Request: rank.Request{Options: s.options, Length: rank.ListLength, Visibility: offer, Now: now},
		Offer:   offer,
		Orders:  int64(s.orders),
		Options: s.options.Ranking,
	})
	require.NoError(t, err)
	return result.Lists
}

func shopOfSets(seed uint64) (*shop, *rand.Rand) {
	s := newShop()
	random := rand.New(rand.NewPCG(seed, 0))
	s.sellSets(random, 0, 100, 30)
	return s, random
}

func TestWhatWinsOnLaterOrdersIsKept(t *testing.T) {
	s, _ := shopOfSets(1)
	lists := s.sync(t, 100)
	choice := s.products.Model.Choice
	assert.Positive(t, choice.Products.Weighing.SizePenalty)
	assert.Positive(t, choice.ProductGain.Low)
	assert.NotNil(t, choice.Carts)
	assert.Contains(t, lists["set3-1"][0].ID, "set3-")

	plain, _ := shopOfSets(1)
	plain.options.Ranking = rank.ByCount
	counted := plain.sync(t, 100)["set3-1"]
	assert.Len(t, counted, rank.ListLength)
	assert.Contains(t, counted[0].ID, "staple")
	assert.InDelta(t, counted[0].Count, counted[0].Score, 0)
	for _, entry := range counted[:3] {
		same := slices.IndexFunc(lists["set3-1"], func(other rank.Entry) bool { return other.ID == entry.ID })
		require.GreaterOrEqual(t, same, 0)
		assert.Equal(t, entry.Count, lists["set3-1"][same].Count, "a count is always the baskets that hold both")
	}
}

func TestASmallShopStaysOnCounts(t *testing.T) {
	s := newShop()
	s.sellSets(rand.New(rand.NewPCG(1, 0)), 0, 50, 20)
	s.sync(t, 50)
	assert.Equal(t, 1000, s.orders)
	assert.Zero(t, s.products.Model.Choice.At)
	assert.True(t, s.products.Model.Choice.Products.IsPlain())
}

func TestChanceAloneSeldomWins(t *testing.T) {
	const shops = 10
	wins := 0
	for seed := range uint64(shops) {
		s := newShop()
		random := rand.New(rand.NewPCG(seed, 0))
		for order := range 2500 {
			s.sell(order/25, "", fmt.Sprint(random.IntN(60)), fmt.Sprint(random.IntN(60)), fmt.Sprint(random.IntN(60)))
		}
		s.sync(t, 100)
		require.NotZero(t, s.products.Model.Choice.At)
		if !s.products.Model.Choice.Products.IsPlain() {
			wins++
		}
	}
	assert.LessOrEqual(t, wins, 1)
}

func TestTheOrderOfTheLinesChangesNothing(t *testing.T) {
	s, random := shopOfSets(2)
	shuffled := newShop()
	shuffled.orders = s.orders
	shuffled.lines = slices.Clone(s.lines)
	random.Shuffle(len(s.lines), func(i, j int) {
		shuffled.lines[i], shuffled.lines[j] = shuffled.lines[j], shuffled.lines[i]
	})
	assert.Equal(t, s.sync(t, 100), shuffled.sync(t, 100))
	assert.Equal(t, s.products.Model, shuffled.products.Model)
}

func TestListsStandStillUntilAWeekHasPassed(t *testing.T) {
	s, random := shopOfSets(3)
	before := s.sync(t, 100)
	chosen := s.products.Model.Choice.At
	assert.Equal(t, before, s.sync(t, 130), "time alone")

	s.sell(100, "", "set1-1", "set1-2")
	s.sell(101, "", "lone")
	after := s.sync(t, 102)
	for id, list := range before {
		assert.Equal(t, id == "set1-1" || id == "set1-2", !slices.Equal(list, after[id]), id)
	}

	s.sellSets(random, 102, 30, 30)
	s.sync(t, 103)
	assert.Equal(t, chosen, s.products.Model.Choice.At, "many orders renew the weights, and not the choice")
	assert.Equal(t, rank.DayOf(opening.AddDate(0, 0, 131).UnixMilli()), s.products.Model.Choice.Products.Weighing.Today)

	s.sell(131, "", "lone")
	s.sync(t, 110)
	assert.True(t, s.products.Model.Choice.At.After(chosen))
}

func TestWhatIsBoughtAgainIsLearnt(t *testing.T) {
	s := newShop()
	s.products.SetCatalog(map[string]catalog.Product{
		"beans":     {ID: "beans", Category: "coffee"},
		"new-roast": {ID: "new-roast", Category: "coffee"},
		"sofa":      {ID: "sofa", Category: "seats"},
		"new-chair": {ID: "new-chair", Category: "seats"},
	}, assortment.Partial)
	for customer := range 6 {
		name := fmt.Sprint(customer)
		s.sell(0, name, "sofa", "beans", "lamp")
		// The rest of one purchase is no return.
		s.sell(0, name, "sofa")
		s.sell(30, name, "beans", "rug")
	}
	s.sync(t, 30)
	for id, isBoughtAgain := range map[string]bool{
		"beans": true, "new-roast": true, "sofa": false, "new-chair": false, "lamp": false, "rug": false,
	} {
		assert.Equal(t, isBoughtAgain, s.products.Items[id].Repeat > 0, id)
	}
}

func TestACatalogueThatBringsVariantsRenewsWhatWasLearnt(t *testing.T) {
	s := newShop()
	for customer := range fewOrders {
		s.sell(0, fmt.Sprint(customer), "fine")
		s.sell(30, fmt.Sprint(customer), "coarse")
	}
	s.sync(t, 30)
	s.products.SetCatalog(map[string]catalog.Product{
		"fine":   {ID: "fine", Parent: "coffee"},
		"coarse": {ID: "coarse", Parent: "coffee"},
	}, assortment.Partial)
	s.sync(t, 30)
	assert.Positive(t, s.products.Items["coffee"].Repeat)
}

func TestFittingFindsTheBlendThatMadeTheOrders(t *testing.T) {
	truth := model.Blend{1.5, -0.7, 0.3}
	random := rand.New(rand.NewPCG(1, 0))
	var examples []example
	for range 3000 {
		e := example{weight: 1}
		for range 20 {
			features := model.Features{random.NormFloat64(), random.NormFloat64(), random.NormFloat64()}
			e.candidates = append(e.candidates, features)
		}
		left := random.Float64()
		for place, chance := range appendChances(nil, e.candidates, &truth) {
			left -= chance
			if left < 0 && e.bought == nil {
				e.bought = []int{place}
			}
		}
		examples = append(examples, e)
	}
	fitted := fit(examples, model.Blend{-3, 3})
	assert.InDeltaSlice(t, truth[:], fitted[:], 0.08)
	assert.Equal(t, model.UsualCart, fit(nil, model.UsualCart))
}
