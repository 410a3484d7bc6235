package productfile

import (
	"cmp"

	"recs/internal/files/input"
)

// The vocabularies of the files that name categories and shops.
var (
	CategoryNames = input.Vocabulary{Roles: []input.Role{
		{Name: "id", Required: true, Ranks: input.Ranked("categoryid cid kategorieid productcategoryname id category code")},
		{Name: "name", Required: true, Ranks: input.Ranked("productcategorynameenglish categoryname name title label bezeichnung category")},
		{Name: "family", Ranks: input.Ranked("family familyname parentname parent parentid familyid department familie")},
	}}
	ShopNames = input.Vocabulary{Roles: []input.Role{
		{Name: "id", Required: true, Ranks: input.Ranked("shopid sellerid merchantid vendorid id shop code")},
		{Name: "name", Required: true, Ranks: input.Ranked("shopname sellername name title label bezeichnung shop")},
	}}
)

// The columns that tell those files from a catalogue, where no kind is given.
var (
	CategoryIDRole = input.Role{Ranks: input.Ranked("categoryid cid kategorieid productcategorynameenglish")}
	ShopIDRole     = input.Role{Ranks: input.Ranked("shopid sellerid merchantid vendorid")}
)

// Name is what a category or shop is called.
type Name struct {
	ID, Name, Family string
}

// EachName visits every row of such a file, with why it is rejected.
func EachName(table *input.Table, columns input.Columns, visit func(Name, *input.Row, error) error) error {
	return table.Each(func(row *input.Row) error {
		name := Name{row.Cell(columns.Of("id")), row.Cell(columns.Of("name")), row.Optional(columns.Of("family"))}
		return visit(name, row, cmp.Or(row.Err, input.CheckID("id", name.ID), input.CheckID("name", name.Name)))
	})
}
