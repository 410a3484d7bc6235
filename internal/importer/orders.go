package importer

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/rs/zerolog"

	"recs/internal/catalog"
	"recs/internal/cluster"
	"recs/internal/input"
	"recs/internal/intern"
	"recs/internal/orderfile"
	"recs/internal/rank"
	"recs/internal/store"
)

// lineFields are those that recs writes, which --keep must not shadow.
var lineFields = []string{"order_id", "product_id", "quantity", "price", "currency", "seller_id", "customer_id", "@timestamp", "cancelled", "order_cancelled", "import_id", cluster.StampField}

type orders struct {
	*Import
	forgotten    store.Tombstones
	descriptions orderfile.Descriptions
	// whole are the orders that --replace covers, and spoilt those of them with a rejected row.
	whole  intern.Table
	spoilt map[string]bool
}

func newOrders(im *Import) *orders {
	return &orders{Import: im, descriptions: make(orderfile.Descriptions), spoilt: make(map[string]bool)}
}

type keptColumn struct {
	column int
	key    []byte
}

func (o *orders) open(p *part) error {
	reader, err := orderfile.Open(p.file, o.options.Options)
	if err != nil {
		return err
	}
	reader.Source, p.table, p.Columns = o.options.Source, reader.Table, reader.Columns.Named(reader.Table)
	var kept []keptColumn
	for _, name := range o.options.Keep {
		column, err := reader.Table.Column(name, "--keep")
		if err != nil {
			return err
		}
		key := strings.TrimLeft(strings.ReplaceAll(reader.Table.Header[column], ".", "_"), "_")
		if key == "" || slices.Contains(lineFields, key) {
			return fmt.Errorf("--keep %s is a field that recs writes itself; leave it out", name)
		}
		if !slices.ContainsFunc(kept, func(k keptColumn) bool { return k.column == column }) {
			kept = append(kept, keptColumn{column, append(cluster.AppendString([]byte(","), key), ':')})
		}
	}
	p.each = func(visit func(*unit) error) error {
		defer func() { p.UnknownStatuses = reader.UnknownStatuses() }()
		var u unit
		return reader.Each(func(line *orderfile.Line) error {
			u = unit{Item: cluster.Item{Source: u.Source[:0]}, line: line.Row.Line, err: line.Err, repeat: line.Repeat, row: line.Row, turn: line.Number}
			if line.Err == nil {
				u.ID, u.Source = line.ID(), o.appendLine(u.Source, line, kept)
				o.descriptions.Note(line)
			}
			err := visit(&u)
			if o.options.Replace && line.Order != "" {
				if number := o.whole.Add(line.Order); u.err != nil {
					o.spoilt[o.whole.At(number)] = true
				}
			}
			return err
		})
	}
	return nil
}

func (o *orders) appendLine(dst []byte, line *orderfile.Line, kept []keptColumn) []byte {
	dst = cluster.AppendField(cluster.AppendString(append(dst, `{"order_id":`...), line.Order), "product_id", line.Product)
	dst = rank.AppendScore(cluster.AppendKey(dst, "quantity"), line.Quantity)
	if line.HasPrice {
		dst = jsontext.AppendFloat(cluster.AppendKey(dst, "price"), line.Price, 64)
	}
	dst = cluster.AppendField(cluster.AppendField(dst, "currency", line.Currency), "seller_id", line.Seller)
	if line.Time != 0 {
		dst = cluster.AppendDate(cluster.AppendKey(dst, "@timestamp"), line.Time)
	}
	if line.Cancelled {
		dst = append(dst, `,"cancelled":true`...)
	}
	if line.OrderCancelled {
		dst = append(dst, `,"order_cancelled":true`...)
	}
	// A kept column could name a forgotten customer just as well as the id.
	if !o.forgotten.Has(line.Customer) {
		dst = cluster.AppendField(dst, "customer_id", line.Customer)
		for _, k := range kept {
			if text := line.Row.Cell(k.column); !input.IsNull(text) {
				dst = cluster.AppendString(append(dst, k.key...), text)
			}
		}
	}
	return append(cluster.AppendField(dst, "import_id", o.result.ID), '}')
}

func (o *orders) begin(ctx context.Context, s store.Store) (options cluster.BulkOptions, err error) {
	o.forgotten, err = store.Forgotten.Load(ctx, s)
	return cluster.BulkOptions{Index: s.OrderItems(), StampFrom: s.OrderItems()}, err
}

func (o *orders) finish(ctx context.Context, s store.Store) error {
	if err := o.fillCatalog(ctx, s); err != nil {
		return err
	}
	if len(o.spoilt) > 0 {
		zerolog.Ctx(ctx).Warn().Msgf("--replace dropped nothing from the %d orders that have a rejected row", len(o.spoilt))
	}
	var ids []string
	for number := range uint32(o.whole.Len()) {
		if id := o.whole.At(number); !o.spoilt[id] {
			ids = append(ids, id)
		}
	}
	for some := range slices.Chunk(ids, cluster.MaxTerms) {
		removed, err := s.DeleteByQuery(ctx, s.OrderItems(), cluster.All(cluster.Terms("order_id", some), cluster.Not(ofImport(o.result.ID))))
		if o.result.Removed += removed; err != nil {
			return err
		}
	}
	return s.Refresh(ctx, s.OrderItems())
}

// fillCatalog gives products the names and categories that they lack.
func (o *orders) fillCatalog(ctx context.Context, s store.Store) error {
	described := o.descriptions.Products()
	if len(described) == 0 {
		return nil
	}
	if err := s.Refresh(ctx, s.Products()); err != nil {
		return err
	}
	known, err := catalog.Location{}.Read(ctx, s, catalog.Request{IDs: slices.Collect(maps.Keys(described))})
	if err != nil {
		return err
	}
	type fields struct {
		ID         string `json:"product_id,omitempty"`
		Name       string `json:"name,omitempty"`
		Category   string `json:"category,omitempty"`
		FromOrders bool   `json:"recs_from_orders,omitzero"`
	}
	type update struct {
		Doc    fields `json:"doc"`
		Upsert fields `json:"upsert"`
	}
	err = s.Write(ctx, cluster.BulkOptions{Index: s.Products()}, func(bulk *cluster.Bulk) error {
		for id, product := range described {
			filled := known[id].Over(product)
			if filled.Name == known[id].Name && filled.Category == known[id].Category {
				continue
			}
			change := update{fields{Name: filled.Name, Category: filled.Category}, fields{id, filled.Name, filled.Category, true}}
			if err := bulk.Encode(cluster.Item{Op: cluster.OpUpdate, ID: id}, change); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	return catalogChanged(ctx, s)
}
