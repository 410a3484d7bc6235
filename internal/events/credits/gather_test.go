package credits

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"recs/internal/events/attribution"
	"recs/internal/events/event"
)

func TestShoppersAreFollowedForOneWindowBeyondTheirEvents(t *testing.T) {
	first := time.Date(2026, time.June, 10, 0, 0, 0, 0, time.UTC)
	last := first.Add(time.Hour)
	var followed shoppers
	for _, at := range []time.Time{last, first} {
		followed.add(&event.Event{Time: at.UnixMilli()})
	}

	ofClicks := followed.windowBefore()
	assert.Equal(t, first.Add(-attribution.Window), ofClicks.Since.UTC())
	assert.Equal(t, last.Add(time.Millisecond), ofClicks.Until.UTC())

	ofSales := followed.windowAfter()
	assert.Equal(t, first, ofSales.Since.UTC())
	assert.Equal(t, last.Add(attribution.Window+time.Millisecond), ofSales.Until.UTC())
}
