package report

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"recs/internal/base/period"
	"recs/internal/base/rawjson"
	"recs/internal/cluster"
	"recs/internal/events/event"
	"recs/internal/storage"
	"recs/internal/store"
)

// DefaultRecentWindow is how far back a customer's views go.
const DefaultRecentWindow = "5d"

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

// MaxRecentLimit is the most products that can be asked for.
const MaxRecentLimit = 1000

func (r RecentRequest) span() (period.Period, error) {
	// A shopper's clock may run a little ahead.
	const skew = 5 * time.Minute
	until, err := period.Time(r.Until, time.UTC, time.Now())
	window, windowErr := period.Duration(r.Window)
	if err == nil {
		err = windowErr
	}
	if err == nil && (r.Limit < 1 || r.Limit > MaxRecentLimit) {
		err = fmt.Errorf("the limit must be from 1 to %d", MaxRecentLimit)
	}
	if until.IsZero() {
		return period.Period{Since: time.Now().Add(-window), Until: time.Now().Add(skew)}, err
	}
	return period.Period{Since: until.Add(-window), Until: until.Add(time.Millisecond)}, err
}

// RecentlyViewed reads a customer's views and favourites.
func RecentlyViewed(ctx context.Context, shop *storage.Shop, request RecentRequest) (recent Recent, err error) {
	s := store.New(shop.Client(), shop.Names.Prefix)
	span, err := request.span()
	if err != nil {
		return recent, fmt.Errorf("%w: %w", ErrBadRequest, err)
	}
	selection, err := Select(ctx, shop, Scope{})
	if err != nil {
		return recent, err
	}
	customer, err := s.Shop().Pseudonym(ctx, strings.TrimSpace(request.Customer))
	if err != nil {
		return recent, err
	}
	theirs := cluster.All(
		cluster.Term(storage.EventCustomer, customer), storage.NotUnsigned(),
		storage.During(span), cluster.Exists(storage.EventProduct),
	)
	if recent.Products, err = newest(ctx, s, cluster.All(theirs, storage.Views()), request.Limit); err != nil {
		return recent, err
	}
	if recent.Favourites, err = newest(ctx, s, cluster.All(theirs, cluster.Term("type", event.Favourite)), request.Limit); err != nil {
		return recent, err
	}
	var ids []string
	for _, viewed := range slices.Concat(recent.Products, recent.Favourites) {
		ids = append(ids, viewed.ID)
	}
	names, err := selection.Of(ctx, "product_id", ids)
	for _, list := range [][]Viewed{recent.Products, recent.Favourites} {
		for i, viewed := range list {
			list[i].Name, list[i].Favourite = names[viewed.ID].Name, slices.Contains(ids[len(recent.Products):], viewed.ID)
		}
	}
	return recent, err
}

func newest(ctx context.Context, s store.Store, query cluster.Query, limit int) (list []Viewed, err error) {
	result, err := s.Search(ctx, s.Events(), cluster.Search{Query: query, Size: limit, Sort: cluster.Descending("@timestamp"), Collapse: &cluster.Field{Field: "product_id"}})
	for _, hit := range result.Hits() {
		list = append(list, Viewed{ID: gjson.Get(hit.Source, "product_id").Str, ViewedAt: time.UnixMilli(rawjson.Millis(gjson.Get(hit.Source, `\@timestamp`))).UTC()})
	}
	return list, err
}
