package report

import (
	"context"
	"slices"
	"strings"
	"time"

	"recs/internal/analytics/names"
	"recs/internal/analytics/scope"
	"recs/internal/base/period"
	"recs/internal/cluster"
	"recs/internal/storage"
)

const (
	// DefaultRecentWindow is how far back a customer's views go.
	DefaultRecentWindow = "5d"
	// MaxRecentLimit is the most products that can be asked for.
	MaxRecentLimit = 1000
	// clockSkew is how far a shopper's clock may run ahead.
	clockSkew = 5 * time.Minute
)

// RecentRequest asks for what a customer looked at.
type RecentRequest struct {
	Customer string
	// Until moves "now"; Window counts back from it.
	Until, Window string
	Limit         int
}

// Viewed is a product that a customer looked at.
type Viewed struct {
	ID        string    `json:"id"`
	Name      string    `json:"name"`
	ViewedAt  time.Time `json:"viewed_at"`
	Favourite bool      `json:"favourite"`
}

// Recent is a customer's products, newest first and without repeats.
type Recent struct {
	Products   []Viewed `json:"products"`
	Favourites []Viewed `json:"favourites"`
}

// RecentlyViewed reads a customer's views and favourites.
func RecentlyViewed(ctx context.Context, shop *storage.Shop, request RecentRequest) (Recent, error) {
	span, err := request.span(time.Now())
	if err != nil {
		return Recent{}, scope.BadRequestf("%w", err)
	}
	if request.Limit < 1 || request.Limit > MaxRecentLimit {
		return Recent{}, scope.BadRequestf("the limit must be from 1 to %d", MaxRecentLimit)
	}
	_, directory, err := scope.Select(ctx, shop, Scope{})
	if err != nil {
		return Recent{}, err
	}
	customer, err := shop.Pseudonym(ctx, strings.TrimSpace(request.Customer))
	if err != nil {
		return Recent{}, err
	}

	theirs := cluster.All(cluster.Term(storage.EventCustomer, customer), storage.NotUnsigned(), storage.During(span))
	views, err := shop.Events.NewestOfEachProduct(ctx, cluster.All(theirs, storage.Views()), request.Limit)
	if err != nil {
		return Recent{}, err
	}
	favourites, err := shop.Events.NewestOfEachProduct(ctx, cluster.All(theirs, isFavourite), request.Limit)
	if err != nil {
		return Recent{}, err
	}
	products, err := directory.Of(ctx, storage.EventProduct, slices.Concat(productsOf(views), productsOf(favourites)))
	if err != nil {
		return Recent{}, err
	}
	return newRecent(views, favourites, products), nil
}

// span is the window, which includes its last millisecond.
func (r RecentRequest) span(now time.Time) (period.Period, error) {
	until, err := period.Time(r.Until, time.UTC, now)
	if err != nil {
		return period.Period{}, err
	}
	window, err := period.Duration(r.Window)
	if err != nil {
		return period.Period{}, err
	}
	if until.IsZero() {
		return period.Period{Since: now.Add(-window), Until: now.Add(clockSkew)}, nil
	}
	return period.Period{Since: until.Add(-window), Until: until.Add(time.Millisecond)}, nil
}

func newRecent(views, favourites []storage.StoredEvent, products names.Entries) Recent {
	favouriteIDs := productsOf(favourites)
	list := func(events []storage.StoredEvent) []Viewed {
		var viewed []Viewed
		for _, stored := range events {
			viewed = append(viewed, Viewed{
				ID:        stored.ProductID,
				Name:      products[stored.ProductID].Name,
				ViewedAt:  time.UnixMilli(stored.Time).UTC(),
				Favourite: slices.Contains(favouriteIDs, stored.ProductID),
			})
		}
		return viewed
	}
	return Recent{Products: list(views), Favourites: list(favourites)}
}

func productsOf(events []storage.StoredEvent) []string {
	var ids []string
	for _, stored := range events {
		ids = append(ids, stored.ProductID)
	}
	return ids
}
