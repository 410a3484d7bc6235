package recommend_test

import (
	"context"
	"testing"

	"github.com/stretchr/testify/assert"

	"recs/internal/lists/catalog"
	"recs/internal/lists/model"
	"recs/internal/lists/rank"
	"recs/internal/lists/recommend"
	"recs/internal/lists/rules"
)

// everyCustomer is what is known of whoever is asked about.
type everyCustomer recommend.Customer

func (c everyCustomer) Customer(context.Context, string) (recommend.Customer, error) {
	return recommend.Customer(c), nil
}

func whoOrdered(orders ...model.PastOrder) everyCustomer {
	return everyCustomer{Purchases: model.PurchasesIn(orders)}
}

func order(daysAgo int64, products ...string) model.PastOrder {
	return model.PastOrder{Time: lastDay - daysAgo*rank.Day, Products: products}
}

func bedShop() *recommend.Recommender {
	shop := newShelves()
	for id, name := range map[string]string{
		"SINGLE": "Oak bed 90 cm", "DOUBLE": "Oak bed 140 cm", "PILLOW": "Pillow", "LAMP": "Lamp",
	} {
		shop.stock(catalog.Product{ID: id, Name: name}, 5, 400)
	}
	shop.partners["PILLOW"] = []rank.Entry{rank.Counted("DOUBLE", 4), rank.Counted("LAMP", 2)}
	return shop.sync(rank.ByAuto)
}

var forAnn = recommend.Request{Customer: "ann"}

func TestWhatIsBoughtOnceIsNotOfferedInAnotherSize(t *testing.T) {
	once := bedShop().WithCustomers(whoOrdered(order(1, "SINGLE", "PILLOW")))
	assert.Equal(t, "LAMP", ids(ask(t, once, forAnn)))

	often := bedShop().WithCustomers(whoOrdered(order(1, "SINGLE", "DOUBLE"), order(9, "DOUBLE")))
	assert.Equal(t, "DOUBLE LAMP PILLOW", ids(ask(t, often, forAnn)))
}

func TestTwoOrdersOfOneDayAreNoHabit(t *testing.T) {
	split := bedShop().WithCustomers(whoOrdered(order(1, "LAMP"), order(1, "LAMP")))
	assert.Equal(t, "DOUBLE PILLOW", ids(ask(t, split, forAnn)))

	again := bedShop().WithCustomers(whoOrdered(order(1, "LAMP"), order(1, "LAMP"), order(9, "LAMP")))
	assert.Equal(t, "LAMP DOUBLE PILLOW", ids(ask(t, again, forAnn)))
}

func TestABlockHoldsForWhatACustomerHasBoughtOrViewed(t *testing.T) {
	shop := bedShop().WithRules([]rules.Rule{{Kind: rules.Block, Product: "LAMP", For: "PILLOW"}})
	buyer := shop.WithCustomers(whoOrdered(order(1, "PILLOW")))
	assert.Equal(t, "DOUBLE", ids(ask(t, buyer, forAnn)))

	viewer := shop.WithCustomers(everyCustomer{Viewed: []string{"PILLOW"}})
	assert.Equal(t, "DOUBLE PILLOW", ids(ask(t, viewer, forAnn)))

	regular := shop.WithCustomers(whoOrdered(order(1, "PILLOW", "LAMP"), order(9, "LAMP")))
	assert.Equal(t, "LAMP DOUBLE", ids(ask(t, regular, forAnn)))
}

func TestACustomersListSaysWhyItIsNotTheirOwn(t *testing.T) {
	request := recommend.Request{Customer: "ann", NoFallback: true, Explain: true}
	why := func(known everyCustomer) string { return ask(t, bedShop().WithCustomers(known), request).Why }
	assert.Contains(t, why(whoOrdered()), "no order that counts")
	assert.Contains(t, why(whoOrdered(order(1, "LAMP"))), "lead to no product")
	assert.Empty(t, why(whoOrdered(order(1, "PILLOW"))))
}

func TestAReasonCountsOrdersUnderAnyRanking(t *testing.T) {
	shop := bedShop()
	shop.Offer().Model.Choice.Products.Prior = 3
	request := recommend.Request{Explain: true}
	assert.Equal(t, "Bought together in 4 orders.", ask(t, shop, request, "PILLOW").Recommendations[0].Why)
}
