package kinds

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	"recs/internal/lists/assortment"
	"recs/internal/lists/basket"
	"recs/internal/lists/rank"
	"recs/internal/storage"
)

func (v *visitBaskets) visit(times int, public bool, products ...string) {
	for number := range times {
		for _, product := range products {
			v.add(storage.Sighting{Visit: fmt.Sprint(products[:2], number), Product: product, Public: public})
		}
	}
}

func offerOf(ordered ...string) *assortment.Offer {
	products := assortment.New()
	for _, id := range ordered {
		products.NoteSale(id, basket.Sale{})
	}
	return products.Offer(assortment.Choices{})
}

func TestViewedTogetherTakesThreeVisitsAndKnownIds(t *testing.T) {
	visits := newVisitBaskets()
	visits.visit(3, true, "MUG", "TEA", "undefined")
	visits.visit(2, true, "MUG", "POT")
	visits.visit(4, false, "MUG", "FROM-A-LOG")
	offer := offerOf("MUG", "TEA", "POT")

	assert.Equal(t, rank.Table{
		"MUG":        {rank.Counted("FROM-A-LOG", 4), rank.Counted("TEA", 3)},
		"TEA":        {rank.Counted("MUG", 3)},
		"FROM-A-LOG": {rank.Counted("MUG", 4)},
	}, visits.rank(offer))
	assert.True(t, offer.Knows("FROM-A-LOG"))

	assert.Empty(t, newVisitBaskets().rank(offer))
	assert.False(t, offer.Knows("FROM-A-LOG"), "it goes with the events that named it")
}

func TestACrawlersVisitPairsNothing(t *testing.T) {
	var everything []string
	for product := range mostProducts + 1 {
		everything = append(everything, fmt.Sprint(product))
	}
	visits := newVisitBaskets()
	visits.visit(3, false, everything...)
	assert.Empty(t, visits.rank(offerOf()))
}
