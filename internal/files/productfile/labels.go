package productfile

import (
	"recs/internal/files/input"
	"recs/internal/storage"
)

// The roles of the columns of a file of labels, besides roleName.
const (
	roleID     = "id"
	roleFamily = "family"
)

// LabelFile is a kind of file that says what categories or shops are called.
type LabelFile struct {
	Kind       storage.LabelKind
	Vocabulary input.Vocabulary
	// telltale is a column that tells such a file from others, where no kind is given.
	telltale input.Role
}

// The files of labels.
var (
	Categories = LabelFile{
		Kind: storage.CategoryLabel,
		Vocabulary: input.Vocabulary{Roles: []input.Role{
			{Name: roleID, Required: true, Ranks: input.Ranked(`
				categoryid cid kategorieid productcategoryname id category code`)},
			{Name: roleName, Required: true, Ranks: input.Ranked(`
				productcategorynameenglish categoryname name title label bezeichnung category`)},
			{Name: roleFamily, Ranks: input.Ranked(`
				family familyname parentname parent parentid familyid department familie`)},
		}},
		telltale: input.Role{Ranks: input.Ranked("categoryid cid kategorieid productcategorynameenglish")},
	}
	Shops = LabelFile{
		Kind: storage.ShopLabel,
		Vocabulary: input.Vocabulary{Roles: []input.Role{
			{Name: roleID, Required: true, Ranks: input.Ranked("shopid sellerid merchantid vendorid id shop code")},
			{Name: roleName, Required: true, Ranks: input.Ranked(`
				shopname sellername name title label bezeichnung shop`)},
		}},
		telltale: input.Role{Ranks: input.Ranked("shopid sellerid merchantid vendorid")},
	}
)

// Resembles reports whether a table is such a file.
func (f LabelFile) Resembles(table *input.Table) bool {
	return table.Mentions(f.telltale) && !mayListProducts(table)
}

// LabelEntry is a row of a file of labels. It is reused, and its strings are the row's.
type LabelEntry struct {
	Label storage.Label
	Row   *input.Row
	// Err says why the row is rejected.
	Err error
}

// LabelReader reads one file of labels.
type LabelReader struct {
	Table   *input.Table
	Columns input.Columns
	kind    storage.LabelKind
}

// Open settles a file's columns.
func (f LabelFile) Open(file *input.File, options input.Options) (*LabelReader, error) {
	table, err := input.OpenTable(file, options, f.Vocabulary)
	if err != nil {
		return nil, err
	}
	columns, err := table.Resolve(f.Vocabulary)
	if err != nil {
		return nil, err
	}
	return &LabelReader{Table: table, Columns: columns, kind: f.Kind}, nil
}

// Each visits every row, the rejected ones too.
func (r *LabelReader) Each(visit func(*LabelEntry) error) error {
	var entry LabelEntry
	return r.Table.Each(func(row *input.Row) error {
		entry.Row = row
		entry.Label = storage.Label{
			Kind:   r.kind,
			ID:     row.Cell(r.Columns.Of(roleID)),
			Name:   row.Cell(r.Columns.Of(roleName)),
			Family: row.Optional(r.Columns.Of(roleFamily)),
		}
		entry.Err = checkLabel(&entry.Label, row)
		return visit(&entry)
	})
}

func checkLabel(label *storage.Label, row *input.Row) error {
	if row.Err != nil {
		return row.Err
	}
	if err := input.CheckID(roleID, label.ID); err != nil {
		return err
	}
	if err := input.CheckID(roleName, label.Name); err != nil {
		return err
	}
	return input.CheckID(roleID, label.DocumentID())
}
