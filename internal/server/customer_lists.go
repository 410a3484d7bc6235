package server

import (
	"fmt"
	"net/http"
	"slices"
	"strings"

	"recs/internal/lists/recommend"
)

// addCustomerRoute takes the parameters of every list, and adds its own.
func (h *listHandlers) addCustomerRoute(r *router, ofEveryList []parameter) {
	own := []parameter{
		{name: "id", description: "The customer's id", schema: "", required: true, inPath: true},
		{name: "expires", description: "The end of the signature's life, in Unix seconds", schema: 0},
		{name: "exclude_bought", description: "Leave out all that the customer has bought", schema: false},
	}
	shared := slices.DeleteFunc(slices.Clone(ofEveryList), namesAnotherList)
	addRaw(r, customer, route{
		method:      http.MethodGet,
		path:        "/v1/customers/{id}/recommendations",
		id:          "customer-recommendations",
		summary:     "A customer's list, with a cart or without",
		description: "A stranger gets best sellers. Only the admin gets count, score and why.",
		parameters:  slices.Concat(own, shared),
		replies:     []any{recommend.Response{}},
	}, h.recommendToCustomer)
}

func namesAnotherList(p parameter) bool {
	return p.name == "list" || p.name == "query"
}

// recommendToCustomer keeps no reply, so that none outlives a new view or an erasure.
func (h *listHandlers) recommendToCustomer(w http.ResponseWriter, r *http.Request) error {
	if strings.TrimSpace(r.PathValue("id")) == "" {
		return fmt.Errorf("%w: the customer's id is empty", recommend.ErrBadRequest)
	}
	audience := recommend.Public
	if h.keys.isAdmin(r) {
		audience = recommend.Staff
	}
	reply, err := h.buildList(r, audience)
	if err != nil && audience == recommend.Staff {
		return adminError{cause: err}
	}
	if err != nil {
		return err
	}
	visitor, _ := cutVisitor(r.URL.RawQuery)
	h.sendList(w, visitor, reply)
	return nil
}
