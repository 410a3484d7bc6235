package dashboard

import (
	"bytes"
	"cmp"
	_ "embed" // The built-in pages are a file in the form that a shop's own has.
	"fmt"
	"os"
	"slices"

	"github.com/go-json-experiment/json"

	"recs/internal/base/advice"
)

//go:embed panels.json
var builtInPages []byte

// Page is a page of the dashboard.
type Page struct {
	ID     string  `json:"id"`
	Title  string  `json:"title"`
	Panels []Panel `json:"panels"`
}

// Panel is a card on a page.
type Panel struct {
	Kind  string `json:"kind"`
	Title string `json:"title"`
	// Report is the report of a ranking, and Field the first field of a facet.
	Report string `json:"report,omitempty"`
	Field  string `json:"field,omitempty"`
	// Series are the columns that a trend draws; By draws the leading values of a field instead.
	Series []string `json:"series,omitempty"`
	By     string   `json:"by,omitempty"`
	// Where narrows this panel alone.
	Where []string `json:"where,omitempty"`
	Limit int      `json:"limit,omitzero"`
	Wide  bool     `json:"wide,omitzero"`
}

// kinds are those that the scripts in static can draw.
var kinds = []string{
	"figures", "trend", "ranking", "facet", "recommendations", "coverage", "stages", "runs", "imports",
	"earnings", "holdout", "method", "rules",
	"sales-figures", "sales-trend", "sales-ranking", "returns", "fix-first", "query",
}

// Load gives the built-in pages, extended by a shop's file if path is not empty.
// A page with a known id adds its panels to that page.
func Load(path string) ([]Page, error) {
	pages, err := decodePages(builtInPages)
	if err != nil {
		return nil, fmt.Errorf("read the built-in panels: %w", err)
	}
	if path == "" {
		return pages, nil
	}
	additions, err := readPages(path)
	if err != nil {
		return nil, advice.Errorf("read %s %s: %w", advice.Named("panels"), path, err)
	}
	for _, addition := range additions {
		pages = extend(pages, addition)
	}
	return pages, nil
}

func readPages(path string) ([]Page, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	return decodePages(text)
}

func decodePages(text []byte) ([]Page, error) {
	// Editors on Windows begin a file with a byte-order mark.
	text = bytes.TrimPrefix(text, []byte("\uFEFF"))
	var pages []Page
	if err := json.Unmarshal(text, &pages, json.RejectUnknownMembers(true)); err != nil {
		return nil, err
	}
	for _, page := range pages {
		for _, panel := range page.Panels {
			if err := checkPanel(page, panel); err != nil {
				return nil, err
			}
		}
	}
	return pages, nil
}

func checkPanel(page Page, panel Panel) error {
	if page.ID == "" || !slices.Contains(kinds, panel.Kind) {
		return fmt.Errorf("the panel %q needs a page with an id, and one of the kinds %v", panel.Title, kinds)
	}
	if err := panel.checkOptions(); err != nil {
		return fmt.Errorf("the panel %q: %w", panel.Title, err)
	}
	return nil
}

func extend(pages []Page, addition Page) []Page {
	for i, page := range pages {
		if page.ID == addition.ID {
			pages[i].Panels = append(pages[i].Panels, addition.Panels...)
			return pages
		}
	}
	addition.Title = cmp.Or(addition.Title, addition.ID)
	return append(pages, addition)
}
