package report

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"recs/internal/storage"
)

func TestEachRateHasItsOwnWhole(t *testing.T) {
	counts := storage.Traffic{Events: 1000, Visits: 100, Bounced: 30, Searches: 200}
	counts.SearchOutcomes = storage.SearchOutcomes{Clicked: 50, ReportingHits: 40, ZeroResults: 4}
	figures := traffic{counts: counts, customers: 7}.figures()
	figures.Previous = traffic{counts: storage.Traffic{Events: 5}}.figures()

	assert.Equal(t, `figure,value,previous
events,1000,5
visits,100,0
customers,7,0
searches,200,0
zero_result_rate,0.1,
click_through_rate,0.25,
bounce_rate,0.3,
conversion_rate,0,
`, asCSV(Result{Figures: figures}))
}

func TestFiguresThatAreNotComparedHaveNoColumnForIt(t *testing.T) {
	grid := Result{Figures: traffic{}.figures()}.Grid()
	assert.Equal(t, []string{"figure", "value"}, grid[0])
}
