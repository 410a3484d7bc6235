package storage

import (
	"slices"
	"time"

	"recs/internal/cluster"
)

// keptImports is how many imports the history remembers.
const keptImports = 50

// Imports is the history of recent imports, newest first.
type Imports struct {
	Imports []Import `json:"imports"`
	// WholeCatalog says that the catalogue was last imported in place of all that was there.
	WholeCatalog bool `json:"whole_catalog,omitzero"`
	// ChangedAt is when an import or a deletion last began or ended.
	ChangedAt time.Time `json:"changed_at,omitzero"`
	// DeletedAt is when events were last deleted.
	DeletedAt time.Time `json:"deleted_at,omitzero"`
}

// Import is one import, as `status` lists it.
type Import struct {
	ID    string    `json:"id"`
	At    time.Time `json:"at"`
	Kinds []string  `json:"kinds"`
	// Files are the first few.
	Files []string `json:"files"`
	ImportCounts
	// FirstReject is where and why the first row was rejected. It quotes nothing of the row.
	FirstReject string `json:"first_reject,omitempty"`
	Finished    bool   `json:"finished"`
	Deleted     bool   `json:"deleted,omitzero"`
}

// ImportCounts always satisfy Read = Imported + Rejected. A repeat counts as imported.
type ImportCounts struct {
	Read     int `json:"read"`
	Imported int `json:"imported"`
	Rejected int `json:"rejected"`
}

// Note puts an import first, in place of what was noted of it before.
func (h *Imports) Note(latest Import) {
	h.ChangedAt = time.Now().UTC()
	others := slices.DeleteFunc(h.Imports, func(known Import) bool { return known.ID == latest.ID })
	h.Imports = append([]Import{latest}, others[:min(len(others), keptImports-1)]...)
}

// Find is the import with an id, or nil.
func (h *Imports) Find(id string) *Import {
	for i := range h.Imports {
		if h.Imports[i].ID == id {
			return &h.Imports[i]
		}
	}
	return nil
}

// OfImport matches the documents that an import wrote last.
func OfImport(id string) cluster.Query {
	return cluster.Terms(ImportField, []string{id})
}
