package normalize

import (
	"strings"

	"github.com/tidwall/gjson"
)

// snowplowTransaction is the key of an order's schema, up to the version in which it ends.
const snowplowTransaction = "contexts_com_snowplowanalytics_snowplow_ecommerce_transaction_"

func readGA4Details(r *record, d *details) {
	ecommerce := r.get("ecommerce")
	fillDetail(&d.orderID, ecommerce.Get("transaction_id"))
	fillDetail(&d.total, ecommerce.Get("purchase_revenue"))
	for _, parameter := range r.own(ga4Parameters).ForEach {
		d.takeGA4Parameter(parameter.Get("key").Str, typedValue(parameter.Get("value")))
	}
	for name, value := range r.own(ga4SentParameters).ForEach {
		d.takeGA4Parameter(name.Str, value)
	}
}

func (d *details) takeGA4Parameter(name string, value gjson.Result) {
	switch name {
	case "source":
		// That is where the visit came from.
	case "value":
		fillDetail(&d.total, value)
	default:
		d.take(name, value)
	}
}

func readSegmentDetails(r *record, d *details) {
	properties := r.own(segmentProperties)
	// Its total has shipping and tax too.
	fillDetail(&d.total, properties.Get("revenue"))
	d.read(properties)
}

func readSnowplowDetails(r *record, d *details) {
	fillDetail(&d.orderID, r.get("ti_orderid"))
	fillDetail(&d.currency, r.get("ti_currency"))
	fillDetail(&d.quantity, r.get("ti_quantity"))
	fillDetail(&d.price, r.get("ti_price"))
	for name, value := range r.object.ForEach {
		switch {
		case strings.HasPrefix(name.Str, snowplowTransaction):
			d.read(value.Get("0"))
		case strings.HasPrefix(name.Str, snowplowCart):
			d.read(value)
		}
	}
}

func readAlgoliaDetails(r *record, d *details) {
	fillDetail(&d.total, r.get("value"))
	// These are in the order of the objectIDs.
	if objects := r.get("objectData"); objects.IsArray() {
		d.quantity = membersOf(objects, "quantity")
		d.price = membersOf(objects, "price")
	}
}

// membersOf is an array of one member of each object, with a null for those that lack it.
func membersOf(objects gjson.Result, key string) gjson.Result {
	var members []gjson.Result
	for _, object := range objects.Array() {
		members = append(members, object.Get(key))
	}
	return arrayOf(members)
}

func readGoogleRetailDetails(r *record, d *details) {
	transaction := eitherOf(r.object, "purchaseTransaction", "purchase_transaction")
	fillDetail(&d.orderID, transaction.Get("id"))
	d.read(transaction)
	if lone := r.own(retailProducts); lone.IsObject() {
		d.readItem(lone)
	}
}

// readUBIDetails looks where shops put them, since the specification has no place for money.
func readUBIDetails(r *record, d *details) {
	attributes := r.own(ubiAttributes)
	d.read(attributes)
	d.read(attributes.Get("object"))
	d.read(attributes.Get("object.object_detail"))
}
