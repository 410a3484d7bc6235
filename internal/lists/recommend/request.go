package recommend

import (
	"errors"
	"fmt"

	"recs/internal/base/advice"
	"recs/internal/lists/catalog"
)

// The limits of a request.
const (
	DefaultLimit  = 10
	MaxLimit      = 100
	MaxCart       = 200
	maxExclusions = 1000
	maxFilters    = 200
)

// The failures that are the caller's.
var (
	ErrUnknownProduct = errors.New("is in neither the orders nor the catalogue")
	ErrBadRequest     = errors.New("bad request")
)

// Request asks for one list.
type Request struct {
	// List is the name of one of NamedLists, or empty for what goes with the products, the customer or the query.
	List string
	// Products are one product, or a cart.
	Products []string
	// Customer makes the list their own, with a cart or without. ExcludeBought leaves out all that they have bought.
	Customer      string
	ExcludeBought bool
	// Query asks for what followed a search.
	Query string

	Limit      int
	NoFallback bool
	Explain    bool
	Exclude    []string
	// Filters are on the catalogue, as catalog.ParseFilters reads them.
	Filters []string
	// Fields name the catalogue's fields that each entry is to have. Each may name several, between commas.
	Fields []string
	// MaxPerCategory is 0 for no cap.
	MaxPerCategory int
	// Unknown is ListBestSellers to get those where no product is known, or empty to fail then.
	Unknown string
}

// NamesNothing reports whether a request says nothing of which list it wants.
func (r Request) NamesNothing() bool {
	return len(r.Products) == 0 && r.Customer == "" && r.List == "" && r.Query == ""
}

// Check refuses a request past the limits.
func (r Request) Check() error {
	tooMany := len(r.Products) > MaxCart || len(r.Exclude) > maxExclusions || len(r.Filters) > maxFilters
	if r.Limit < 1 || r.Limit > MaxLimit || tooMany {
		return fmt.Errorf("%w: the limit must be from 1 to %d, with up to %d products, as many filters, "+
			"and %d exclusions", ErrBadRequest, MaxLimit, MaxCart, maxExclusions)
	}
	if _, err := r.plan(); err != nil {
		return err
	}
	if _, err := catalog.ParseFilters(r.Filters); err != nil {
		return fmt.Errorf("%w: %w", ErrBadRequest, err)
	}
	switch {
	case len(r.FieldNames()) > maxFields:
		return advice.Errorf("%w: %s takes up to %d names", ErrBadRequest, advice.Named("fields"), maxFields)
	case r.MaxPerCategory < 0:
		return advice.Errorf("%w: %s is a whole number, or 0 for no cap",
			ErrBadRequest, advice.Named("max-per-category"))
	case r.Unknown != "" && r.Unknown != ListBestSellers:
		return advice.Errorf("%w: %s can only be %s", ErrBadRequest, advice.Named("unknown"), ListBestSellers)
	}
	return nil
}

// Item is one entry of a list.
type Item struct {
	ID   string `json:"id"`
	Name string `json:"name"`
	// Variant can be looked up and bought, where ID is a parent's.
	Variant string `json:"variant,omitempty"`
	// Count is the number of baskets that hold both products. For a cart or a customer it is the greatest of those.
	Count  int64   `json:"count"`
	Score  float64 `json:"score"`
	Source string  `json:"source"`
	Why    string  `json:"why,omitempty"`
	// Fields are there if the request names some.
	Fields Fields `json:"fields,omitzero"`
}

// Response is a list.
type Response struct {
	Recommendations []Item `json:"recommendations"`
	// Why explains a list that has no real pairs, if that was asked for.
	Why string `json:"why,omitempty"`
	// Holdout says that the list is empty because the visitor is held out.
	Holdout bool `json:"holdout,omitzero"`
}
