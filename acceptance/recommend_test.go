package acceptance_test

import (
	"encoding/csv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const fillCatalogue = `sku,name,category,seller_id,available,colour
A,Mug,cups,s1,yes,red
B,"=HYPERLINK(""x"")",tea,s2,yes,green
SC,Cup,cups,s1,yes,red
S,Spoon,cutlery,s1,yes,
C,Glass,cups,s2,yes,Red
BEST,Milk,dairy,s3,yes,
GONE,Gone,cups,s1,no,red
NEW,Beaker,cups,s2,yes,
`

func TestShortListsAreFilledInOrderAndLabelled(t *testing.T) {
	t.Parallel()
	s := offlineShop(t)
	files := []string{"--file", s.file("o.csv", baskets(1, "A B GONE", "SC", "S", "C", "BEST", "BEST B", "BEST")), "--catalog", s.file("c.csv", fillCatalogue)}
	list := func(arguments ...string) string {
		return spelt(s.ok(append(append([]string{"recommend"}, arguments...), files...)...).Get("recommendations"), "id", "source", "count")
	}
	assert.Equal(t, "B:bought_together:1 SC:same_seller:0 S:same_seller:0 C:same_category:0 BEST:best_seller:0 NEW:new:0", list("A"))
	assert.Equal(t, "B:bought_together:1 SC:same_seller:0 S:same_seller:0 NEW:new:0", list("A", "--limit", "4"))
	assert.Equal(t, "B:bought_together:1", list("A", "BEST", "unknown", "--no-fallback"))
	assert.Equal(t, "SC:same_seller:0 C:same_category:0", list("A", "--filter", "colour=red"))
	assert.Equal(t, "S:same_seller:0", list("A", "--exclude", "B,SC", "--limit", "1"))
	assert.Equal(t, "C:same_seller:0", list("NEW", "--limit", "1"))
	assert.Contains(t, s.ok(append([]string{"recommend", "S", "--explain"}, files...)...).Get("why").Str, "never with")

	s.configure("pins:\n  - {for: A, products: [BEST, GONE]}\nhide: [B]\n")
	assert.Equal(t, "BEST:pinned:0 SC:same_seller:0", list("A", "--limit", "2"))

	s.configure("")
	rows, err := csv.NewReader(strings.NewReader(s.run(append([]string{"export", "--format", "csv", "--limit", "1"}, files...)...).stdout)).ReadAll()
	require.NoError(t, err)
	assert.Len(t, rows, 9)
	assert.Equal(t, []string{"A", "1", "B", `'=HYPERLINK("x")`, "1", "1", "bought_together"}, rows[1])
}

func TestFilesAndTheClusterGiveTheSameLists(t *testing.T) {
	bothEngines(t, func(t *testing.T, s *shop) {
		orders, catalogue := s.generateOrders(700), s.generate("products.csv", sampleShop.WriteProducts)
		s.ok("import", orders, catalogue)
		variants := [][]string{{"--window", "45d", "--hide", "SKU-00002"}}
		if s.env["RECS_ENGINE"] == "builtin" {
			variants = append(variants, []string{"--window", "0", "--hide", "", "--ranking", "weighted", "--trend-boost", "0.5"}, []string{"--ranking", "llr", "--once-per-customer", "--trend-boost", "0"})
		}
		for _, flags := range variants {
			s.ok(append([]string{"sync"}, flags...)...)
			want := s.run(append([]string{"export", "--file", orders, "--catalog", catalogue}, flags...)...).stdout
			assert.Equal(t, sampleShop.Products, strings.Count(want, "\n"))
			assert.Equal(t, want, s.run("export").stdout, flags)
			assert.Contains(t, want, s.ok("recommend", "SKU-00077").Get("recommendations").Raw)
		}
		assert.Equal(t, s.ok(append([]string{"evaluate", "--file", orders, "--catalog", catalogue}, variants[len(variants)-1]...)...).Raw, s.ok("evaluate").Raw)
	})
}

func TestUnavailableProductVanishesBeforeTheNextSync(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	s.load(baskets(1, "A B C"), "--sync")
	s.load("sku,name,available\nB,Tea,out of stock\nFRESH,Pot,yes\n")
	assert.Equal(t, "C:1", spelt(s.ok("recommend", "A").Get("recommendations")))
	assert.Equal(t, "A C", spelt(s.ok("recommend", "FRESH").Get("recommendations"), "id"))
	s.fails(1, "recommend", "fresh")
}
