package customers

import (
	"cmp"
	"slices"
	"strings"
	"time"
)

const (
	// viewsWindow and clockSkew are those of a customer's recently viewed products.
	viewsWindow = 5 * 24 * time.Hour
	clockSkew   = 5 * time.Minute
	// viewsKept is more than a list goes by, since some may be in the cart, or variants of one product.
	viewsKept = 10
)

// view has its time in epoch milliseconds.
type view struct {
	product string
	time    int64
}

func latestFirst(a, b view) int {
	return cmp.Or(cmp.Compare(b.time, a.time), strings.Compare(a.product, b.product))
}

// latestViews are one customer's, the latest first, with each product once.
type latestViews []view

// with may change the views in place. The result depends neither on the order in which views come, nor on repeats.
func (v latestViews) with(seen view) latestViews {
	earlier := slices.IndexFunc(v, func(known view) bool { return known.product == seen.product })
	switch {
	case earlier >= 0:
		v[earlier].time = max(v[earlier].time, seen.time)
	case len(v) < viewsKept:
		v = append(v, view{product: strings.Clone(seen.product), time: seen.time})
	case latestFirst(seen, v[viewsKept-1]) < 0:
		v[viewsKept-1] = view{product: strings.Clone(seen.product), time: seen.time}
	}
	slices.SortFunc(v, latestFirst)
	return v
}

// products are those that were viewed within the window.
func (v latestViews) products(now time.Time) []string {
	since := now.Add(-viewsWindow).UnixMilli()
	products := slices.Grow([]string(nil), len(v))
	for _, seen := range v {
		if seen.time >= since {
			products = append(products, seen.product)
		}
	}
	return products
}

// bytes is about what the views take in a map, under a customer's id.
func (v latestViews) bytes(customer string) int {
	const viewBytes = 32
	if len(v) == 0 {
		return 0
	}
	bytes := entryBytes + len(customer)
	for _, seen := range v {
		bytes += viewBytes + len(seen.product)
	}
	return bytes
}
