package importer_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"recs/internal/files/importer"
	"recs/internal/files/input"
)

func TestKindOfJSONWithArrays(t *testing.T) {
	const line = `{"order_id":1,"sku":"A"}`
	for _, c := range []struct {
		text, kind string
		read       int
	}{
		{text: `{"products":[{"id":"A"},{"id":"B"}],"type":"purchase"}`, kind: importer.Events, read: 1},
		{text: `{"data":[],"type":"purchase","user_id":7}`, kind: importer.Events, read: 1},
		{text: `{"type":"batch","events":[{"query":"a"},{"query":"b"}]}`, kind: importer.Events, read: 2},
		{text: `{"events":[]}`, kind: importer.Events},
		{text: ``, kind: importer.Events},
		{text: `{"products":[{"sku":"A"},{"sku":"B"}],"order_id":1}`, kind: importer.Orders, read: 2},
		{text: `{"data":[],"order_id":1,"sku":"A"}`, kind: importer.Orders, read: 1},
		{text: `{"orders":[` + strings.Repeat(line+",", 49_999) + line + `]}`, kind: importer.Orders, read: 50_000},
		{text: `{"products":[{"sku":"A","name":"Mug"}],"shop":"x","code":200}`, kind: importer.Products, read: 1},
		{text: `{"code":200,"data":[` + line + `]}`, kind: importer.Orders, read: 1},
		{text: `{"customer":7,"products":[{"sku":"B"},{"sku":"C"}],"order":1}`, kind: importer.Orders, read: 2},
		{text: `{"data":[],"id":"A","name":"Mug"}`, kind: importer.Products, read: 1},
	} {
		path := filepath.Join(t.TempDir(), "clicks.log.1")
		require.NoError(t, os.WriteFile(path, []byte(c.text), 0o600))
		prepared, err := importer.Prepare(input.Files{{Name: path}}, importer.Options{})
		require.NoError(t, err, "%.80s", c.text)
		result, err := prepared.DryRun(t.Context())
		require.NoError(t, err)
		assert.Equal(t, c.kind, result.Files[0].Kind, "%.80s", c.text)
		assert.Equal(t, c.read, result.Imported, "%.80s", c.text)
	}
}

func TestKindOfTable(t *testing.T) {
	for text, want := range map[string]string{
		"order,sku\n1,A":                           importer.Orders,
		"Name,Lineitem sku\n#1,A":                  importer.Orders,
		"sku,name\nA,Mug":                          importer.Products,
		"id,name,category id\nA,Mug,7":             importer.Products,
		"category id,name\n7,Mugs":                 importer.Categories,
		"seller id,name\n7,North":                  importer.Shops,
		"Report\n\nshop id;shop name\n7;The North": importer.Shops,
	} {
		path := filepath.Join(t.TempDir(), "export.csv")
		require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
		prepared, err := importer.Prepare(input.Files{{Name: path}}, importer.Options{})
		require.NoError(t, err, text)
		assert.Equal(t, want, prepared.Files()[0].Kind, text)
	}
}
