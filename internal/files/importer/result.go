package importer

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"recs/internal/files/orderfile"
	"recs/internal/storage"
)

// namedFiles is how many of an import's files its history names.
const namedFiles = 3

// Result is what an import did.
type Result struct {
	ID string `json:"id"`
	storage.ImportCounts
	// Orders is the sum of the files'.
	Orders *orderfile.Summary `json:"orders,omitzero"`
	// Repeats are the imported records that were stored already, by this import or an earlier one.
	Repeats int `json:"repeats"`
	// NotIndexed are the imported events that routing or a tombstone kept out of the cluster.
	NotIndexed int `json:"not_indexed,omitzero"`
	// Events is the sum of the files' summaries.
	Events *EventSummary `json:"events,omitzero"`
	// Removed are the records that --replace dropped.
	Removed int64         `json:"removed,omitzero"`
	Files   []*FileResult `json:"files"`
}

// FileResult is one file's share.
type FileResult struct {
	Name string `json:"name"`
	Kind string `json:"kind"`
	storage.ImportCounts
	Columns map[string]string `json:"columns,omitempty"`
	// Doubts say what could be read in two ways, and which was chosen.
	Doubts []string           `json:"doubts,omitempty"`
	Orders *orderfile.Summary `json:"orders,omitzero"`
	// UnknownStatuses counts the rows of each status that recs does not know. Those rows count as sales.
	UnknownStatuses map[string]int `json:"unknown_statuses,omitempty"`
	// Events is what was understood of a file of events.
	Events *EventSummary `json:"events,omitzero"`
	// FirstRejects are the first few, and RejectsFile holds them all.
	FirstRejects []Reject `json:"first_rejects,omitempty"`
	RejectsFile  string   `json:"rejects_file,omitempty"`
	// RejectsTrouble is why the rejected rows are not where they were wanted.
	RejectsTrouble string `json:"rejects_trouble,omitempty"`
	// Preview is a dry run's first records, as they would be stored.
	Preview []jsontext.Value `json:"preview,omitempty"`
}

// Reject is a row that was not imported.
type Reject struct {
	Line   int    `json:"line"`
	Reason string `json:"reason"`
}

// total adds up the files' counts.
func (r *Result) total() Result {
	r.ImportCounts = storage.ImportCounts{}
	r.Events = sumOfEvents(r.Files)
	r.Orders = sumOrders(r.Files)
	for _, file := range r.Files {
		file.Imported = file.Read - file.Rejected
		r.Read += file.Read
		r.Imported += file.Imported
		r.Rejected += file.Rejected
	}
	return *r
}

// sumOrders is nil if no file holds orders.
func sumOrders(files []*FileResult) *orderfile.Summary {
	var sum *orderfile.Summary
	for _, file := range files {
		if file.Orders == nil {
			continue
		}
		if sum == nil {
			sum = new(orderfile.Summary)
		}
		sum.Add(file.Orders)
	}
	return sum
}

// historyEntry is the import as the shop's history keeps it, not yet finished.
func (r *Result) historyEntry(began time.Time) storage.Import {
	entry := storage.Import{ID: r.ID, At: began, ImportCounts: r.total().ImportCounts}
	for _, file := range r.Files {
		if len(entry.Files) < namedFiles {
			entry.Files = append(entry.Files, file.Name)
		}
		if !slices.Contains(entry.Kinds, file.Kind) {
			entry.Kinds = append(entry.Kinds, file.Kind)
		}
		if entry.FirstReject == "" && len(file.FirstRejects) > 0 {
			entry.FirstReject = file.FirstRejects[0].forHistory(file.Name)
		}
	}
	return entry
}

var quotedText = regexp.MustCompile(`"(?:[^"\\]|\\.)*"`)

// forHistory leaves out what the reason quotes. That may be personal, and erasing a customer leaves the history be.
func (r Reject) forHistory(file string) string {
	reason := quotedText.ReplaceAllLiteralString(r.Reason, `"…"`)
	return fmt.Sprintf("%s line %d: %s", filepath.Base(file), r.Line, reason)
}
