package normalize

import (
	"slices"
	"strings"

	"recs/internal/events/event"
)

const (
	segmentMessageID  = "messageid"
	segmentVisitor    = "anonymousid"
	segmentProperties = "properties"
	segmentBatchKey   = "batch"
)

// segment is a call of Segment's, or of a tracker that follows its specification, such as RudderStack.
var segment = format{
	keys:        []string{segmentMessageID, segmentVisitor, segmentProperties},
	recognises:  isSegment,
	mapFields:   mapSegment,
	readDetails: readSegmentDetails,
	actions: map[string]string{
		"track": event.Other, "page": event.Other, "screen": event.Other,
		"identify": event.Other, "group": event.Other, "alias": event.Other,
		// These are from the first version of its specification.
		"viewedproduct": event.View, "addedproduct": event.Cart, "completedorder": event.Purchase,
	},
}

// segmentBatch is the body of a request to Segment's /v1/batch.
var segmentBatch = format{
	keys:       []string{segmentBatchKey},
	recognises: isSegmentBatch,
	unwrap:     unwrapSegmentBatch,
	contentKey: segmentBatchKey,
}

var segmentCalls = []string{"track", "page", "screen", "identify", "group", "alias"}

func isSegment(r *record) bool {
	if !slices.ContainsFunc([]string{segmentMessageID, segmentVisitor, segmentProperties}, r.hasOwn) {
		return false
	}
	call := r.get("type")
	if call.Exists() {
		return slices.Contains(segmentCalls, call.Str)
	}
	// A request to /v1/track need not say what it is.
	return r.get("event").Str != "" && r.own(segmentProperties).IsObject()
}

func mapSegment(r *record) {
	if name := r.get("event"); name.Str != "" {
		r.fields[fieldType] = name
	}
	// A record that was readable as a plain one keeps its id.
	if r.get("type").Exists() {
		r.trackerID = text(r.own(segmentMessageID))
	}
	for _, path := range []string{"originalTimestamp", "sentAt", "receivedAt"} {
		r.fill(fieldTime, r.get(path))
	}

	context := r.get("context")
	r.fill(fieldAgent, context.Get("userAgent"))
	r.fill(fieldVisitorVisit, context.Get("sessionId"))
	r.hasTraits = r.get("traits").Exists() || context.Get("traits").Exists()

	var properties record
	properties.read(r.own(segmentProperties), plainKeys)
	for _, f := range []field{
		fieldQuery, fieldQueryID, fieldProduct, fieldItems, fieldPosition, fieldHits, fieldSession, fieldFilters,
		fieldPlacement,
	} {
		r.fill(f, properties.fields[f])
	}
	if !r.has(fieldItems) && strings.Contains(r.get("event").Str+" ", "Product ") {
		r.fill(fieldProduct, properties.fields[fieldID])
	}
	// A product's "url" is its own page, and not the one that the shopper is on.
	r.fill(fieldURL, context.Get("page.url"))
	r.fill(fieldURL, properties.fields[fieldURL])
}

func isSegmentBatch(r *record) bool {
	return r.own(segmentBatchKey).IsArray() && !r.hasSubject() && !isPlainAction(r.text(fieldType))
}

func unwrapSegmentBatch(r *record) contents {
	within := batchOf(r.own(segmentBatchKey))
	within.share(fieldAgent, "user_agent", r.get("context.userAgent"))
	return within
}
