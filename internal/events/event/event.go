// Package event is the one model of a shopper's action, and the normaliser
// that makes it from each known format, for files and HTTP alike.
package event

import (
	"strconv"
	"strings"
	"time"

	"github.com/zeebo/xxh3"
	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"

	"recs/internal/cluster"
)

// The types of event.
const (
	Search    = "search"
	View      = "view"
	Favourite = "favourite"
	Cart      = "cart"
	Purchase  = "purchase"
	Other     = "other"
)

// Types are all the types.
var Types = []string{Search, View, Favourite, Cart, Purchase, Other}

// Dimensions are the indexed fields that searches and visits can be filtered by.
var Dimensions = []string{"type", "query", "product_id", "category", "shop", "customer_id", "session_id", "filters", "sort", "page", "position"}

// SampleRange is the number of values that the sampling hash takes.
const SampleRange = 1 << 24

// Absent stands for a number that the event does not report.
const Absent = -1

// Event is a normalised event. Its strings may share the record's memory.
type Event struct {
	ID string
	// Time is in epoch milliseconds: the event's own if that is plausible, else that of receipt, else 0.
	Time int64
	// Dated says that Time is the event's own.
	Dated bool

	Type, Query, QueryID      string
	ProductID, Category, Shop string
	CustomerID, SessionID     string
	Sort                      string
	// Filters are each "name=value".
	Filters []string
	// Page counts from 1.
	Page, Position, Hits int64
	// Extra are the fields that the shop asked to keep.
	Extra [][2]string

	Agent string
	// QueryRecord marks a UBI query, which makes no visit of its own.
	QueryRecord bool
}

// Views matches the events that count as a view.
func Views() cluster.Query { return cluster.Terms("type", []string{View, Favourite}) }

// FoldQuery is the form in which queries are compared.
func FoldQuery(query string) string {
	plain := !strings.HasPrefix(query, " ") && !strings.HasSuffix(query, " ") && !strings.Contains(query, "  ")
	for i := 0; i < len(query) && plain; i++ {
		plain = query[i] >= ' ' && query[i] < 0x80
	}
	if plain {
		return strings.ToLower(query)
	}
	return strings.Join(strings.Fields(norm.NFKC.String(cases.Fold().String(norm.NFKC.String(query)))), " ")
}

// The plausible times. Only those since monthlySince get an index a month,
// so that no run of wild clocks can make more than 261 indices.
var (
	earliest     = time.Date(2000, 1, 1, 0, 0, 0, 0, time.UTC)
	monthlySince = time.Date(2020, 1, 1, 0, 0, 0, 0, time.UTC)
	latest       = time.Date(2040, 1, 1, 0, 0, 0, 0, time.UTC)
)

func plausible(millis int64) bool {
	return millis >= earliest.UnixMilli() && millis < latest.UnixMilli()
}

// Partition ends the name of the event's index. It depends on the event alone, so that a retry cannot land in another.
func (e *Event) Partition() string {
	switch at := time.UnixMilli(e.Time).UTC(); {
	case !e.Dated:
		return "undated"
	case at.Before(monthlySince):
		return at.Format("2006")
	default:
		return at.Format("2006.01")
	}
}

// PartitionEnd is when the span of a partition ends, if it has one.
func PartitionEnd(partition string) (time.Time, bool) {
	if start, err := time.Parse("2006.01", partition); err == nil {
		return start.AddDate(0, 1, 0), true
	}
	start, err := time.Parse("2006", partition)
	return start.AddDate(1, 0, 0), err == nil
}

// Seeds keep equal texts of different kinds from sharing a key. They must look
// random: under seeds that differ by little, short texts that differ by little collide.
var (
	seedSession = xxh3.HashString("session")
	seedEvent   = xxh3.HashString("event")
	seedQueryID = xxh3.HashString("query id")
	seedSample  = xxh3.HashString("sample")
)

func (e *Event) visitKey() uint64 {
	switch {
	case e.SessionID != "":
		return xxh3.HashStringSeed(e.SessionID, seedSession)
	case e.CustomerID != "":
		return xxh3.HashStringSeed(e.CustomerID, xxh3.HashString(strconv.FormatInt(e.Time/(24*time.Hour).Milliseconds(), 10)))
	}
	return xxh3.HashStringSeed(e.ID, seedEvent)
}

// AppendSource appends the event's document. inSearches is false where the shop does not index searches.
func (e *Event) AppendSource(dst []byte, importID string, inSearches bool) []byte {
	number := func(name string, value int64) {
		if value != Absent {
			dst = strconv.AppendInt(cluster.AppendKey(dst, name), value, 10)
		}
	}
	dst = append(append(append(dst, `{"type":"`...), e.Type...), '"')
	if e.Time != 0 {
		dst = cluster.AppendDate(cluster.AppendKey(dst, "@timestamp"), e.Time)
	}
	for _, field := range [...][2]string{
		{"query", e.Query}, {"query_id", e.QueryID}, {"product_id", e.ProductID}, {"category", e.Category}, {"shop", e.Shop},
		{"customer_id", e.CustomerID}, {"session_id", e.SessionID}, {"sort", e.Sort}, {"import_id", importID},
	} {
		dst = cluster.AppendField(dst, field[0], field[1])
	}
	if opening := `,"filters":[`; len(e.Filters) > 0 {
		for _, filter := range e.Filters {
			dst, opening = cluster.AppendString(append(dst, opening...), filter), ","
		}
		dst = append(dst, ']')
	}
	for _, field := range e.Extra {
		dst = cluster.AppendField(dst, "extra."+field[0], field[1])
	}
	number("page", e.Page)
	number("position", e.Position)
	number("hits", e.Hits)
	number("sample", int64(xxh3.HashStringSeed(e.ID, seedSample)%SampleRange))
	visit := e.visitKey()
	if !e.QueryRecord {
		number("visit", int64(visit>>1))
	}
	if inSearches && e.QueryID != "" {
		number("search", int64(xxh3.HashStringSeed(e.QueryID, seedQueryID)>>1))
	} else if inSearches && e.Query != "" {
		number("search", int64(xxh3.HashStringSeed(e.Query, visit)>>1))
	}
	return append(dst, '}')
}
