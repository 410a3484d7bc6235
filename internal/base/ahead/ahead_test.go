package ahead

import (
	"errors"
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// counter is a source of the numbers below a limit, after which it gives its error.
type counter struct {
	limit, reached int
	err            error
}

func (c *counter) each(visit func(*int) error) error {
	for c.reached = 0; c.reached < c.limit; c.reached++ {
		if err := visit(&c.reached); err != nil {
			return err
		}
	}
	return c.err
}

func weighing(bytes int) Keep[int] {
	return func(into, item *int) int {
		*into = *item
		return bytes
	}
}

func TestEveryItemComesInOrderBeforeTheSourcesError(t *testing.T) {
	for _, limit := range []int{0, 1, batchItems, batchItems + 1, 3 * batches * batchItems} {
		source := &counter{limit: limit, err: assert.AnError}
		next := 0
		err := Each(source.each, weighing(1), func(item *int) error {
			require.Equal(t, next, *item)
			next++
			return nil
		})
		require.ErrorIs(t, err, assert.AnError)
		assert.Equal(t, limit, next)
	}
}

func TestAFailedVisitEndsTheSourceWithinTheBounds(t *testing.T) {
	enough := errors.New("enough")
	for bytes, mostAhead := range map[int]int{1: batches * batchItems, batchBytes: batches} {
		source := &counter{limit: math.MaxInt}
		err := Each(source.each, weighing(bytes), func(*int) error { return enough })
		require.ErrorIs(t, err, enough)
		assert.Less(t, source.reached, mostAhead)
	}
}
