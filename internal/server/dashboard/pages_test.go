package dashboard_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"recs/internal/base/advice"
	"recs/internal/server/dashboard"
)

func writePanels(t *testing.T, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "panels.json")
	require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
	return path
}

func load(t *testing.T, path string) []dashboard.Page {
	t.Helper()
	pages, err := dashboard.Load(path)
	require.NoError(t, err)
	return pages
}

func TestTheBuiltInPagesNeedNoFile(t *testing.T) {
	pages := load(t, "")
	require.NotEmpty(t, pages)
	assert.Equal(t, "overview", pages[0].ID)
	for _, page := range pages {
		assert.NotEmpty(t, page.Title, page.ID)
		assert.NotEmpty(t, page.Panels, page.ID)
	}
}

func TestAKnownPageGainsPanelsAndKeepsItsTitle(t *testing.T) {
	want := load(t, "")
	want[0].Panels = append(want[0].Panels, dashboard.Panel{
		Kind:   "ranking",
		Title:  "Ann's searches",
		Report: "searches",
		Where:  []string{"shop=ann"},
		Limit:  5,
		Wide:   true,
	})
	path := writePanels(t, `[{"id": "overview", "title": "Other", "panels": [{
		"kind": "ranking", "title": "Ann's searches", "report": "searches",
		"where": ["shop=ann"], "limit": 5, "wide": true
	}]}]`)
	assert.Equal(t, want, load(t, path))
}

func TestNewPagesComeLastAndAreTitledByTheirIDsByDefault(t *testing.T) {
	path := writePanels(t, `[
		{"id": "brands", "panels": [{"kind": "facet", "field": "extra.brand"}]},
		{"id": "ops", "title": "Operations", "panels": [{"kind": "runs"}]},
		{"id": "brands", "panels": [{"kind": "trend", "by": "shop"}]}
	]`)
	brandPanels := []dashboard.Panel{{Kind: "facet", Field: "extra.brand"}, {Kind: "trend", By: "shop"}}
	added := []dashboard.Page{
		{ID: "brands", Title: "brands", Panels: brandPanels},
		{ID: "ops", Title: "Operations", Panels: []dashboard.Panel{{Kind: "runs"}}},
	}
	assert.Equal(t, slices.Concat(load(t, ""), added), load(t, path))
}

func TestABadFileIsRefusedWithItsPathAndItsFault(t *testing.T) {
	for _, c := range []struct{ name, text, want string }{
		{name: "cut short", text: `[{"id": "a"`, want: "unexpected EOF"},
		{name: "no list", text: `{"id": "a"}`, want: "JSON object"},
		{name: "misspelt member", text: `[{"id": "a", "panels": [{"kind": "runs", "width": 2}]}]`, want: `"width"`},
		{name: "no page id", text: `[{"panels": [{"kind": "runs"}]}]`, want: "a page with an id"},
		{name: "unknown kind", text: `[{"id": "a", "panels": [{"kind": "pie"}]}]`, want: "one of the kinds [figures"},
		{name: "no report", text: `[{"id": "a", "panels": [{"kind": "ranking", "title": "Top"}]}]`, want: `"Top"`},
		{
			name: "unknown report",
			text: `[{"id": "a", "panels": [{"kind": "ranking", "report": "profits"}]}]`,
			want: `there is no report "profits"`,
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			path := writePanels(t, c.text)
			_, err := dashboard.Load(path)
			assert.ErrorContains(t, err, path)
			assert.ErrorContains(t, err, c.want)
		})
	}
}

func TestAMissingFileNamesTheOption(t *testing.T) {
	path := filepath.Join(t.TempDir(), "missing.json")
	_, err := dashboard.Load(path)
	require.ErrorIs(t, err, fs.ErrNotExist)
	assert.Contains(t, advice.Word(err, advice.AsFlag), "read --panels "+path)
}

func TestAPanelsMistakenOptionIsRefusedWithItsCause(t *testing.T) {
	for options, want := range map[string]string{
		`"kind": "trend", "series": ["vists"]`:                  `no series "vists"`,
		`"kind": "trend", "by": "colour"`:                       "split by product, category or shop",
		`"kind": "trend", "by": "shop", "series": ["views"]`:    "not both",
		`"kind": "trend", "limit": 5`:                           "the kind trend takes no limit",
		`"kind": "figures", "where": ["cart"]`:                  `FIELD=VALUE, not "cart"`,
		`"kind": "facet", "field": "category/shpo"`:             `no field "shpo"`,
		`"kind": "facet", "limit": -1`:                          "from 1 to 10000",
		`"kind": "ranking", "report": "shops", "limit": 100000`: "from 1 to 10000",
		`"kind": "ranking", "report": "overview"`:               "take the kind figures",
	} {
		_, err := dashboard.Load(writePanels(t, `[{"id": "a", "panels": [{"title": "Mine", `+options+`}]}]`))
		assert.ErrorContains(t, err, `the panel "Mine"`, options)
		assert.ErrorContains(t, err, want, options)
	}
}

func TestAFileMayBeginWithAByteOrderMark(t *testing.T) {
	pages := load(t, writePanels(t, "\uFEFF"+`[{"id": "mine", "panels": [{"kind": "facet", "field": "hits"}]}]`))
	assert.Equal(t, "mine", pages[len(pages)-1].ID)
}
