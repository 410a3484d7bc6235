package productfile_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"recs/internal/files/importer"
	"recs/internal/files/input"
	"recs/internal/files/productfile"
)

func exportText(t testing.TB, name string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join("testdata", name))
	require.NoError(t, err)
	return string(text)
}

var outlineByExport = map[string]string{
	"bigcommerce.csv":        "TEE TEE-S<TEE TEE-M<TEE! 2 BAG BAG-L<BAG CAP! CAP-S<CAP!",
	"bigcommerce-legacy.csv": "TEE TEE-S<TEE TEE-M<TEE! 2 POT!",
	"bigcommerce.json":       "TEE-S TEE-M! BAG-L 3!",
	"ebay.csv":               "110001 110002! 110003",
	"etsy.csv":               "RING-S RING-M MUG ?",
	"etsy.json":              "RING-S RING-M 502!",
	"google.tsv":             "TEE-S<TEE TEE-M<TEE! POT",
	"google.xml":             "TEE-S<TEE MUG!",
	"magento.csv":            "TEE-S TEE-M! TEE CAP-S! CAP! PART! MUG POT!",
	"magento-1.csv":          "MUG POT!",
	"magento.json":           "TEE-S TEE JAM! PART!",
	"odoo.csv":               "MUG POT! Engraving OLD!",
	"odoo.json":              "MUG Vase!",
	"prestashop.csv":         "1 2! 3!",
	"prestashop-import.csv":  "1 2 3! 4!",
	"shopify.csv":            "TEE-S! TEE-M TEE-L cap pot! card",
	"shopify-new.csv":        "TEE-S! TEE-M cap!",
	"shopify.json":           "TEE-S! TEE-M 2 POT!",
	"square.csv":             "LAT-S LAT-L! Scone Jam! Tip",
	"woocommerce-fr.csv":     "TEE TEE-S<TEE 12<TEE! POT!",
	"woocommerce.json":       "TEE TEE-S<TEE 12! POT",
}

func TestEachPlatformsCatalogueIsKnownAndRead(t *testing.T) {
	for name, want := range outlineByExport {
		t.Run(name, func(t *testing.T) {
			text := exportText(t, name)
			assert.Equal(t, want, outline(t, text, nil))

			prepared, err := importer.Prepare(input.Files{fileOf(t, text)}, importer.Options{})
			require.NoError(t, err)
			assert.Equal(t, importer.Products, prepared.Files()[0].Kind)
		})
	}
}

func TestVariantsCountAsTheirProductWhenAsked(t *testing.T) {
	assert.Equal(t, "TEE-S<TEE TEE-M<TEE! TEE CAP-S<CAP! CAP! PART! MUG POT!",
		outline(t, exportText(t, "magento.csv"), map[string]string{"parent": "configurable_variations"}))
	assert.Equal(t, "TEE-S<tee! TEE-M<tee 2<cap POT<pot!",
		outline(t, exportText(t, "shopify.json"), map[string]string{"parent": "handle"}))
}

func TestARecordsVariantKeepsItsOwnFieldsAndItsProducts(t *testing.T) {
	want := `{"product_id":"TEE-M","name":"Tee","category":"Tops","price":11,"available":true,"id":1,"title":"Tee",
		"handle":"tee","product_type":"Tops","status":"active","published_at":"2026-01-01","sku":"TEE-M",
		"inventory_management":"shopify","inventory_quantity":0,"inventory_policy":"continue"}`
	assert.JSONEq(t, want, documents(t, exportText(t, "shopify.json"))[1])
}

func TestACategoryMayBeAnObject(t *testing.T) {
	assert.Contains(t, documents(t, exportText(t, "woocommerce.json"))[0], `"category":"Tops"`)
}

func FuzzCatalogue(f *testing.F) {
	for name := range outlineByExport {
		f.Add(exportText(f, name))
	}
	f.Fuzz(func(t *testing.T, text string) {
		reader, err := productfile.Open(fileOf(t, text), input.Options{})
		if err != nil {
			return
		}
		_ = reader.Each(func(entry *productfile.Entry) error {
			if entry.Err == nil {
				require.NoError(t, input.CheckID("id", entry.Product.ID))
			}
			return nil
		})
	})
}

func TestGoogleRetailsProductsGoByTheirTitles(t *testing.T) {
	const text = `{"id":"A","name":"projects/1/products/A","title":"Mug","priceInfo":{"price":8}}`
	reader, err := productfile.Open(fileOf(t, text), input.Options{})
	require.NoError(t, err)
	products, err := reader.ReadAll(func(entry *productfile.Entry) error { return entry.Err })
	require.NoError(t, err)
	assert.Equal(t, "Mug", products["A"].Name)
}
