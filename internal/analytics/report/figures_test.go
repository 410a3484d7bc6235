package report

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestEachRateHasItsOwnWhole(t *testing.T) {
	figures := traffic{
		events:    1000,
		customers: 7,
		searches:  searchCounts{all: 200, clicked: 50, reportingHits: 40, zeroResults: 4},
		visits:    visitCounts{all: 100, bounced: 30, purchased: 0},
	}.figures()
	figures.Previous = traffic{events: 5}.figures()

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
