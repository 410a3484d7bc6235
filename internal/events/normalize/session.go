package normalize

import "github.com/tidwall/gjson"

const sessionEvents = "events"

// sessionOfEvents is a visit or a shopper that holds its events, which do not name it again.
var sessionOfEvents = format{
	keys:       []string{sessionEvents},
	recognises: isSessionOfEvents,
	unwrap:     unwrapSessionOfEvents,
	contentKey: sessionEvents,
}

// sessionFields say whose the events are.
var sessionFields = []field{fieldSession, fieldCustomer, fieldVisitor}

func isSessionOfEvents(r *record) bool {
	events := r.own(sessionEvents)
	if !events.IsArray() || r.hasSubject() || isPlainAction(r.text(fieldType)) {
		return false
	}
	var first record
	first.read(events.Get("0"), plainAndSpareKeys)
	// An order may have a customer and a history of "events" too.
	hasType := first.valueOf(fieldType).Exists() || first.get("params").Exists()
	if !hasType && !first.valueOf(fieldProduct).Exists() && !first.hasSubject() {
		return false
	}
	if measuredVisitor(r).Exists() {
		return true
	}
	for _, f := range sessionFields {
		if r.valueOf(f).Exists() && !first.valueOf(f).Exists() {
			return true
		}
	}
	return false
}

// measuredVisitor is the visitor of a request in the Measurement Protocol of Google Analytics.
func measuredVisitor(r *record) gjson.Result {
	if !r.own(sessionEvents).Get("0.params").Exists() {
		return gjson.Result{}
	}
	return r.get("client_id")
}

func unwrapSessionOfEvents(r *record) contents {
	within := batchOf(r.own(sessionEvents))
	within.share(fieldSession, "session_id", r.valueOf(fieldSession))
	within.share(fieldCustomer, "customer_id", r.valueOf(fieldCustomer))
	r.fill(fieldVisitor, measuredVisitor(r))
	within.share(fieldVisitor, "visitor_id", r.valueOf(fieldVisitor))
	within.share(fieldAgent, "user_agent", r.valueOf(fieldAgent))
	return within
}
