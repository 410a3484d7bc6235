package server

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"recs/internal/base/advice"
	"recs/internal/lists/catalog"
	"recs/internal/lists/holdout"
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
	// publicFields are those that it may read.
	publicFields []string
	holdout      holdout.Percent
}

func (h *listHandlers) addRoutes(r *router) {
	about := route{
		method:      http.MethodGet,
		path:        "/v1/recommendations",
		id:          "recommend",
		summary:     "One list for a product or a cart",
		description: "Only the admin and a viewer get count, score and why.",
		parameters: []parameter{
			{name: "product", description: "A product's id; repeat it for a cart", schema: []string{}},
			{name: "list", description: "One of " + strings.Join(recommend.NamedLists(), ", "), schema: ""},
			{name: "query", description: "The text of a search, for what followed it", schema: ""},
			{name: "limit", description: "The list's length, 10 by default", schema: 0},
			{name: "exclude", description: "A product to leave out", schema: []string{}},
			{name: "filter", description: "FIELD=VALUE on the catalogue, or a range: price<10", schema: []string{}},
			{name: "fields", description: "The catalogue's fields for each entry, between commas", schema: ""},
			{name: "max_per_category", description: "The most entries of one category", schema: 0},
			{name: "unknown", description: "best-sellers, for those in place of a 404", schema: ""},
			{name: "no_fallback", description: "Do not fill a short list", schema: false},
			{name: "visitor", description: "The id by which a visitor may be held out", schema: ""},
			{name: "explain", description: "Say why each entry is there", schema: false},
		},
		replies: []any{recommend.Response{}},
	}
	addRaw(r, storefront, about, h.recommend)
	h.addCustomerRoute(r, about.parameters)
}

func (h *listHandlers) recommend(w http.ResponseWriter, r *http.Request) error {
	visitor, query := cutVisitor(r.URL.RawQuery)
	if !h.keys.isStaff(r) {
		if visitor != "" {
			// A shared cache may be set to ignore parameters that it does not know.
			w.Header()["Cache-Control"] = privateOnly
		}
		return h.writeList(w, r, query, visitor, recommend.Public)
	}
	w.Header()["Cache-Control"] = noStore
	// No query holds a space, so no public request can have this key.
	cacheKey := "admin " + query
	if err := h.writeList(w, r, cacheKey, visitor, recommend.Staff); err != nil {
		return adminError{cause: err}
	}
	return nil
}

func (h *listHandlers) writeList(
	w http.ResponseWriter, r *http.Request, cacheKey, visitor string, audience recommend.Audience,
) error {
	reply, err := h.replies.Reply(cacheKey, func() ([]byte, error) { return h.buildList(r, audience) })
	if err != nil {
		return err
	}
	h.sendList(w, visitor, reply)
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
		if err := h.checkPublic(request); err != nil {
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

// checkPublic refuses a request that would read or probe a field that is not meant for the storefront.
func (h *listHandlers) checkPublic(request recommend.Request) error {
	if err := request.Check(); err != nil {
		return err
	}
	for _, field := range request.FieldNames() {
		if !slices.Contains(h.publicFields, field) {
			return advice.Errorf("%w: the storefront may ask for the fields %v, as set by %s",
				recommend.ErrBadRequest, h.publicFields, advice.Named("storefront-fields"))
		}
	}
	// Check has read them.
	filters, _ := catalog.ParseFilters(request.Filters)
	for _, filter := range filters {
		if !slices.Contains(h.publicFilters, filter.Field) {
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
		Fields:     query["fields"],
		Unknown:    query.Get("unknown"),
		NoFallback: isOn(query, "no_fallback") || isOn(query, "no-fallback"),
		Explain:    isOn(query, "explain"),

		MaxPerCategory: parseCap(cmp.Or(query.Get("max_per_category"), query.Get("max-per-category"), "0")),
	}
	request.Customer = customerID
	request.ExcludeBought = isOn(query, "exclude_bought") || isOn(query, "exclude-bought")
	if request.NamesNothing() {
		return request, fmt.Errorf("%w: give ?product=ID, or else list or query", recommend.ErrBadRequest)
	}
	if query.Has("limit") {
		// What is not a number becomes 0, which the recommender refuses with the range that it takes.
		request.Limit, _ = strconv.Atoi(query.Get("limit"))
	}
	return request, nil
}

// parseCap makes what is not a number negative, which the recommender refuses.
func parseCap(text string) int {
	number, err := strconv.Atoi(text)
	if err != nil {
		return -1
	}
	return number
}

// isOn reads a parameter that is a switch. One that is given with no value is on.
func isOn(query url.Values, name string) bool {
	value := query.Get(name)
	return query.Has(name) && value != "false" && value != "0"
}
