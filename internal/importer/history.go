package importer

import (
	"context"
	"fmt"
	"slices"
	"time"

	"recs/internal/cluster"
	"recs/internal/events/summary"
	"recs/internal/ingest"
	"recs/internal/period"
	"recs/internal/store"
)

const (
	keptImports = 50
	keptFiles   = 3
)

// Entry is one import, as `status` lists it.
type Entry struct {
	ID    string    `json:"id"`
	At    time.Time `json:"at"`
	Kinds []string  `json:"kinds"`
	// Files are the first few.
	Files []string `json:"files"`
	Counts
	Finished bool `json:"finished"`
	Deleted  bool `json:"deleted,omitzero"`
}

// History is the recent imports, newest first.
type History struct {
	Imports []Entry `json:"imports"`
}

// Stored is the shop's history.
const Stored store.Doc[History] = "imports"

func (im *Import) entry() Entry {
	entry := Entry{ID: im.result.ID, At: time.Now().UTC()}
	for _, file := range im.result.Files {
		if len(entry.Files) < keptFiles {
			entry.Files = append(entry.Files, file.Name)
		}
		if !slices.Contains(entry.Kinds, file.Kind) {
			entry.Kinds = append(entry.Kinds, file.Kind)
		}
	}
	return entry
}

func (e Entry) save(ctx context.Context, s store.Store) error {
	return Stored.Update(ctx, s, func(h *History) {
		others := slices.DeleteFunc(h.Imports, func(known Entry) bool { return known.ID == e.ID })
		h.Imports = append([]Entry{e}, others[:min(len(others), keptImports-1)]...)
	})
}

func ofImport(id string) cluster.Query { return cluster.Terms("import_id", []string{id}) }

// Selection is records to delete: those last written by an import, those of a span of dates, or those that are both.
type Selection struct {
	Import string
	Period period.Period
	// Kind is empty for every kind.
	Kind string
}

// Tally counts records by kind.
type Tally struct {
	Total      int64 `json:"deleted"`
	OrderLines int64 `json:"order_lines"`
	Products   int64 `json:"products"`
	Events     int64 `json:"events"`
	Names      int64 `json:"names"`
}

func (sel Selection) apply(ctx context.Context, s store.Store, act func(context.Context, string, cluster.Query) (int64, error)) (tally Tally, err error) {
	query := sel.Period.Query()
	if sel.Import != "" {
		query = cluster.All(query, ofImport(sel.Import))
	}
	for _, target := range []struct {
		kind, index string
		count       *int64
	}{{Orders, s.OrderItems(), &tally.OrderLines}, {Products, s.Products(), &tally.Products}, {Events, s.Events(), &tally.Events}, {"", s.Names(), &tally.Names}} {
		if query.IsZero() || sel.Kind != "" && sel.Kind != target.kind {
			continue
		}
		if err := s.Refresh(ctx, target.index); err != nil {
			return tally, err
		}
		if *target.count, err = act(ctx, target.index, query); err != nil {
			return tally, err
		}
		tally.Total += *target.count
	}
	return tally, nil
}

// Count is how many records Delete would remove.
func (sel Selection) Count(ctx context.Context, s store.Store) (Tally, error) {
	tally, err := sel.apply(ctx, s, s.Count)
	if err != nil || tally.Total > 0 || sel.Import == "" {
		return tally, err
	}
	history, err := Stored.Load(ctx, s)
	if err == nil && !slices.ContainsFunc(history.Imports, func(e Entry) bool { return e.ID == sel.Import }) {
		err = fmt.Errorf("there is no import %q; `recs status` lists the recent ones", sel.Import)
	}
	return tally, err
}

// Delete removes the records. Reports follow at once, and lists at the next sync.
func (sel Selection) Delete(ctx context.Context, s store.Store) (Tally, error) {
	tally, err := sel.apply(ctx, s, s.DeleteByQuery)
	if err == nil && tally.Events > 0 {
		err = summary.Update(ctx, s, ingest.SummaryWait)
	}
	if err != nil {
		return tally, err
	}
	// The history is written even if it stays the same, which tells servers to drop their cached reports.
	return tally, Stored.Update(ctx, s, func(h *History) {
		for i := range h.Imports {
			h.Imports[i].Deleted = h.Imports[i].Deleted || sel == Selection{Import: h.Imports[i].ID}
		}
	})
}
