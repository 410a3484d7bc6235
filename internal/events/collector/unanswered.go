package collector

import (
	"crypto/sha256"
	"strings"

	"recs/internal/events/archive"
)

// unanswered are the events that were archived just before a crash. Their senders may have had no answer, and then
// send them again. The index would hold each once in any case; this keeps them out of the archive a second time.
type unanswered map[[sha256.Size]byte]bool

func unansweredOf(lines string) unanswered {
	known := make(unanswered)
	for line := range strings.Lines(lines) {
		known[fingerprint(line)] = true
	}
	return known
}

func (u unanswered) has(line []byte) bool {
	return len(u) > 0 && u[fingerprint(string(line))]
}

// fingerprint is the same for two lines that differ only in how and when they were received.
func fingerprint(line string) [sha256.Size]byte {
	entry, _ := archive.ParseLine(line)
	return sha256.Sum256([]byte(string(entry.Trust) + " " + entry.Location.ID + " " + entry.Event))
}
