package sample_test

import (
	"bytes"
	"crypto/sha256"
	"encoding/csv"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"recs/internal/ops/sample"
	"recs/internal/testkit/seeded"
)

var end = time.Date(2026, 6, 1, 0, 0, 0, 0, time.UTC)

// The manual's examples and the benchmarks' figures rest on these files.
func TestASeedAlwaysWritesTheSameFiles(t *testing.T) {
	cases := []struct {
		shop   sample.Shop
		digest string
	}{
		{shop: sample.Shop{Seed: 1, Products: 360, End: end, Days: 90}, digest: "2d42b473ea74f55b"},
		{shop: sample.Shop{Seed: 7, Products: 2000, End: end, Days: 30, LongIDs: true}, digest: "7b34b78326ee34ff"},
		{shop: sample.Shop{Seed: 3, Products: 1, End: end, Days: 1}, digest: "4ba438b83ec480c5"},
	}
	for _, c := range cases {
		files := sha256.New()
		c.shop.WriteProducts(files)
		c.shop.WriteCategories(files)
		c.shop.WriteShops(files)
		c.shop.WriteOrders(files, 0, 1000)
		c.shop.WriteOrders(files, 1000, 10)
		c.shop.WriteEvents(files, 5000)
		assert.Equal(t, c.digest, fmt.Sprintf("%.8x", files.Sum(nil)), "seed %d", c.shop.Seed)
	}
}

func drawShop(t *rapid.T) sample.Shop {
	return sample.Shop{
		Seed:     rapid.Uint64().Draw(t, "seed"),
		Products: rapid.IntRange(1, 200).Draw(t, "products"),
		End:      end,
		Days:     rapid.IntRange(1, 400).Draw(t, "days"),
		LongIDs:  rapid.Bool().Draw(t, "long ids"),
	}
}

// column gives the values of one column of the CSV that write makes.
func column(t *rapid.T, name string, write func(io.Writer)) []string {
	var file bytes.Buffer
	write(&file)
	rows, err := csv.NewReader(&file).ReadAll()
	require.NoError(t, err)
	var values []string
	for place, heading := range rows[0] {
		if heading != name {
			continue
		}
		for _, row := range rows[1:] {
			values = append(values, row[place])
		}
	}
	require.NotEmpty(t, values, name)
	return values
}

func TestTheFilesNameOnlyWhatTheOthersDefine(t *testing.T) {
	seeded.Check(t, func(t *rapid.T) {
		shop := drawShop(t)
		orders := func(out io.Writer) { shop.WriteOrders(out, 0, 20) }
		assert.Subset(t, column(t, "product_id", shop.WriteProducts), column(t, "product_id", orders))
		assert.Subset(t, column(t, "category_id", shop.WriteCategories), column(t, "category", shop.WriteProducts))
		assert.Subset(t, column(t, "shop_id", shop.WriteShops), column(t, "seller_id", shop.WriteProducts))
	})
}

func TestEventsAreAsManyAsAskedForAndNoneIsAfterTheEnd(t *testing.T) {
	seeded.Check(t, func(t *rapid.T) {
		wanted := rapid.IntRange(0, 60).Draw(t, "events")
		var file strings.Builder
		drawShop(t).WriteEvents(&file, wanted)

		ids := make(map[string]bool)
		for line := range strings.Lines(file.String()) {
			var event struct {
				ID        string `json:"id"`
				Timestamp int64  `json:"timestamp"`
			}
			require.NoError(t, json.Unmarshal([]byte(line), &event))
			assert.LessOrEqual(t, event.Timestamp, end.UnixMilli())
			ids[event.ID] = true
		}
		assert.Len(t, ids, wanted)
	})
}

func TestWriteFileFlushesAndReportsFailure(t *testing.T) {
	shop := sample.Shop{Seed: 1, Products: 5}
	path := filepath.Join(t.TempDir(), "shops.csv")
	require.NoError(t, sample.WriteFile(path, shop.WriteShops))
	written, err := os.ReadFile(path)
	require.NoError(t, err)
	assert.Contains(t, string(written), "S-00012,")

	assert.Error(t, sample.WriteFile(filepath.Join(path, "within-a-file.csv"), shop.WriteShops))
}
