package acceptance_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"recs/internal/testkit"
)

func TestSharedOrderCases(t *testing.T) {
	t.Parallel()
	folder := testkit.Shared(t, "cases/orders")
	files, err := os.ReadDir(folder)
	require.NoError(t, err)
	for _, file := range files {
		t.Run(file.Name(), func(t *testing.T) { checkOrderCase(t, filepath.Join(folder, file.Name())) })
	}
}

// checkOrderCase expects the same list from every file, whatever its form, but for those that must be refused.
func checkOrderCase(t *testing.T, path string) {
	s := newShop(t)
	adviceByRefusedFile := map[string]string{
		"refuse-no-product.csv":      "--column product",
		"refuse-ambiguous-dates.csv": "--date-format",
	}
	name := filepath.Base(path)
	if advice, isRefused := adviceByRefusedFile[name]; isRefused {
		assert.Contains(t, s.fails(exitFailed, "import", path), advice)
		assert.Contains(t, s.fails(exitFailed, "status"), "not installed")
		return
	}

	wantCode := 0
	if name == "two-bad-rows.csv" {
		wantCode = exitRejected
	}
	result := s.run("import", path, "--sync")
	require.Equal(t, wantCode, result.code, result.stderr)
	assert.Equal(t, "00417:3 HONEY/250:1 LÖFFEL.2:1", s.lists()["MUG-1"])
}

func TestSharedListCases(t *testing.T) {
	bothEngines(t, func(t *testing.T, s *shop) {
		folder := testkit.Shared(t, "cases/lists")
		check := func(product, want string, files ...string) {
			for _, file := range files {
				// The source keeps each case's order numbers apart from the others'.
				s.ok("import", filepath.Join(folder, file), "--sync", "--source", product)
			}
			assert.Equal(t, want, s.lists()[product])
			assert.Equal(t, want, s.partners(product))
			if len(files) == 1 {
				assert.Equal(t, want, s.partners(product, "--file", filepath.Join(folder, files[0])))
			}
		}
		check("MUG", "TEA:2 ALBUM:1 BOX:1 PRAM:1", "charges.csv")
		assert.Len(t, s.lists(), 5, "charges have no list")
		check("LAMP", "BULB-OK:1", "night-1.csv", "night-2-credit-notes.csv")
		check("PHONE", "CASE-LARGE:2", "returned-together.csv")
	})
}

const overviewOfSharedEvents = `{
	"events": 10,
	"visits": 5,
	"customers": 3,
	"searches": 5,
	"zero_result_rate": 0.4,
	"click_through_rate": 0.4,
	"bounce_rate": 0.6,
	"conversion_rate": 0
}`

func TestSharedEventCases(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	// Both files hold the same events, so the second changes no report.
	for _, name := range []string{"clicks.jsonl", "flume-envelope.json"} {
		assert.EqualValues(t, 11, s.ok("import", testkit.Shared(t, "cases/events/"+name)).Get("imported").Int())
		assert.JSONEq(t, overviewOfSharedEvents, s.report("overview").Raw)
		assert.Equal(t, "red mug:2 teapott:2 teapot:1", s.rows("searches"))
		assert.Equal(t, "color=Blue:1", s.rows("filters"))
		assert.Equal(t, "1:4 2:1", s.rows("pagination"))
		assert.Equal(t, "P1:2 P2:1", s.rows("products"))
		viewed := s.ok("recently-viewed", "1", "--until", "2026-03-02T09:10:00Z")
		assert.Equal(t, "P1:false P2:true", spelt(viewed.Get("products"), "id", "favourite"))
	}
}
