package productfile_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"recs/internal/files/input"
	"recs/internal/files/productfile"
	"recs/internal/lists/catalog"
	"recs/internal/storage"
)

func fileOf(t *testing.T, text string) *input.File {
	t.Helper()
	files, _, err := input.Find([]string{"-"}, strings.NewReader(text))
	require.NoError(t, err)
	t.Cleanup(files.Close)
	return files[0]
}

func open(t *testing.T, text string) *productfile.Reader {
	t.Helper()
	reader, err := productfile.Open(fileOf(t, text), input.Options{})
	require.NoError(t, err)
	return reader
}

// documents gives each row's document, or else why it is rejected.
func documents(t *testing.T, text string) []string {
	t.Helper()
	var all []string
	require.NoError(t, open(t, text).Each(func(entry *productfile.Entry) error {
		if entry.Err != nil {
			all = append(all, entry.Err.Error())
		} else {
			all = append(all, string(storage.AppendProduct(nil, &entry.Product)))
		}
		return nil
	}))
	return all
}

func TestARowKeepsItsOwnFieldsBesideTheUsualOnes(t *testing.T) {
	for text, want := range map[string]string{
		"SKU;Title;Preis;Stock\nA;Mug;4,50;0": `{"product_id":"A","name":"Mug","price":4.5,"available":false,
			"SKU":"A","Title":"Mug","Preis":"4,50","Stock":"0"}`,
		"product_id,size.cm,size_cm,_rev,note,recs_x,import_id\nA,1,2,3,NULL,4,5": `{"product_id":"A",
			"size_cm":"1","rev":"3"}`,
		`{"product_id":7,"available":true,"tags":["a","b"],"box":{"cm":1.50}}`: `{"product_id":"7","available":true,
			"tags":["a","b"],"box":{"cm":1.50}}`,
	} {
		got := documents(t, text)
		require.Len(t, got, 1)
		assert.JSONEq(t, want, got[0])
	}
}

func TestShopifysVariantsInheritAndItsImageRowsArePassedOver(t *testing.T) {
	const text = "Handle,Title,Type,Variant SKU,Variant Price,Status\n" +
		"mug,Mug,Kitchen,MUG-1,4,archived\n" +
		"mug,,,MUG-2,5,\n" +
		"mug,,,,,\n" +
		"tea,,,TEA,2,\n"
	products, err := open(t, text).ReadAll(func(entry *productfile.Entry) error { return entry.Err })
	require.NoError(t, err)

	assert.Len(t, products, 3)
	assert.Equal(t, "Mug", products["MUG-2"].Name)
	assert.Equal(t, "Kitchen", products["MUG-2"].Category)
	assert.True(t, products["MUG-2"].Unavailable)
	assert.Empty(t, products["TEA"].Name)
	assert.False(t, products["TEA"].Unavailable)
}

func TestAFilterFindsTheUsualFieldsInAnyLetterCase(t *testing.T) {
	reader := open(t, "sku,Titel,Kategorie,Vendor\nA,Mug,Kitchen,North")
	products, err := reader.ReadAll(func(entry *productfile.Entry) error { return entry.Err })
	require.NoError(t, err)
	for field, value := range map[string]string{"Name": "Mug", "Category": "Kitchen", "SELLER_ID": "North"} {
		_, offered := products["A"].Offer([]catalog.Filter{{Field: field, Values: []string{value}}}, catalog.Product{})
		assert.True(t, offered, field)
	}
}

func TestBadRowsAreRejectedWithTheirReasons(t *testing.T) {
	for row, want := range map[string]string{
		",Mug,1,":                             "the product id is empty",
		"Total,,99,all":                       "row of totals",
		"Prices may change,,,":                "like a note",
		"A,Mug,cheap,":                        "not a number",
		"A,Mug,1,a,b":                         "the row has 5 cells",
		"A,Mug,1," + strings.Repeat("c", 513): "longer than the limit",
	} {
		got := documents(t, "sku,name,price,category\nTOTAL,Total cleaner,1,\n"+row)
		assert.Contains(t, got[0], `"product_id":"TOTAL"`)
		assert.Contains(t, got[1], want)
	}
}

func TestAnAmbiguousPriceStopsTheFile(t *testing.T) {
	err := open(t, "sku;price\nA;1.099").Each(func(*productfile.Entry) error { return nil })
	require.ErrorContains(t, err, "line 2")
	assert.True(t, input.Ambiguous(err))
}

func TestOnlyAPlainCatalogueResemblesOne(t *testing.T) {
	for text, want := range map[string]bool{
		"id,name\nA,Mug\nB,Tea":                               true,
		"sku,price\nA,1\nB,2":                                 true,
		"sku,name,qty\nA,Mug,3":                               true,
		"sku,name,Allow customer reviews?\nA,Mug,1":           true,
		"codigo,nombre,existencias\nA,Taza,1":                 true,
		"codigo,nombre,cliente\nA,Taza,Ana":                   false,
		"id,nombre,calle\n1,Ana Ruiz,Mayor 1":                 false,
		"sku,price,Ship Name\nA,1,Ann Lee":                    false,
		"sku,name,zip,street price\nA,Coat,yes,9":             true,
		"id,nom,prénom\n1,Roy,Anne":                           false,
		"id,order_id/id,name\nline_1,order_1,Mug":             false,
		"sku,name,subtotal\nA,Mug,9":                          false,
		"sku,name,Order Lines/Quantity\nA,Mug,9":              false,
		"sku,product_online,qty,created_at\nA,1,3,2026-01-01": true,
		"sku,product_online,qty,date\nA,1,3,2026-01-01":       false,
		"Handle,Variant SKU,Email\na,A,a@example.org":         false,
		"sku\nA\nB":                              false,
		"id,price\nA,1":                          false,
		"sku,price,qty\nA,1,3":                   false,
		"sku,name,email\nA,Mug,a@example.org":    false,
		"sku,name,qty,date\nA,Mug,1,2026-01-01":  false,
		"ticket,sku,name\n1,A,Mug\n2,A,Mug":      false,
		"colour,name\nred,Mug\ngreen,Tea\nx,Pot": false,
	} {
		table, err := input.OpenTable(fileOf(t, text), input.Options{}, productfile.Vocabulary)
		require.NoError(t, err)
		assert.Equal(t, want, productfile.Resembles(table), text)
	}
}

func TestLabelsNeedAnIDAndAName(t *testing.T) {
	tooLongWithItsKind := strings.Repeat("7", input.MaxIDBytes)
	text := "cid,title,department\n7,Mugs,Kitchen\n8,Tea,NULL\n,Pots,\n9,,\n" + tooLongWithItsKind + ",Pans,"
	reader, err := productfile.Categories.Open(fileOf(t, text), input.Options{})
	require.NoError(t, err)

	var labels []storage.Label
	var reasons []string
	require.NoError(t, reader.Each(func(entry *productfile.LabelEntry) error {
		if entry.Err != nil {
			reasons = append(reasons, entry.Err.Error())
		} else {
			labels = append(labels, entry.Label)
		}
		return nil
	}))
	assert.Equal(t, []storage.Label{
		{Kind: storage.CategoryLabel, ID: "7", Name: "Mugs", Family: "Kitchen"},
		{Kind: storage.CategoryLabel, ID: "8", Name: "Tea"},
	}, labels)
	assert.Equal(t, []string{
		"the id is empty",
		"the name is empty",
		"the id is longer than the limit of 512 bytes",
	}, reasons)
}
