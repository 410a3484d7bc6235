package syncer

import (
	"time"

	"recs/internal/store"
)

// keptRuns is how many runs `status` can show.
const keptRuns = 20

// Progress is what one sync leaves for the next, and for `status`.
type Progress struct {
	Engine string `json:"engine"`
	// Why explains an engine that was not asked for by name.
	Why string `json:"why"`

	// Grouping digests what shapes orders besides their lines. It is empty while they are half regrouped.
	Grouping string `json:"grouping"`
	// Mark is the stamp below which every line is in orders.
	Mark int64 `json:"mark"`
	// Inputs digests all that the published lists were ranked from.
	Inputs    string              `json:"inputs"`
	Published store.Fingerprint   `json:"published"`
	Catalog   []store.Fingerprint `json:"catalog"`
	Views     store.Fingerprint   `json:"views"`
	// ViewsHidden digests the products that the "viewed together" lists leave out.
	ViewsHidden string `json:"views_hidden"`

	// The debts are recorded before lists are written, so that no crash loses them.
	PolicyOwed bool `json:"policy_owed"`
	PatchOwed  bool `json:"patch_owed"`
	// Unpatched says that the settings kept the last sync from patching.
	Unpatched bool `json:"unpatched"`

	Lists    int   `json:"lists"`
	Matched  int   `json:"matched"`
	Oversize int64 `json:"oversize"`

	GroupedAt time.Time `json:"grouped_at"`
	RankedAt  time.Time `json:"ranked_at"`
	PolicyAt  time.Time `json:"policy_at"`
	PatchedAt time.Time `json:"patched_at"`
	ViewsAt   time.Time `json:"views_at"`
	// ChangedAt is when readers last had anything new to read.
	ChangedAt time.Time `json:"changed_at"`

	// Runs are newest first.
	Runs []Result `json:"runs"`
}

// Stored is the shop's progress.
const Stored store.Doc[Progress] = "sync"

// Result is what one sync did.
type Result struct {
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
func (r Result) Idle() bool { return r.Changed+r.Patched == 0 && !r.PolicyExecuted && r.Error == "" }

// record keeps only the latest of a series of like runs, so that watching does not flush out the history.
func (p *Progress) record(run Result) {
	if len(p.Runs) > 0 && (run.Idle() && p.Runs[0].Idle() || run.Error != "" && run.Error == p.Runs[0].Error) {
		p.Runs = p.Runs[1:]
	}
	p.Runs = append([]Result{run}, p.Runs[:min(len(p.Runs), keptRuns-1)]...)
}
