package server

import (
	"net/http"
	"net/url"
	"strings"

	"recs/internal/lists/recommend"
)

const visitorPrefix = "visitor="

var (
	heldOutReply = recommend.AppendResponse(nil, recommend.Response{Holdout: true}, recommend.Public)
	privateOnly  = []string{"private"}
)

// cutVisitor gives the first visitor that a raw query names, and the query without any, under which all
// visitors share a cached reply. It parses no other parameter, since a cached reply needs none.
func cutVisitor(rawQuery string) (visitor, rest string) {
	if !strings.Contains(rawQuery, visitorPrefix) {
		return "", rawQuery
	}
	var others strings.Builder
	others.Grow(len(rawQuery))
	for pair := range strings.SplitSeq(rawQuery, "&") {
		value, isVisitor := strings.CutPrefix(pair, visitorPrefix)
		switch {
		case isVisitor && visitor == "":
			// A value that is badly escaped names nobody, as in any other parameter.
			visitor, _ = url.QueryUnescape(value)
		case isVisitor:
		case others.Len() == 0:
			others.WriteString(pair)
		default:
			others.WriteByte('&')
			others.WriteString(pair)
		}
	}
	return visitor, others.String()
}

// sendList takes the list even of a visitor who is held out. So both groups wait as long and meet the
// same errors, and a page that records nothing after an error leaves out both alike.
func (h *listHandlers) sendList(w http.ResponseWriter, visitor string, list []byte) {
	if h.holdout.Holds(visitor) {
		list = heldOutReply
	}
	w.Header()["Content-Type"] = jsonType
	_, _ = w.Write(list) //nolint:gosec // It is JSON, and nosniff keeps a browser from taking it for a page.
}
