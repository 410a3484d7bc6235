package normalize

import (
	"strings"

	"github.com/tidwall/gjson"

	"recs/internal/events/event"
)

// spareKeys are other usual names of fields, best first. One
// counts only where no plain key, format or mapping gave the field.
var spareKeys = map[field]string{
	fieldTime: `eventtimestamp eventtime eventdatetime eventts timestampms timestampmicros servertimestampepochms
		derivedtstamp collectortstamp occurredat clicktime searchtime querytime searchedat datetime createdat`,
	fieldType:         `productaction eventname eventaction actiontype behaviortype behaviourtype interactiontype`,
	fieldQuery:        `searchquery searchterm searchstring searchphrase searchtext searchkeyword querytext`,
	fieldProduct:      `itemid productsku productskuhash itemsku articleid aid`,
	fieldSession:      `usersession sessionidhash domainsessionid visitid session`,
	fieldVisitorVisit: `gasessionid`,
	fieldVisitor:      `visitorid anonymousid userpseudoid domainuserid usertoken fullvisitorid`,
	fieldHits:         `totalresults resultcount resultscount numresults nbhits hitcount numfound`,
	fieldURL:          `pagelocation`,
}

// SpareKeys are the less usual names of a field that a shop can map, best first and apart by white space.
func SpareKeys(name string) string {
	return spareKeys[fieldNames[name]]
}

func addSpareKeys(keys map[string]key) {
	for f, names := range spareKeys {
		for rank, name := range strings.Fields(names) {
			meaning := keys[name]
			meaning.spare = spare{field: f, rank: rank}
			keys[name] = meaning
		}
	}
}

// spare is a spare key's field, and its place among that field's.
type spare struct {
	field field
	rank  int
}

type spareValue struct {
	spare spare
	value gjson.Result
}

// spareOf is the value under the best of a field's spare keys.
func (r *record) spareOf(f field) gjson.Result {
	var best *spareValue
	for i := range r.spares {
		candidate := &r.spares[i]
		if candidate.spare.field == f && (best == nil || candidate.spare.rank < best.spare.rank) {
			best = candidate
		}
	}
	if best == nil {
		return gjson.Result{}
	}
	return best.value
}

// fillFromSpares leaves out the time, which is taken only if it can be read.
func (r *record) fillFromSpares() {
	for i := range r.spares {
		f := r.spares[i].spare.field
		if f != fieldTime && !r.has(f) {
			r.fields[f] = r.spareOf(f)
		}
	}
}

// spareActions have other meanings too, as in an order file's "type". They count only in an event with a product.
var spareActions = map[string]string{
	"clicks": event.View, "views": event.View, "detail": event.View, "pv": event.View, "itemview": event.View,
	"viewproduct": event.View, "detailview": event.View, "viewcontent": event.View,
	"fav": event.Favourite, "wishlist": event.Favourite,
	"carts": event.Cart, "add": event.Cart, "addcart": event.Cart, "addedtocart": event.Cart,
	"addtobasket": event.Cart, "addtobag": event.Cart,
	"orders": event.Purchase, "order": event.Purchase, "transaction": event.Purchase, "buy": event.Purchase,
	"purchased": event.Purchase,
}

// TypeOfAction is the type that an action has in an event with a product, or empty if recs does not know the action.
func (n *Normalizer) TypeOfAction(action string) string {
	return n.knownType(action, spareActions)
}
