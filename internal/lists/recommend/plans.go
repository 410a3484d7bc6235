package recommend

import (
	"context"
	"fmt"

	"recs/internal/base/advice"
)

// plan is how one sort of list is made.
type plan struct {
	// name is what Request.List calls it.
	name string
	// These say what a request may name besides. One that takes products needs some, or else a customer.
	takesProducts, takesCustomer, takesQuery bool
	// takesOnlyOne says that it is for one product, and not for a cart.
	takesOnlyOne bool
	// whyEmpty explains a list without entries.
	whyEmpty string
	// prepare reads what the sources need, after the products are found. It may be nil.
	prepare func(ctx context.Context, q *query) error
	sources []source
}

// namedPlans are those that Request.List can name.
var namedPlans = []*plan{
	&similarList,
	&bestSellersPlan,
	&trendingPlan,
	&newPlan,
}

// NamedLists are the values that Request.List takes.
func NamedLists() []string {
	var names []string
	for _, p := range namedPlans {
		names = append(names, p.name)
	}
	return names
}

// goesWith is the list for a product, a cart or a customer.
var goesWith = plan{
	takesProducts: true,
	takesCustomer: true,
	prepare:       prepareBlend,
	sources:       sources,
}

// plan refuses a request that names too little for its list, or something that the list would ignore.
func (r Request) plan() (*plan, error) {
	p, err := r.findPlan()
	if err != nil {
		return nil, err
	}
	refuse := func(format string, values ...any) (*plan, error) {
		return nil, fmt.Errorf("%w: %w", ErrBadRequest, advice.Errorf(format, values...))
	}
	switch {
	case len(r.Products) > 0 && !p.takesProducts:
		return refuse("this list is for no product; leave that out")
	case len(r.Products) != 1 && p.takesOnlyOne:
		return refuse("this list is for one product; name exactly one")
	case r.Customer != "" && !p.takesCustomer:
		return refuse("this list is the same for every customer; leave that out")
	case r.Query != "" && !p.takesQuery:
		return refuse("this list takes no %s; leave that out", advice.Named("query"))
	case r.ExcludeBought && r.Customer == "":
		return refuse("%s is for a customer's list", advice.Named("exclude-bought"))
	}
	return p, nil
}

func (r Request) findPlan() (*plan, error) {
	if r.List == "" && r.Query != "" {
		return &afterSearch, nil
	}
	if r.List == "" {
		return &goesWith, nil
	}
	for _, p := range namedPlans {
		if p.name == r.List {
			return p, nil
		}
	}
	unknown := advice.Errorf("%s is one of %v, and not %.50q", advice.Named("list"), NamedLists(), r.List)
	return nil, fmt.Errorf("%w: %w", ErrBadRequest, unknown)
}
