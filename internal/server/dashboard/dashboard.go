// Package dashboard holds the dashboard's files, the declaration of its panels, and the storefront's script.
package dashboard

import (
	"cmp"
	"embed"
	"fmt"
	"os"
	"slices"

	"github.com/go-json-experiment/json"

	"recs/internal/analytics/report"
)

// Files are served as they are, with no build step.
//
//go:embed *.html recs.js static
var Files embed.FS

//go:embed panels.json
var builtIn []byte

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

var kinds = []string{"figures", "trend", "ranking", "facet", "recommendations", "coverage", "stages", "runs", "imports"}

// Load gives the built-in pages, extended by a shop's file if path is not empty.
// A page with a known id adds its panels to that page.
func Load(path string) (pages []Page, err error) {
	if err := json.Unmarshal(builtIn, &pages); err != nil || path == "" {
		return pages, err
	}
	var more []Page
	text, err := os.ReadFile(path)
	if err == nil {
		err = json.Unmarshal(text, &more, json.RejectUnknownMembers(true))
	}
	for _, page := range more {
		err = cmp.Or(err, page.check())
		if i := slices.IndexFunc(pages, func(known Page) bool { return known.ID == page.ID }); i >= 0 {
			pages[i].Panels = append(pages[i].Panels, page.Panels...)
		} else {
			pages = append(pages, Page{page.ID, cmp.Or(page.Title, page.ID), page.Panels})
		}
	}
	if err != nil {
		return nil, fmt.Errorf("read --panels %s: %w", path, err)
	}
	return pages, nil
}

func (p Page) check() error {
	for _, panel := range p.Panels {
		if p.ID == "" || !slices.Contains(kinds, panel.Kind) {
			return fmt.Errorf("the panel %q needs a page with an id, and one of the kinds %v", panel.Title, kinds)
		}
		if _, err := report.Find(panel.Report); panel.Kind == "ranking" && err != nil {
			return fmt.Errorf("the panel %q: %w", panel.Title, err)
		}
	}
	return nil
}
