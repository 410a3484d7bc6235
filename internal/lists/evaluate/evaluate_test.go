package evaluate

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestEachProductOfAnOrderInTurnIsTheAnchor(t *testing.T) {
	s := split{pairs: [][]string{{"A", "B", "C"}, {"X", "Y"}}}
	recalls, hits := s.score(map[string][]string{"A": {"B", "C"}, "B": {"A", "X"}})
	assert.InDeltaSlice(t, []float64{0.5, 0}, recalls, 1e-9)
	assert.InDeltaSlice(t, []float64{2.0 / 3, 0}, hits, 1e-9)
}
