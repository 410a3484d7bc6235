package normalize

import (
	"strings"

	"github.com/tidwall/gjson"
)

// shipperKeys are where Filebeat, Logstash and Vector have a log's line, where
// Fluent Bit and Docker have it, and where Filebeat puts it once it is decoded.
var shipperKeys = []string{"message", "log", "json"}

// logShipper is a line of a log, in the wrapper of the program that shipped it.
var logShipper = format{
	keys:            shipperKeys,
	recognises:      isShipped,
	unwrap:          unwrapShipped,
	contentKey:      "message",
	contentName:     "the shipper's message",
	yieldsToMapping: true,
}

// isShipped does not hold for an event that has a message, nor where the shipper has merged the line's fields in.
func isShipped(r *record) bool {
	if shippedLine(r) == "" {
		return false
	}
	namesSomeone := r.has(fieldSession) || r.has(fieldCustomer)
	return !namesSomeone && !r.hasSubject() && !isUBI(r)
}

func shippedLine(r *record) string {
	for _, key := range shipperKeys {
		value := r.own(key)
		if value.Type == gjson.String && strings.HasPrefix(strings.TrimSpace(value.Str), "{") {
			return value.Str
		}
		// Filebeat's "log" is an object that describes the file.
		if value.IsObject() && key != "log" && !isPlainAction(r.text(fieldType)) {
			return value.Raw
		}
	}
	return ""
}

func unwrapShipped(r *record) contents {
	// Fluent Bit calls its time "date".
	r.fill(fieldTime, r.get("date"))
	return contents{record: shippedLine(r), time: r.fields[fieldTime]}
}
