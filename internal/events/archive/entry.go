// Package archive keeps every collected event in files by hour of receipt. The same
// files are the collector's durable queue, so an event is written to disk once.
package archive

import (
	"fmt"
	"strings"

	"github.com/tidwall/gjson"

	"recs/internal/base/rawjson"
	"recs/internal/events/event"
)

// LineVersion is that of the lines that this build writes. It is apart from the cluster's format, since
// archives are copied away and never migrated: every later build reads the lines of every version.
const LineVersion = 2

// The keys of a line, in their order.
const (
	versionKey   = "recs"
	receivedKey  = "received"
	agentKey     = "agent"
	trustKey     = "trust"
	idKey        = "id"
	partitionKey = "partition"
	eventKey     = "event"

	lineOpening = `{"` + versionKey + `":`
)

// Trust says who can have sent an event.
type Trust string

// The kinds of sender.
const (
	// Trusted is the admin, or a holder of the ingest key.
	Trusted Trust = "trusted"
	// Public is anyone.
	Public Trust = "public"
	// Unsigned is anyone, naming a customer without the signature that the shop asks for.
	Unsigned Trust = "unsigned"
)

// Entry is a line of the archive.
type Entry struct {
	Version int64
	// Received is in epoch milliseconds.
	Received int64
	Agent    string
	Trust    Trust
	// Location was settled at receipt, so that a replay under another configuration finds the same document.
	// Version 1 has none, nor has a trusted record that was no event at its receipt.
	Location event.Location
	// Event is the record as received, less its line breaks and any addresses in the place of a customer or a query.
	Event string
}

// AppendLine appends an entry in the present version, with its line end.
func AppendLine(dst []byte, entry *Entry) []byte {
	line := rawjson.NewObject(dst)
	line.Int(versionKey, LineVersion)
	line.OptionalDate(receivedKey, entry.Received)
	line.OptionalString(agentKey, entry.Agent)
	line.String(trustKey, string(entry.Trust))
	line.OptionalString(idKey, entry.Location.ID)
	line.OptionalString(partitionKey, entry.Location.Partition)
	line.Raw(eventKey, entry.Event)
	return append(line.Close(), '\n')
}

// IsLine reports whether a record is a line of an archive.
func IsLine(record string) bool {
	return strings.HasPrefix(record, lineOpening)
}

// ParseLine reads a line of any version up to the present one.
func ParseLine(line string) (Entry, error) {
	// Version 1 knew no sender but the storefront.
	entry := Entry{Trust: Public}
	for key, value := range gjson.Parse(line).ForEach {
		switch key.Str {
		case versionKey:
			entry.Version = value.Int()
		case receivedKey:
			entry.Received = rawjson.Millis(value)
		case agentKey:
			entry.Agent = value.Str
		case trustKey:
			entry.Trust = Trust(value.Str)
		case idKey:
			entry.Location.ID = value.Str
		case partitionKey:
			entry.Location.Partition = value.Str
		case eventKey:
			entry.Event = value.Raw
		}
	}
	return entry, entry.check()
}

// NewerError means that a line was written by a newer build.
type NewerError struct {
	Version int64
}

func (e *NewerError) Error() string {
	return fmt.Sprintf("the archive has lines of version %d, and this recs reads up to version %d; upgrade recs",
		e.Version, LineVersion)
}

// WasRejected reports whether the record was no event at its receipt.
func (e *Entry) WasRejected() bool {
	return e.Trust == Trusted && e.Location == event.Location{}
}

func (e *Entry) check() error {
	if e.Version > LineVersion {
		return &NewerError{Version: e.Version}
	}
	hasLocation := e.Location.ID != "" && event.IsPartition(e.Location.Partition)
	if e.Received == 0 || e.Version > 1 && !hasLocation && !e.WasRejected() {
		return fmt.Errorf("the archive's line lacks its %q, %q or %q", receivedKey, idKey, partitionKey)
	}
	return nil
}
