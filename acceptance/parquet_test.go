package acceptance_test

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/parquet-go/parquet-go"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAWarehousesFolderOfParquet(t *testing.T) {
	t.Parallel()
	type line struct {
		Order   float64   `parquet:"order_id"`
		Product string    `parquet:"sku"`
		Date    time.Time `parquet:"order_date"`
	}
	type item struct {
		Product string `parquet:"sku"`
	}
	type order struct {
		Order int64  `parquet:"order_id"`
		Items []item `parquet:"line_items,list"`
	}
	type view struct {
		Action  string            `parquet:"event_type"`
		Product string            `parquet:"product_id"`
		Session string            `parquet:"session_id"`
		Time    time.Time         `parquet:"timestamp"`
		Context map[string]string `parquet:"context"`
	}
	day := time.Date(2026, time.March, 2, 9, 0, 0, 0, time.UTC)
	folder := t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(folder, "_SUCCESS"), nil, 0o600))
	require.NoError(t, parquet.WriteFile(filepath.Join(folder, "part-0.snappy.parquet"), []line{
		{Order: 1, Product: "MUG", Date: day},
		{Order: 1, Product: "TEA", Date: day},
	}))
	require.NoError(t, parquet.WriteFile(filepath.Join(folder, "part-1.snappy.parquet"), []line{}))
	require.NoError(t, parquet.WriteFile(filepath.Join(folder, "000000000000"), []order{
		{Order: 2, Items: []item{{Product: "MUG"}, {Product: "TEA"}, {Product: "POT"}}},
	}))
	require.NoError(t, parquet.WriteFile(filepath.Join(folder, "views.parquet"), []view{
		{Action: "view", Product: "MUG", Session: "s", Time: day},
	}))

	s := newShop(t)
	s.ok("import", folder, "--sync")
	assert.Equal(t, "TEA:2 POT:1", s.lists()["MUG"])
	assert.Equal(t, "MUG:1", s.rows("products"))
}
