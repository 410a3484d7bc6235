package importer

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
)

func TestTheHistorySaysWhyARowWasRejectedButQuotesNothingOfIt(t *testing.T) {
	reject := Reject{Line: 7, Reason: `the date "ann \"a\"@example.com" cannot be read`}
	result := Result{Files: []*FileResult{{Name: "clean.csv"}, {Name: "in/orders.csv", FirstRejects: []Reject{reject}}}}
	assert.Equal(t, `orders.csv line 7: the date "…" cannot be read`, result.historyEntry(time.Now()).FirstReject)
}
