package acceptance_test

import (
	"encoding/csv"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// fillCatalogue has, for the product A, one candidate from each source of fillers.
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
	orders := s.file("o.csv", baskets(1, "A B GONE", "SC", "S", "C", "BEST", "BEST B", "BEST"))
	catalogue := s.file("c.csv", fillCatalogue)
	fromFiles := func(arguments ...string) []string {
		return with(arguments, "--file", orders, "--catalog", catalogue)
	}
	list := func(arguments ...string) string {
		return spelt(s.recommended(fromFiles(arguments...)...), "id", "source", "count")
	}

	const sameSeller = "B:bought_together:1 SC:same_seller:0 S:same_seller:0"
	assert.Equal(t, sameSeller+" C:same_category:0 BEST:best_seller:0 NEW:new:0", list("A"))
	assert.Equal(t, sameSeller+" NEW:new:0", list("A", "--limit", "4"))
	assert.Equal(t, "B:bought_together:1", list("A", "BEST", "unknown", "--no-fallback"))
	assert.Equal(t, "SC:same_seller:0 C:same_category:0", list("A", "--filter", "colour=red"))
	assert.Equal(t, "S:same_seller:0", list("A", "--exclude", "B,SC", "--limit", "1"))
	assert.Equal(t, "C:same_seller:0", list("NEW", "--limit", "1"))
	assert.Contains(t, s.ok(fromFiles("recommend", "S", "--explain")...).Get("why").Str, "never with")

	s.configure("pins:\n  - {for: A, products: [BEST, GONE]}\nhide: [B]\n")
	assert.Equal(t, "BEST:pinned:0 SC:same_seller:0", list("A", "--limit", "2"))

	s.configure("")
	export := s.run(fromFiles("export", "--format", "csv", "--limit", "1")...).stdout
	rows, err := csv.NewReader(strings.NewReader(export)).ReadAll()
	require.NoError(t, err)
	assert.Len(t, rows, 9)
	assert.Equal(t, []string{"A", "1", "B", `'=HYPERLINK("x")`, "1", "1", "bought_together"}, rows[1])
}

func TestViewedTogetherFillsAheadOfBestSellers(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	s.load(baskets(1, "A B", "BEST", "BEST"))
	// V is viewed with A in three visits, and W in only two.
	views := []string{view("w1", "c", "W"), view("w2", "d", "W")}
	for _, visitor := range []string{"c", "d", "e"} {
		views = append(views, view("a"+visitor, visitor, "A"), view("v"+visitor, visitor, "V"))
	}
	s.load(linesOf(views...), "--sync")

	const want = "B:bought_together:1 V:viewed_together:0 BEST:best_seller:0"
	assert.Equal(t, want, spelt(s.recommended("A"), "id", "source", "count"))
	assert.Equal(t, "B:1", s.lists()["A"])
}

func TestFilesAndTheClusterGiveTheSameLists(t *testing.T) {
	bothEngines(t, func(t *testing.T, s *shop) {
		orders := s.generateOrders(700)
		catalogue := s.generateProducts()
		s.ok("import", orders, catalogue)
		files := []string{"--file", orders, "--catalog", catalogue}

		// A sync keeps its settings, so each of these undoes what it must of the one before.
		settings := [][]string{{"--window", "45d", "--hide", "SKU-00002"}}
		if s.env["RECS_ENGINE"] == "builtin" {
			settings = append(settings,
				[]string{"--window", "0", "--hide", "", "--ranking", "weighted", "--trend-boost", "0.5"},
				[]string{"--ranking", "llr", "--once-per-customer", "--trend-boost", "0"},
			)
		}
		for _, flags := range settings {
			s.ok(with([]string{"sync"}, flags...)...)
			want := s.run(slices.Concat([]string{"export"}, files, flags)...).stdout
			assert.Equal(t, sampleShop.Products, strings.Count(want, "\n"))
			assert.Equal(t, want, s.run("export").stdout, flags)
			assert.Contains(t, want, s.recommended("SKU-00077").Raw)
		}

		lastFlags := settings[len(settings)-1]
		evaluatedFromFiles := s.ok(slices.Concat([]string{"evaluate"}, files, lastFlags)...)
		assert.Equal(t, evaluatedFromFiles.Raw, s.ok("evaluate").Raw)
	})
}

func TestUnavailableProductVanishesBeforeTheNextSync(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	s.load(baskets(1, "A B C"), "--sync")
	s.load("sku,name,available\nB,Tea,out of stock\nFRESH,Pot,yes\n")
	assert.Equal(t, "C:1", spelt(s.recommended("A")))
	assert.Equal(t, "A C", spelt(s.recommended("FRESH"), "id"))
	s.fails(exitFailed, "recommend", "fresh")
}
