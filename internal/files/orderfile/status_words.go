package orderfile

import (
	"regexp"
	"strings"

	"recs/internal/files/input"
)

// meaning is what a status says of a sale.
type meaning int

const (
	// unknown counts as sold.
	unknown meaning = iota
	sold
	// cancelled never happened.
	cancelled
	// returned happened and was undone.
	returned
)

func (m meaning) isVoid() bool {
	return m == cancelled || m == returned
}

// anyOf is a group that matches any of the space-separated patterns.
func anyOf(patterns string) string {
	return "(" + strings.Join(strings.Fields(patterns), "|") + ")"
}

// whole matches a text that is all one of the patterns.
func whole(patterns ...string) *regexp.Regexp {
	return regexp.MustCompile("^(" + strings.Join(patterns, "|") + ")$")
}

// These match statuses as input.Normalize gives them.
var (
	cancelledWords = whole(
		`(order|payment)?` + anyOf(`
			cancel(l?ed|lation)?(by.*)? void(ed)? failed declined rejected expired trash deleted draft checkoutdraft
			fraud unavailable storniert storno abgebrochen abgelehnt fehlgeschlagen`),
	)
	returnedWords = whole(
		`(fully|vollstaendig)?`+anyOf(`
			refund(ed)? return(ed)? chargeback erstattet rueckerstattet zurueckerstattet
			retoure retourniert zurueckgegeben zurueckgesendet gutschrift`),
		`shippedreturned.*`,
	)
	soldWords = whole(
		anyOf(`partial partly teil awaiting shipped`)+`.*`,
		`(un|not|nicht)?`+anyOf(`paid bezahlt shipped fulfilled delivered versendet versandt`),
		anyOf(`
			complete completed pending pendingpayment processing processed onhold holded authorized authorised open
			new created placed approved invoiced confirmed closed done ok success successful sold active shipping
			sent dispatched intransit
			abgeschlossen offen neu geliefert zugestellt inbearbeitung bestaetigt erledigt ausstehend wartend`),
	)
)

func meaningOf(status string) meaning {
	const wooCommercePrefix = "wc-"
	word := input.Normalize(strings.TrimPrefix(status, wooCommercePrefix))
	switch {
	case cancelledWords.MatchString(word):
		return cancelled
	case returnedWords.MatchString(word):
		return returned
	case soldWords.MatchString(word):
		return sold
	}
	return unknown
}

// isRefund tells apart the statuses that mean returned: a refund is an order's, where a return is one line's.
func isRefund(status string) bool {
	return strings.Contains(strings.ToLower(status), "refund")
}

var noWords = regexp.MustCompile(`(?i)^(false|f|no|n|nein|falsch|0([.,]0*)?|0000-00-00.*)$`)

// isYes reads a cell that holds a yes or no, or the date of a yes.
func isYes(cell string) bool {
	return cell != "" && !noWords.MatchString(cell)
}
