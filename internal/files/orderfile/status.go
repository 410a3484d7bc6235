package orderfile

import (
	"regexp"
	"strings"

	"recs/internal/files/input"
)

// verdict is what a status means for counting.
type verdict int

const (
	unknown verdict = iota
	counts
	// cancelled never happened.
	cancelled
	// returned happened and was undone.
	returned
)

var (
	countsWords = regexp.MustCompile(`^(partial|partly|teil)|^(un|not|nicht)?(paid|bezahlt|shipped|fulfilled|delivered|versendet|versandt)$|` +
		`^(complete|completed|pending|pendingpayment|processing|processed|onhold|holded|authorized|authorised|open|new|created|placed|approved|invoiced|confirmed|closed|done|ok|success|successful|sold|active|shipping|sent|dispatched|intransit|` +
		`abgeschlossen|offen|neu|geliefert|zugestellt|inbearbeitung|bestaetigt|erledigt|ausstehend|wartend)$|^awaiting|^shipped`)
	cancelledWords = regexp.MustCompile(`^(order|payment)?(cancel(l?ed|lation)?(by.*)?|void(ed)?|failed|declined|rejected|expired|trash|deleted|draft|checkoutdraft|fraud|unavailable|storniert|storno|abgebrochen|abgelehnt|fehlgeschlagen)$`)
	returnedWords  = regexp.MustCompile(`^(fully|vollstaendig)?(refund(ed)?|return(ed)?|chargeback|erstattet|rueckerstattet|zurueckerstattet|retoure|retourniert|zurueckgegeben|zurueckgesendet|gutschrift)$|^shippedreturned`)
	noWords        = regexp.MustCompile(`(?i)^(false|f|no|n|nein|falsch|0([.,]0*)?|0000-00-00.*)$`)
)

// maxStatuses bounds the memory that a column of free text can take.
const maxStatuses = 100

// statuses reads status columns, and counts the words that it does not know.
type statuses struct {
	known   map[string]verdict
	unknown map[string]int
}

func (s *statuses) read(status string) verdict {
	if status == "" {
		return counts
	}
	meaning, ok := s.known[status]
	if !ok {
		meaning = judge(status)
		if ok = len(s.known) < maxStatuses; ok {
			s.known[strings.Clone(status)] = meaning
		}
	}
	if meaning == unknown && ok {
		s.unknown[strings.Clone(status)]++
	}
	return meaning
}

func judge(status string) verdict {
	switch word := input.Normalize(strings.TrimPrefix(status, "wc-")); {
	case cancelledWords.MatchString(word):
		return cancelled
	case returnedWords.MatchString(word):
		return returned
	case countsWords.MatchString(word):
		return counts
	}
	return unknown
}

// flagged reads a column that holds a yes or no, or the date of a yes.
func flagged(cell string) bool { return cell != "" && !noWords.MatchString(cell) }
