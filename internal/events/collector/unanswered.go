package collector

import (
	"crypto/sha256"
	"strings"
	"time"

	"recs/internal/events/archive"
)

// resendWindow is how long after a start a repeated event is taken for one that had no answer. Later
// it may be meant, such as to refill what `recs delete` removed, and leaving it out would lose it.
const resendWindow = 5 * time.Minute

// unanswered are the events that were archived just before a crash. Their senders may have had no answer, and then
// send them again. The index would hold each once in any case; this keeps them out of the archive a second time.
type unanswered struct {
	fingerprints map[[sha256.Size]byte]bool
	until        time.Time
}

func unansweredOf(lines string) unanswered {
	fingerprints := make(map[[sha256.Size]byte]bool)
	for line := range strings.Lines(lines) {
		fingerprints[fingerprint(line)] = true
	}
	return unanswered{fingerprints: fingerprints, until: time.Now().Add(resendWindow)}
}

func (u unanswered) has(line []byte, received time.Time) bool {
	return len(u.fingerprints) > 0 && received.Before(u.until) && u.fingerprints[fingerprint(string(line))]
}

// fingerprint is the same for two lines that differ only in how and when they were received.
func fingerprint(line string) [sha256.Size]byte {
	entry, _ := archive.ParseLine(line)
	return sha256.Sum256([]byte(string(entry.Trust) + " " + entry.Location.ID + " " + entry.Event))
}
