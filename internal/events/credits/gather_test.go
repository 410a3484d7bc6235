package credits

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"recs/internal/events/attribution"
	"recs/internal/events/event"
)

func TestClicksAreReadFromAWindowBeforeTheFirstSaleToTheLast(t *testing.T) {
	first := time.Date(2026, time.June, 10, 0, 0, 0, 0, time.UTC)
	last := first.Add(time.Hour)
	var buyers shoppers
	for _, at := range []time.Time{last, first} {
		buyers.add(&event.Event{Time: at.UnixMilli()})
	}
	window := buyers.windowBefore()
	assert.Equal(t, first.Add(-attribution.Window), window.Since.UTC())
	assert.Equal(t, last.Add(time.Millisecond), window.Until.UTC())
}

func TestSalesAreReadFromTheFirstClickToAWindowAfterTheLast(t *testing.T) {
	first := time.Date(2026, time.June, 10, 0, 0, 0, 0, time.UTC)
	last := first.Add(time.Hour)
	var clickers shoppers
	for _, at := range []time.Time{last, first} {
		clickers.add(&event.Event{Time: at.UnixMilli()})
	}
	window := clickers.windowAfter()
	assert.Equal(t, first, window.Since.UTC())
	assert.Equal(t, last.Add(attribution.Window+time.Millisecond), window.Until.UTC())
}
