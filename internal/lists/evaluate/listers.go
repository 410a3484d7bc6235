package evaluate

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"recs/internal/lists/basket"
	"recs/internal/lists/model"
	"recs/internal/lists/recall"
	"recs/internal/lists/recommend"
)

// lister is one way of making lists.
type lister interface {
	list(ctx context.Context, asked question) ([]string, error)
}

// asShown gives the lists that shoppers are given.
type asShown struct {
	recommender *recommend.Recommender
	purchases   map[basket.Customer][]model.Purchase
}

func (a asShown) list(ctx context.Context, asked question) ([]string, error) {
	request := recommend.Request{Products: asked.cart, Limit: recall.Depth}
	if asked.customer == 0 {
		return idsFor(ctx, a.recommender, request)
	}
	// Only the hash of the customer's id is known, and any name will do for the one customer there is.
	request.Customer = "customer"
	return idsFor(ctx, a.recommender.WithCustomers(onlyCustomer(a.purchases[asked.customer])), request)
}

// onlyCustomer is a recommend.Customers.
type onlyCustomer []model.Purchase

func (c onlyCustomer) Customer(context.Context, string) (recommend.Customer, error) {
	return recommend.Customer{Purchases: c}, nil
}

// idsFor gives no list for a cart of products that had not been sold before.
func idsFor(ctx context.Context, recommender *recommend.Recommender, request recommend.Request) ([]string, error) {
	response, err := recommender.Recommend(ctx, request)
	if errors.Is(err, recommend.ErrUnknownProduct) {
		return nil, nil
	}
	ids := make([]string, len(response.Recommendations))
	for i, item := range response.Recommendations {
		ids[i] = item.ID
	}
	return ids, err
}

// plainCounts fills no list. Without a cart, it gives what the customer has bought most often.
type plainCounts struct {
	recommender *recommend.Recommender
	purchases   map[basket.Customer][]model.Purchase
}

func (p plainCounts) list(ctx context.Context, asked question) ([]string, error) {
	if len(asked.cart) > 0 {
		request := recommend.Request{Products: asked.cart, Limit: recall.Depth, NoFallback: true}
		return idsFor(ctx, p.recommender, request)
	}
	purchases := slices.Clone(p.purchases[asked.customer])
	slices.SortStableFunc(purchases, func(a, b model.Purchase) int { return cmp.Compare(b.Times, a.Times) })
	var ids []string
	for _, purchase := range purchases {
		if len(ids) < recall.Depth && !p.recommender.Offer().Hidden(purchase.ID) {
			ids = append(ids, purchase.ID)
		}
	}
	return ids, nil
}

// bestSellers are enough of the shop's for a whole list beside any cart.
type bestSellers []string

func newBestSellers(recommender *recommend.Recommender) bestSellers {
	return recommender.BestSellers(recall.Depth + recall.LargestCart)
}

func (b bestSellers) list(_ context.Context, asked question) ([]string, error) {
	others := slices.DeleteFunc(slices.Clone(b), func(id string) bool { return slices.Contains(asked.cart, id) })
	return others[:min(len(others), recall.Depth)], nil
}
