// Package archive keeps every collected event in files by hour of receipt. The same
// files are the collector's durable queue, so an event is written to disk once.
package archive

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"recs/internal/cluster"
	"recs/internal/store"
)

const lineOpening = `{"recs":`

// Entry is a line of the archive: {"recs":FORMAT,"received":TIME,"agent":TEXT,"event":RECORD}.
type Entry struct {
	// Received is in epoch milliseconds.
	Received int64
	Agent    string
	// Event is the record as received, less its line breaks.
	Event string
}

// Opening is the start of the line of each event that came with one request.
func Opening(received int64, agent string) []byte {
	opening := strconv.AppendInt([]byte(lineOpening), store.Format, 10)
	opening = cluster.AppendDate(cluster.AppendKey(opening, "received"), received)
	return cluster.AppendKey(cluster.AppendField(opening, "agent", agent), "event")
}

var withoutBreaks = strings.NewReplacer("\n", "", "\r", "")

// AppendLine appends an event's line. In valid JSON a line break is never part of a value.
func AppendLine(dst, opening []byte, event string) []byte {
	if strings.IndexByte(event, '\n') >= 0 || strings.IndexByte(event, '\r') >= 0 {
		event = withoutBreaks.Replace(event)
	}
	return append(append(append(dst, opening...), event...), "}\n"...)
}

// Unwrap reads a line of the archive. Any other record comes back as the Event of an empty entry.
func Unwrap(line string) (entry Entry, archived bool, err error) {
	if !strings.HasPrefix(line, lineOpening) {
		return Entry{Event: line}, false, nil
	}
	for key, value := range gjson.Parse(line).ForEach {
		switch key.Str {
		case "recs":
			if value.Int() > store.Format {
				return entry, true, fmt.Errorf("the archive is in format %d, and this recs reads up to format %d; upgrade recs", value.Int(), store.Format)
			}
		case "received":
			entry.Received = cluster.Millis(value)
		case "agent":
			entry.Agent = value.Str
		case "event":
			entry.Event = value.Raw
		}
	}
	return entry, true, nil
}
