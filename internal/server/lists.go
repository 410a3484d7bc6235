package server

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"recs/internal/base/advice"
	"recs/internal/lists/listcache"
	"recs/internal/lists/recommend"
)

// listSource is a shop's lists as of the last sync that could be read.
type listSource interface {
	// Recommender fails only if no sync could ever be read.
	Recommender(ctx context.Context) (*recommend.Recommender, error)
	// Outage is why the cluster cannot be read just now, or nil.
	Outage() error
}

// listHandlers answer a shop's pages with lists.
type listHandlers struct {
	keys  *credentials
	lists listSource
	// replies is no interface, through which each request would allocate the function that builds its reply.
	replies *listcache.Cache
	// publicFilters are the catalogue fields that the storefront may filter on.
	publicFilters []string
}

func (h *listHandlers) addRoutes(r *router) {
	about := route{
		method:      http.MethodGet,
		path:        "/v1/recommendations",
		id:          "recommend",
		summary:     "One list for a product or a cart",
		description: "Only the admin gets count, score and why.",
		parameters: []parameter{
			{name: "product", description: "A product's id; repeat it for a cart", schema: []string{}},
			{name: "list", description: "One of " + strings.Join(recommend.NamedLists(), ", "), schema: ""},
			{name: "query", description: "The text of a search, for what followed it", schema: ""},
			{name: "limit", description: "The list's length, 10 by default", schema: 0},
			{name: "exclude", description: "A product to leave out", schema: []string{}},
			{name: "filter", description: "FIELD=VALUE on the catalogue", schema: []string{}},
			{name: "no_fallback", description: "Do not fill a short list", schema: false},
			{name: "explain", description: "Say why each entry is there", schema: false},
		},
		replies: []any{recommend.Response{}},
	}
	addRaw(r, storefront, about, h.recommend)
	h.addCustomerRoute(r, about.parameters)
}

func (h *listHandlers) recommend(w http.ResponseWriter, r *http.Request) error {
	if !h.keys.isAdmin(r) {
		return h.writeList(w, r, r.URL.RawQuery, recommend.Public)
	}
	w.Header()["Cache-Control"] = noStore
	// No query holds a space, so no public request can have this key.
	cacheKey := "admin " + r.URL.RawQuery
	if err := h.writeList(w, r, cacheKey, recommend.Staff); err != nil {
		return adminError{cause: err}
	}
	return nil
}

func (h *listHandlers) writeList(
	w http.ResponseWriter, r *http.Request, cacheKey string, audience recommend.Audience,
) error {
	reply, err := h.replies.Reply(cacheKey, func() ([]byte, error) { return h.buildList(r, audience) })
	if err != nil {
		return err
	}
	w.Header()["Content-Type"] = jsonType
	_, _ = w.Write(reply) //nolint:gosec // It is JSON, and nosniff keeps a browser from taking it for a page.
	return nil
}

// usualListBytes holds the JSON of a list of the default length.
const usualListBytes = 2048

func (h *listHandlers) buildList(r *http.Request, audience recommend.Audience) ([]byte, error) {
	request, err := parseListRequest(r.URL.Query(), r.PathValue("id"))
	if err != nil {
		return nil, err
	}
	if audience == recommend.Public {
		request.Explain = false
		if err := h.checkPublicFilters(request.Filters); err != nil {
			return nil, err
		}
	}
	recommender, err := h.lists.Recommender(r.Context())
	if err != nil {
		return nil, err
	}
	response, err := recommender.Recommend(r.Context(), request)
	if err != nil {
		return nil, err
	}
	return recommend.AppendResponse(make([]byte, 0, usualListBytes), response, audience), nil
}

func (h *listHandlers) checkPublicFilters(filters []string) error {
	for _, filter := range filters {
		field, _, _ := strings.Cut(filter, "=")
		if !slices.Contains(h.publicFilters, field) {
			return advice.Errorf("%w: the storefront may filter on %v, as set by %s",
				recommend.ErrBadRequest, h.publicFilters, advice.Named("storefront-filters"))
		}
	}
	return nil
}

// parseListRequest takes the customer whom the path names, if it names one.
func parseListRequest(query url.Values, customerID string) (recommend.Request, error) {
	request := recommend.Request{
		List:       query.Get("list"),
		Query:      query.Get("query"),
		Products:   slices.DeleteFunc(query["product"], func(id string) bool { return id == "" }),
		Limit:      recommend.DefaultLimit,
		Exclude:    query["exclude"],
		Filters:    query["filter"],
		NoFallback: isOn(query, "no_fallback") || isOn(query, "no-fallback"),
		Explain:    isOn(query, "explain"),
	}
	request.Customer = customerID
	request.ExcludeBought = isOn(query, "exclude_bought") || isOn(query, "exclude-bought")
	if request.NamesNothing() {
		return request, fmt.Errorf("%w: name a product with ?product=ID, or give list or query", recommend.ErrBadRequest)
	}
	if query.Has("limit") {
		// What is not a number becomes 0, which the recommender refuses with the range that it takes.
		request.Limit, _ = strconv.Atoi(query.Get("limit"))
	}
	return request, nil
}

// isOn reads a parameter that is a switch. One that is given with no value is on.
func isOn(query url.Values, name string) bool {
	value := query.Get(name)
	return query.Has(name) && value != "false" && value != "0"
}
