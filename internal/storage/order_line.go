package storage

import (
	"context"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"recs/internal/base/rawjson"
	"recs/internal/cluster"
	"recs/internal/lists/basket"
)

// The fields of an order line's document, besides TimeField and ImportField.
const (
	LineOrder          = "order_id"
	LineProduct        = "product_id"
	LineQuantity       = "quantity"
	LinePrice          = "price"
	LineCurrency       = "currency"
	LineSeller         = "seller_id"
	LineCustomer       = "customer_id"
	LineCancelled      = "cancelled"
	LineOrderCancelled = "order_cancelled"
	// LineReturned says that a cancelled line was sold and came back.
	LineReturned = "returned"
	// LineCredited is written by a sync: the quantity that credit notes have taken back from the line's order.
	LineCredited = "credited"
)

// LineFields are all that recs writes of a line itself.
var LineFields = []string{
	LineOrder, LineProduct, LineQuantity, LinePrice, LineCurrency, LineSeller, LineCustomer,
	LineCancelled, LineOrderCancelled, LineReturned, LineCredited, TimeField, ImportField, cluster.StampField,
}

// OrderLines is the repository of order lines.
type OrderLines struct {
	index
}

func (r OrderLines) stamping() cluster.BulkOptions {
	return cluster.BulkOptions{StampFrom: r.name}
}

// StampedLines matches the lines that a sync sees.
func StampedLines() cluster.Query {
	return cluster.Exists(cluster.StampField)
}

// MayBeCreditNotes matches at least the lines for which returns.MayBeCreditNote holds.
func MayBeCreditNotes() cluster.Query {
	return cluster.All(cluster.Range(LineQuantity, cluster.Bounds{Below: 0}), cluster.Exists(LineCustomer))
}

// StoredLine is a line as it was read back, whoever wrote it. Its strings pin a large buffer.
type StoredLine struct {
	basket.Line
	hit *cluster.Hit
}

// DocumentID is the line's _id.
func (l *StoredLine) DocumentID() string {
	return l.hit.ID
}

// Clone is a copy that may be kept.
func (l *StoredLine) Clone() *StoredLine {
	hit := cluster.Hit{
		ID:          strings.Clone(l.hit.ID),
		Routing:     strings.Clone(l.hit.Routing),
		SeqNo:       l.hit.SeqNo,
		PrimaryTerm: l.hit.PrimaryTerm,
		Source:      strings.Clone(l.hit.Source),
	}
	return new(lineDecoder).decode(&hit)
}

// lineDecoder reads lines in a row, most of which have the time of the one before.
type lineDecoder struct {
	line     StoredLine
	lastDate string
	lastTime int64
}

func (d *lineDecoder) decode(hit *cluster.Hit) *StoredLine {
	d.line = StoredLine{Line: basket.Line{Quantity: 1, SeqNo: hit.SeqNo}, hit: hit}
	for key, value := range gjson.Parse(hit.Source).ForEach {
		d.decodeField(key.Str, value)
	}
	return &d.line
}

func (d *lineDecoder) decodeField(field string, value gjson.Result) {
	line := &d.line
	switch field {
	case LineOrder:
		line.Order = rawjson.Scalar(value)
	case LineProduct:
		line.Product = rawjson.Scalar(value)
	case LineCustomer:
		line.Customer = rawjson.Scalar(value)
	case LineSeller:
		line.Seller = rawjson.Scalar(value)
	case LineQuantity:
		if rawjson.Scalar(value) != "" {
			line.Quantity = value.Float()
		}
	case TimeField:
		if value.Raw != d.lastDate {
			d.lastDate = value.Raw
			d.lastTime = rawjson.Millis(value)
		}
		line.Time = d.lastTime
	case LineCancelled:
		line.Cancelled = value.Bool()
	case LineOrderCancelled:
		line.OrderCancelled = value.Bool()
	case LineReturned:
		line.Returned = value.Bool()
	case LineCredited:
		line.Credited = value.Float()
	}
}

// Each visits the matches, as of the last refresh. The line is reused.
func (r OrderLines) Each(ctx context.Context, query cluster.Query, visit func(*StoredLine)) error {
	var decoder lineDecoder
	return r.client.Scan(ctx, r.name, cluster.Search{Query: query, SeqNo: true}, func(hit *cluster.Hit) error {
		visit(decoder.decode(hit))
		return nil
	})
}

// Crediting is what setting credit notes against lines did.
type Crediting struct {
	// Replaced are the totals of the versions that it overwrote,
	// and Raised is how much higher the new ones' checksum is.
	Replaced cluster.Totals
	Raised   float64
	// Conflicts counts the lines that someone else wrote first, and that are left as they are.
	Conflicts int
}

// WriteCredits stores the Credited of some lines, and gives them their new sequence numbers.
// It stamps them, so that their orders are regrouped.
func (r OrderLines) WriteCredits(ctx context.Context, lines []*StoredLine) (Crediting, error) {
	var done Crediting
	options := r.stamping()
	options.Index = r.name
	options.OnSuccess = func(outcome cluster.Outcome) {
		line := lines[outcome.Tag]
		done.Replaced.Count++
		done.Replaced.Checksum += float64(line.SeqNo)
		done.Raised += float64(outcome.SeqNo - line.SeqNo)
		line.SeqNo = outcome.SeqNo
	}
	options.OnRefusal = countConflicts(&done.Conflicts)
	err := r.client.Write(ctx, options, func(bulk *cluster.Bulk) error {
		var source []byte
		for i, line := range lines {
			source = line.appendWithCredit(source[:0])
			hit := line.hit
			item := cluster.Item{
				ID:        hit.ID,
				Routing:   hit.Routing,
				IfVersion: hit.Version(),
				Source:    source,
				Tag:       int64(i),
			}
			if err := bulk.Add(item); err != nil {
				return err
			}
		}
		return nil
	})
	return done, err
}

func (l *StoredLine) appendWithCredit(dst []byte) []byte {
	source := rawjson.NewObject(dst)
	source.CopyFields(l.hit.Source, func(field string) bool {
		return field != LineCredited && field != cluster.StampField
	})
	if l.Credited != 0 {
		source.Float(LineCredited, l.Credited)
	}
	return source.Close()
}

// StampStrays stamps the lines that were written past the default pipeline, which no engine would see.
func (r OrderLines) StampStrays(ctx context.Context) error {
	if err := r.Refresh(ctx); err != nil {
		return err
	}
	strays := cluster.All(cluster.Not(StampedLines()), cluster.Exists(LineOrder), cluster.Exists(LineProduct))
	count, err := r.Count(ctx, strays)
	if err != nil || count == 0 {
		return err
	}
	return r.client.Rewrite(ctx, r.name, strays)
}

// EachLastSale visits each product of the matches once for each of its sellers.
func (r OrderLines) EachLastSale(ctx context.Context, query cluster.Query, visit func(string, basket.Sale)) error {
	grouping := cluster.Grouping{
		Index:  r.name,
		Query:  query,
		Fields: []cluster.Field{{Field: LineProduct}, {Field: LineSeller, MissingBucket: true}},
		Aggs:   cluster.Aggs{"last": cluster.Max(TimeField)},
	}
	return r.client.Groups(ctx, grouping, func(group cluster.Answer) {
		visit(group.Key(LineProduct), basket.Sale{Seller: group.Key(LineSeller), Time: group.Answer("last").Int()})
	})
}

// RenameCustomers gives each line the customer that rename gives for its own, or none.
func (r OrderLines) RenameCustomers(ctx context.Context, rename func(string) string) error {
	return r.renameCustomers(ctx, r.stamping(), rename)
}

// renameCustomers first looks among the distinct customers, since most shops have none to rename.
func (x index) renameCustomers(ctx context.Context, options cluster.BulkOptions, rename func(string) string) error {
	if err := x.Refresh(ctx); err != nil {
		return err
	}
	customers, err := x.Values(ctx, LineCustomer, cluster.Query{})
	if err != nil {
		return err
	}
	customers = slices.DeleteFunc(customers, func(customer string) bool { return rename(customer) == customer })
	for some := range cluster.TermChunks(customers) {
		_, err := x.rewrite(ctx, cluster.Terms(LineCustomer, some), options, func(hit *cluster.Hit) []byte {
			customer := rawjson.Scalar(gjson.Get(hit.Source, LineCustomer))
			return withCustomer(hit.Source, rename(customer), everyField)
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func everyField(string) bool { return true }

// Anonymize gives the matches another customer, or none. It drops the columns that an import
// was asked to keep, which could name the customer just as well as the id.
func (r OrderLines) Anonymize(ctx context.Context, query cluster.Query, customer string) (int64, error) {
	return r.rewrite(ctx, query, r.stamping(), func(hit *cluster.Hit) []byte {
		imported := gjson.Get(hit.Source, ImportField).Exists()
		return withCustomer(hit.Source, customer, func(field string) bool {
			return !imported || slices.Contains(LineFields, field)
		})
	})
}

// withCustomer copies the wanted fields of a line or an order, but for its stamp, and gives it a customer, or none.
func withCustomer(source, customer string, wanted func(field string) bool) []byte {
	edited := rawjson.NewObject(nil)
	edited.CopyFields(source, func(field string) bool {
		return field != LineCustomer && field != cluster.StampField && wanted(field)
	})
	edited.OptionalString(LineCustomer, customer)
	return edited.Close()
}
