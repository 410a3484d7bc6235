package importer

import (
	"context"

	"recs/internal/files/productfile"
	"recs/internal/storage"
)

// labels is the tableKind of the files that say what categories or shops are called.
type labels struct {
	im   *Import
	kind string
	file productfile.LabelFile
}

func (k *labels) open(p *part) (openTable, error) {
	reader, err := k.file.Open(p.file, k.im.options.Options)
	if err != nil {
		return openTable{}, err
	}
	each := func(visit func(*row) error) error { return k.each(reader, visit) }
	return openTable{table: reader.Table, columns: reader.Columns, each: each}, nil
}

func (k *labels) each(reader *productfile.LabelReader, visit func(*row) error) error {
	return reader.Each(func(entry *productfile.LabelEntry) error {
		label := entry.Label
		label.ImportID = k.im.result.ID
		return visit(&row{
			from:   entry.Row,
			id:     label.DocumentID(),
			source: storage.AppendLabel(nil, &label),
			reject: entry.Err,
			// These files are small, so every row is held back as if it were a repeat.
			repeat: true,
		})
	})
}

func (k *labels) load(ctx context.Context, shop *storage.Shop, write func(destination) error) error {
	stored := shop.Labels()
	if err := write(destination{repository: stored}); err != nil {
		return err
	}
	replaced, err := k.im.replacesAll(ctx, k.kind)
	if err != nil {
		return err
	}
	if !replaced {
		return stored.Refresh(ctx)
	}
	removed, err := stored.DeleteAbsent(ctx, k.im.result.ID, k.file.Kind)
	k.im.result.Removed += removed
	return err
}
