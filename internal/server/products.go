package server

import (
	"context"
	"net/http"
	"slices"
	"strings"

	"recs/internal/lists/catalog"
	"recs/internal/lists/recommend"
)

// shownMatches is how many products a search asks for.
const shownMatches = 12

type productCatalog interface {
	// FindProducts searches by name.
	FindProducts(ctx context.Context, text string, limit int) ([]catalog.Product, error)
	// Products answers in the order of ids.
	Products(ctx context.Context, ids []string) ([]catalog.Product, error)
}

// productHandlers serve the dashboard's finder.
type productHandlers struct {
	lists   listSource
	catalog productCatalog
}

func (h productHandlers) addRoutes(r *router) {
	addJSON(r, adminOnly, route{
		method:  http.MethodGet,
		path:    "/v1/products",
		id:      "products",
		summary: "Find products by name or id; with no text, the best sellers",
	}, h.find)
}

type findParameters struct {
	Text string `query:"q" maxLength:"200"`
}

// Found is products that match a search, and how many products there are in all.
type Found struct {
	Products []FoundProduct `json:"products"`
	Total    int            `json:"total"`
}

// FoundProduct is one of them.
type FoundProduct struct {
	ID   string `json:"id"`
	Name string `json:"name"`
}

func (h productHandlers) find(ctx context.Context, in *findParameters) (Found, error) {
	recommender, err := h.lists.Recommender(ctx)
	if err != nil {
		return Found{}, err
	}
	ids, err := h.matchingIDs(ctx, recommender, strings.TrimSpace(in.Text))
	if err != nil {
		return Found{}, err
	}
	products, err := h.catalog.Products(ctx, ids)
	if err != nil {
		return Found{}, err
	}
	found := Found{Total: recommender.Offer().Count()}
	for i, product := range products {
		found.Products = append(found.Products, FoundProduct{ID: ids[i], Name: product.Name})
	}
	return found, nil
}

// matchingIDs puts the product whose id is the text before those whose names match it.
func (h productHandlers) matchingIDs(
	ctx context.Context, recommender *recommend.Recommender, text string,
) ([]string, error) {
	if text == "" {
		return recommender.BestSellers(shownMatches), nil
	}
	named, err := h.catalog.FindProducts(ctx, text, shownMatches)
	if err != nil {
		return nil, err
	}
	var ids []string
	if recommender.Offer().Knows(text) {
		ids = append(ids, text)
	}
	for _, product := range named {
		if !slices.Contains(ids, product.ID) {
			ids = append(ids, product.ID)
		}
	}
	return ids, nil
}
