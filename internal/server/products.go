package server

import (
	"cmp"
	"context"
	"net/http"
	"slices"
	"strings"

	"recs/internal/lists/catalog"
	"recs/internal/lists/recommend"
)

// mostUnsynced is how many products a search asks the catalogue for, which may have changed since the last sync.
const mostUnsynced = 100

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
	addJSON(r, staff, route{
		method:  http.MethodGet,
		path:    "/v1/products",
		id:      "products",
		summary: "Find products by name or id; with no text, the best sellers",
	}, h.find)
}

type findParameters struct {
	Text  string   `query:"q" maxLength:"200" doc:"Any parts of a name or an id"`
	IDs   []string `query:"id,explode" maxItems:"200" doc:"Products to name, in place of a search"`
	Limit int      `query:"limit" default:"12" minimum:"1" maximum:"1000"`
}

// Found is the first products that match a search, how many match, and how many products there are in all.
type Found struct {
	Products []FoundProduct `json:"products"`
	Matches  int            `json:"matches"`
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
	ids, err := h.matchingIDs(ctx, recommender, in)
	if err != nil {
		return Found{}, err
	}
	found := Found{Matches: len(ids), Total: recommender.Offer().Count()}
	if len(in.IDs) == 0 {
		ids = ids[:min(len(ids), in.Limit)]
	}
	products, err := h.catalog.Products(ctx, ids)
	if err != nil {
		return Found{}, err
	}
	for i, product := range products {
		name := cmp.Or(product.Name, recommender.Offer().Name(ids[i]))
		found.Products = append(found.Products, FoundProduct{ID: ids[i], Name: name})
	}
	return found, nil
}

// matchingIDs puts the products that the last sync knew by the text before those that only the catalogue does.
func (h productHandlers) matchingIDs(
	ctx context.Context, recommender *recommend.Recommender, in *findParameters,
) ([]string, error) {
	if len(in.IDs) > 0 {
		return in.IDs, nil
	}
	text := strings.TrimSpace(in.Text)
	if text == "" {
		return recommender.BestSellers(in.Limit), nil
	}
	named, err := h.catalog.FindProducts(ctx, text, mostUnsynced)
	if err != nil {
		return nil, err
	}
	ids := recommender.Find(text)
	for _, product := range named {
		if !slices.Contains(ids, product.ID) {
			ids = append(ids, product.ID)
		}
	}
	return ids, nil
}
