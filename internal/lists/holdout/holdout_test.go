package holdout

import (
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
)

func heldAmong(visitors int, share Percent) []int {
	var held []int
	for i := range visitors {
		if share.Holds("v" + strconv.Itoa(i)) {
			held = append(held, i)
		}
	}
	return held
}

func TestTheShareIsHeldOutEvenOfIdsThatCountUp(t *testing.T) {
	assert.Empty(t, heldAmong(1000, 0))
	assert.InDelta(t, 10_000, len(heldAmong(100_000, 10)), 300)
	assert.Len(t, heldAmong(1000, Everyone), 1000)
	assert.False(t, Everyone.Holds(""))
}

func TestAGreaterShareKeepsThoseWhoWereHeldOut(t *testing.T) {
	assert.Subset(t, heldAmong(1000, 11), heldAmong(1000, 10))
}

func TestEveryReleaseHoldsOutTheSameVisitors(t *testing.T) {
	assert.Equal(t, []int{1, 7, 13, 20, 25, 28, 31}, heldAmong(50, 10))
}
