package storage

import (
	"time"

	"recs/internal/cluster"
	"recs/internal/lists/assortment"
)

// keptRuns is how many runs `status` can show.
const keptRuns = 20

// Checkpoint is what one sync leaves for the next, and for readers. All that it says is true whenever it is saved.
type Checkpoint struct {
	Engine string `json:"engine"`
	// Why explains an engine that was not asked for by name.
	Why string `json:"why"`

	// Sources are those that the lists were last made from.
	Sources  Sources  `json:"sources"`
	Credits  Credits  `json:"credits"`
	Grouping Grouping `json:"grouped"`
	// Published has each kind of list, by its name.
	Published map[ListKind]Publication `json:"publications"`

	// These are set before lists are written, so that no crash skips the work.
	PolicyPending bool `json:"policy_owed"`
	PatchPending  bool `json:"patch_owed"`
	// CommitPending says that the stored lists or assortment may be newer than
	// the rest of the checkpoint says, and that readers were not told of them.
	CommitPending bool `json:"commit_owed,omitzero"`
	// Unpatched says that the settings kept the last sync from patching.
	Unpatched bool `json:"unpatched"`

	Findings assortment.Findings `json:"findings"`
	// Oversize is the number of baskets left out for their size.
	Oversize int64 `json:"oversize"`
	// Matched is the number of lists that found a product.
	Matched int `json:"matched"`

	PolicyAt  time.Time `json:"policy_at"`
	PatchedAt time.Time `json:"patched_at"`
	// SyncedAt is when the sources were read, and ChangedAt when readers last had anything new to read.
	SyncedAt  time.Time `json:"synced_at"`
	ChangedAt time.Time `json:"changed_at"`

	// Runs are newest first.
	Runs []SyncRun `json:"runs"`
}

// Sources are all that lists are made from, in a form that tells whether any has changed.
type Sources struct {
	Lines   cluster.Totals `json:"lines"`
	Catalog CatalogVersion `json:"catalog"`
	// Settings and Rules are digests, the second of the rules that applied.
	Settings string `json:"settings"`
	Rules    string `json:"rules"`
	// InWindow is the number of orders that counted, where the settings have a window.
	InWindow int64 `json:"in_window"`
}

// Credits say that every credit note among the lines stamped below
// Watermark, which had these totals, is set against its sale.
type Credits struct {
	Watermark int64          `json:"watermark"`
	Lines     cluster.Totals `json:"lines"`
}

// Grouping says how far lines are grouped into orders.
type Grouping struct {
	// Method digests what shapes orders besides their lines. It is empty while they are half regrouped.
	Method string `json:"method"`
	// Watermark is the stamp below which every line is in its order.
	Watermark int64 `json:"watermark"`
	// Generation is drawn anew whenever orders are written.
	Generation string    `json:"generation"`
	At         time.Time `json:"at"`
}

// Publication is the state of one kind of list.
type Publication struct {
	// Inputs digests all that the lists were made from.
	Inputs string `json:"inputs"`
	// Basis digests the generation of the orders, the settings and the rules.
	Basis string      `json:"basis,omitempty"`
	Index Fingerprint `json:"index"`
	// Generation is drawn anew whenever lists are written.
	Generation string `json:"generation"`
	// Paired is the number of lists that hold a real partner.
	Paired int       `json:"paired"`
	At     time.Time `json:"at"`
	// Events and EventsRead are set for lists that are made from events: how those stood, and how many were ranked.
	Events     EventsMark `json:"events,omitzero"`
	EventsRead int64      `json:"events_read,omitzero"`
}

// SyncRun is what one sync did.
type SyncRun struct {
	StartedAt time.Time `json:"started_at"`
	Seconds   float64   `json:"seconds"`
	Engine    string    `json:"engine"`
	// Changed is the number of lists rewritten or removed.
	Changed int `json:"changed"`
	Removed int `json:"removed"`
	Lists   int `json:"lists"`
	// Matched is the number of lists that found a product.
	Matched        int  `json:"matched"`
	Patched        int  `json:"patched"`
	PolicyExecuted bool `json:"policy_executed"`
	// Oversize is the number of baskets left out for their size.
	Oversize int64  `json:"oversize_baskets"`
	Error    string `json:"error,omitempty"`
}

// Idle reports whether the run found nothing to do.
func (r SyncRun) Idle() bool {
	return r.Changed+r.Patched == 0 && !r.PolicyExecuted && r.Error == ""
}

func (r SyncRun) repeats(earlier SyncRun) bool {
	return r.Idle() && earlier.Idle() || r.Error != "" && r.Error == earlier.Error
}

// NoteRun keeps only the latest of a series of like runs, so that watching does not flush out the history.
func (c *Checkpoint) NoteRun(run SyncRun) {
	earlier := c.Runs
	if len(earlier) > 0 && run.repeats(earlier[0]) {
		earlier = earlier[1:]
	}
	c.Runs = append([]SyncRun{run}, earlier[:min(len(earlier), keptRuns-1)]...)
}

// SelfTest is the outcome of the self-test of the transform engine on one server version.
type SelfTest struct {
	Server  string    `json:"server"`
	Failure string    `json:"failure,omitempty"`
	At      time.Time `json:"at"`
}
