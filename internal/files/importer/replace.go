package importer

import (
	"context"

	"github.com/rs/zerolog"

	"recs/internal/base/advice"
	"recs/internal/base/intern"
)

// replacesAll reports whether the files of a kind, once read, take the place of all that is stored of it.
// That must have been asked for, and is not done if a row was rejected, whose document would be dropped.
func (im *Import) replacesAll(ctx context.Context, kind string) (bool, error) {
	if !im.options.Replace {
		return false, nil
	}
	var read, rejected int
	for _, file := range im.result.Files {
		if file.Kind == kind {
			read += file.Read
			rejected += file.Rejected
		}
	}
	if read == 0 {
		return false, advice.Errorf("%s with no rows would drop everything, so nothing was dropped; check the export",
			replaceOption)
	}
	if rejected > 0 {
		zerolog.Ctx(ctx).Warn().
			Msgf("%s dropped nothing, since rows were rejected; mend them and import the whole file again",
				im.options.Spelling(replaceOption))
		return false, nil
	}
	return true, nil
}

// replacedOrders gathers the orders of which the files hold all lines. The zero value is ready.
type replacedOrders struct {
	ids intern.Table
	// withRejects has the numbers in ids of the orders with a rejected row, whose stored lines must all stay.
	withRejects map[uint32]bool
}

func (r *replacedOrders) note(order string, rejected bool) {
	if order == "" {
		return
	}
	number := r.ids.Add(order)
	if !rejected {
		return
	}
	if r.withRejects == nil {
		r.withRejects = make(map[uint32]bool)
	}
	r.withRejects[number] = true
}

// whole lists the orders that have no rejected row.
func (r *replacedOrders) whole() []string {
	var orders []string
	for number := range uint32(r.ids.Len()) {
		if !r.withRejects[number] {
			orders = append(orders, r.ids.At(number))
		}
	}
	return orders
}
