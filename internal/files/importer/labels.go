package importer

import (
	"context"

	"recs/internal/base/rawjson"
	"recs/internal/cluster"
	"recs/internal/files/input"
	"recs/internal/files/productfile"
	"recs/internal/storage"
	"recs/internal/store"
)

// labels is the tableKind of the files that say what categories or shops are called.
type labels struct {
	im   *Import
	kind string
	// field is the events' field that the ids are values of.
	field      string
	vocabulary input.Vocabulary
}

func newLabels(im *Import, kind string) *labels {
	if kind == Categories {
		return &labels{im: im, kind: kind, field: storage.EventCategory, vocabulary: productfile.CategoryNames}
	}
	return &labels{im: im, kind: kind, field: storage.EventShop, vocabulary: productfile.ShopNames}
}

func (k *labels) open(p *part) (*input.Table, eachRow, error) {
	table, err := input.OpenTable(p.file, k.im.options.Options, k.vocabulary)
	if err != nil {
		return nil, nil, err
	}
	columns, err := table.Resolve(k.vocabulary)
	if err != nil {
		return nil, nil, err
	}
	p.Columns = columns.Named(table)
	each := func(visit func(*row) error) error {
		return productfile.EachName(table, columns, func(name productfile.Name, from *input.Row, reject error) error {
			r := row{Row: from, id: k.field + ":" + name.ID, source: k.source(name), reject: reject, repeat: true}
			if reject == nil {
				r.reject = input.CheckID("id", r.id)
			}
			return visit(&r)
		})
	}
	return table, each, nil
}

func (k *labels) source(name productfile.Name) []byte {
	source := rawjson.NewObject(nil)
	source.String("kind", k.field)
	source.OptionalString("id", name.ID)
	source.OptionalString("name", name.Name)
	source.OptionalString("family", name.Family)
	source.String(storage.ImportField, k.im.result.ID)
	return source.Close()
}

func (k *labels) load(ctx context.Context, s store.Store, write func(destination) error) error {
	if err := write(destination{index: s.Labels()}); err != nil {
		return err
	}
	_, err := k.im.dropAbsent(ctx, s, k.kind, s.Labels(), cluster.Term("kind", k.field))
	return err
}
