package storage

import (
	"context"
	"encoding/base64"
	"encoding/binary"
	"fmt"
	"time"

	"recs/internal/base/period"
	"recs/internal/base/rawjson"
	"recs/internal/cluster"
	"recs/internal/events/event"
)

// The fields of a summary's document, besides TimeField, the EventDimensions and the extra fields.
const (
	SummaryEvents    = "events"
	SummaryPurchased = "purchased"
	// SummaryConverted has those of a visit's queries that a purchase followed.
	SummaryConverted = "converted"
	// SummaryClicked has the products that were clicked in a search.
	SummaryClicked = "clicked"
	// SummaryText is a search's query.
	SummaryText         = "text"
	SummaryClicks       = "clicks"
	SummaryRepeatClicks = "repeat_clicks"
	SummaryLastPage     = "last_page"
	// SummaryZeroResults is missing from a search that reports no hits.
	SummaryZeroResults = "zero_results"
)

// The fields by which summaries are audited.
const (
	summaryKey   = "key"
	summaryEpoch = "epoch"
)

var (
	wholeLedger = ledger{count: SummaryEvents, checksum: checksumField}
	// epochLedger has the totals of the events that are stamped from the summary's epoch on.
	epochLedger = ledger{count: "epoch_events", checksum: "epoch_checksum"}
)

// SummaryKind is visits, searches or visitors.
type SummaryKind struct {
	// KeyField is the field of events that holds the key.
	KeyField string
	isSearch bool
}

// The kinds of summary.
var (
	VisitKind  = SummaryKind{KeyField: EventVisit}
	SearchKind = SummaryKind{KeyField: EventSearch, isSearch: true}
)

// KeyOf is the key of the summary of this kind that an event belongs to, or event.NoKey.
func (k SummaryKind) KeyOf(e *event.Event) event.Key {
	if k.isSearch {
		return e.Search
	}
	if k == VisitorKind {
		return visitorKeyOf(e)
	}
	return e.Visit
}

// Summary is what the events of one visit or search add up to. With no events it is deleted.
type Summary struct {
	Key event.Key
	// Time is that of the first event, or 0 if none has one.
	Time int64
	// Events and Checksum are the totals that the audit compares.
	Events, Checksum int64
	// InEpoch are the totals of the events that are stamped from Epoch on. Both are zero if there are none.
	Epoch   int64
	InEpoch cluster.Totals
	// Values are those of the events' dimensions and extra fields, and of SummaryClicked
	// or SummaryConverted. Those of one field stand together.
	Values []event.Field

	// Purchased is stored for a visit.
	Purchased bool

	// Visitor is set for a visitor who met a list's place.
	Visitor *Visitor

	// The rest is stored for a search.
	Text             string
	Clicks, LastPage int64
	RepeatClicks     []RepeatClicks
	ReportsHits      bool
	ZeroResults      bool
}

// RepeatClicks are a search's clicks at one position, after its first there.
type RepeatClicks struct {
	Position, Clicks int64
}

const repeatClicksLayout = "%d+%d"

// String is the stored form, which an aggregation can count.
func (r RepeatClicks) String() string {
	return fmt.Sprintf(repeatClicksLayout, r.Position, r.Clicks)
}

// ParseRepeatClicks reads the stored form.
func ParseRepeatClicks(stored string) (RepeatClicks, error) {
	var r RepeatClicks
	_, err := fmt.Sscanf(stored, repeatClicksLayout, &r.Position, &r.Clicks)
	return r, err
}

// id has nine bytes, since a cluster stores an id in binary if it is base64 without padding.
func (s *Summary) id() string {
	var id [9]byte
	binary.BigEndian.PutUint64(id[:], uint64(s.Key))
	return base64.RawURLEncoding.EncodeToString(id[:])
}

// AppendSummary appends a summary's document.
func AppendSummary(dst []byte, kind SummaryKind, s *Summary, generation string) []byte {
	source := rawjson.NewObject(dst)
	source.Int(SummaryEvents, s.Events)
	source.Int(checksumField, s.Checksum)
	source.Int(summaryKey, int64(s.Key))
	if s.Epoch != 0 {
		source.Int(summaryEpoch, s.Epoch)
		source.Int(epochLedger.count, s.InEpoch.Count)
		source.Int(epochLedger.checksum, int64(s.InEpoch.Checksum))
	}
	source.OptionalString(generationField, generation)
	source.OptionalDate(TimeField, s.Time)
	if kind.isSearch {
		s.addSearchFields(&source)
	} else {
		source.Flag(SummaryPurchased, s.Purchased)
	}
	if s.Visitor != nil {
		s.Visitor.addFields(&source)
	}

	var buffer [16]string
	values := buffer[:0]
	for i, field := range s.Values {
		values = append(values, field.Value)
		if i+1 == len(s.Values) || s.Values[i+1].Name != field.Name {
			source.Strings(field.Name, values)
			values = values[:0]
		}
	}
	return source.Close()
}

func (s *Summary) addSearchFields(source *rawjson.Object) {
	source.OptionalString(SummaryText, s.Text)
	source.Int(SummaryClicks, s.Clicks)
	source.Int(SummaryLastPage, s.LastPage)
	if s.ReportsHits {
		source.Bool(SummaryZeroResults, s.ZeroResults)
	}
	var repeats []string
	for _, repeat := range s.RepeatClicks {
		repeats = append(repeats, repeat.String())
	}
	if repeats != nil {
		source.Strings(SummaryRepeatClicks, repeats)
	}
}

// Summaries is the repository of one kind of summary.
type Summaries struct {
	index
	kind SummaryKind
}

// Kind says which it is.
func (r Summaries) Kind() SummaryKind {
	return r.kind
}

// Write stores summaries, labelled with a generation.
func (r Summaries) Write(ctx context.Context, summaries func(yield func(*Summary) bool), generation string) error {
	return r.client.Write(ctx, cluster.BulkOptions{Index: r.name}, func(bulk *cluster.Bulk) error {
		var source []byte
		for summary := range summaries {
			item := cluster.Item{Op: cluster.OpDelete, ID: summary.id()}
			if summary.Events > 0 {
				source = AppendSummary(source[:0], r.kind, summary, generation)
				item = cluster.Item{ID: item.ID, Source: source}
			}
			if err := bulk.Add(item); err != nil {
				return err
			}
		}
		return nil
	})
}

// Accounted reads the totals of the events that the summaries account for, from an epoch on. 0 is for all.
func (r Summaries) Accounted(ctx context.Context, epoch int64) (cluster.Totals, error) {
	if err := r.Refresh(ctx); err != nil {
		return cluster.Totals{}, err
	}
	if epoch == 0 {
		return r.accounted(ctx, cluster.Query{}, wholeLedger)
	}
	return r.accounted(ctx, cluster.Term(summaryEpoch, epoch), epochLedger)
}

// Epoch parts the events that are settled from those that are audited. In the zero one, none is settled.
type Epoch struct {
	// Start is a stamp, and Settled the number of events that are stamped below it.
	Start   int64 `json:"start"`
	Settled int64 `json:"settled"`
}

// SummaryProgress says how far the summaries have come.
type SummaryProgress struct {
	// Watermark is the stamp below which every event is summarised.
	Watermark int64     `json:"mark"`
	At        time.Time `json:"at"`
	Epoch     Epoch     `json:"epoch,omitzero"`
	// Events counts all that were searchable when the last update began.
	Events int64 `json:"events,omitzero"`
	// Summaries counts those of every kind, so that a loss of them shows.
	Summaries int64 `json:"summaries,omitzero"`
	// OpenDay is the first day whose customers are not stored yet.
	OpenDay Day `json:"open_day,omitzero"`
	// RolledUpAt is when the days that lack rollups were last given them.
	RolledUpAt time.Time `json:"rolled_up_at,omitzero"`
	// Deleting is set before events are deleted, and cleared once no summary counts them.
	Deleting bool `json:"deleting,omitzero"`
	// Withdrawing is the span of the events that a large deletion is taking out of the summaries.
	Withdrawing period.Period `json:"withdrawing,omitzero"`
}

// Lag is by how many events the summaries are behind, if some are stored and the newer ones are stamped from the
// watermark on. Only their number tells of those that were still on their way when the watermark passed
// their stamps, and of those that another program has removed.
func (p SummaryProgress) Lag(stored, newer int64) int64 {
	return max(newer, stored-p.Events, p.Events-stored)
}
