package normalize

import (
	"fmt"

	"github.com/tidwall/gjson"

	"recs/internal/events/event"
	"recs/internal/files/input"
	"recs/internal/privacy/pseudonym"
)

// Parsed is what a record says. Its customer is as given, and it has no location, time or keys yet.
type Parsed struct {
	event.Event
	Identity event.Identity
	Agent    string
	// VisitorName is what the event's Visitor is to be the key of.
	VisitorName string
	// QueryRecord marks a record of the search engine, such as a UBI query, which makes no visit of its own.
	QueryRecord bool
	// HasAddress says that the customer, the session, the query or a filter was given as an e-mail address.
	HasAddress bool
	// Action is what the record calls its type, if recs does not know that name.
	Action string
	// Mapped are the fields that the shop's own paths gave.
	Mapped FieldSet
}

func (p *Parsed) reset() {
	p.Reset()
	*p = Parsed{Event: p.Event}
}

var errLongID = fmt.Errorf("an id is longer than the limit of %d bytes", input.MaxIDBytes)

func (p *Parsed) checkIDs() error {
	longest := max(len(p.GivenID), len(p.QueryID), len(p.ProductID), len(p.CustomerID), len(p.SessionID),
		len(p.VisitorID))
	if longest > input.MaxIDBytes {
		return errLongID
	}
	return nil
}

// IsUseful reports whether any report could make something of the event.
func (p *Parsed) IsUseful() bool {
	dated := p.Identity.Time != 0
	someones := p.SessionID != "" || p.CustomerID != ""
	if p.Type == event.Other {
		return p.Action == "" && dated && someones
	}
	return dated || someones || p.ProductID != "" || p.Query != "" || p.QueryID != "" || p.saysNoMore()
}

// saysNoMore holds for a record that has only its type and perhaps its id, so that nothing in it was missed.
func (p *Parsed) saysNoMore() bool {
	understood := int64(1)
	if p.GivenID != "" {
		understood++
	}
	return gjson.Get(p.Identity.Record, "@keys.#").Int() <= understood
}

// query is the form in which what a shopper typed is stored.
func (p *Parsed) query(typed string) string {
	return cut(p.mask(event.FoldQuery(typed)))
}

func (p *Parsed) mask(typed string) string {
	masked := pseudonym.Mask(typed)
	if masked != typed {
		p.HasAddress = true
	}
	return masked
}

// Date gives the event its time and its partition. receivedAt is 0 for a record from a file. A public record's
// time is believed only near its receipt. Date reports whether the record's own time gave way to its receipt.
func (p *Parsed) Date(receivedAt int64, public bool) (redated bool) {
	claimed := p.Identity.Time
	if event.Plausible(claimed) && (!public || event.NearReceipt(claimed, receivedAt)) {
		p.Time = claimed
		p.Partition = event.PartitionOf(claimed)
		return false
	}
	// The partition must not follow the receipt, or a retry could land in another.
	p.Time = receivedAt
	p.Partition = event.Undated
	return claimed != 0
}
