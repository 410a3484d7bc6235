package credit

import (
	"context"
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"recs/internal/cluster"
	"recs/internal/storage"
)

// fakeLines has just totals, and panics if it is asked for lines.
type fakeLines struct {
	Lines
	state storage.Credits
}

func (fakeLines) Refresh(context.Context) error { return nil }

func (l fakeLines) Totals(context.Context, cluster.Query) (cluster.Totals, int64, error) {
	return l.state.Lines, l.state.Watermark - 1, nil
}

func state(watermark, count int64, checksum float64) storage.Credits {
	return storage.Credits{Watermark: watermark, Lines: cluster.Totals{Count: count, Checksum: checksum}}
}

func TestLinesThatHaveNotChangedAreNotRead(t *testing.T) {
	last := state(100, 10, 45)
	next, err := Settle(t.Context(), fakeLines{state: last}, last)
	require.NoError(t, err)
	assert.Equal(t, last, next)
}

func TestASettlementCountsOnlyItsOwnWritesAsSettled(t *testing.T) {
	before := state(100, 10, 45)
	written := storage.Crediting{Replaced: cluster.Totals{Count: 1, Checksum: 3}, Raised: 7}
	after := func(now storage.Credits, written storage.Crediting) storage.Credits {
		next, err := stateAfter(t.Context(), fakeLines{state: now}, before, written)
		require.NoError(t, err)
		return next
	}
	assert.Equal(t, state(200, 10, 52), after(state(200, 10, 52), written))
	assert.Equal(t, state(100, 9, 42), after(state(200, 11, 63), written), "an import ran meanwhile")

	written.Conflicts = 1
	assert.Zero(t, after(state(200, 10, 52), written))
}

func TestTheSearchForSalesTakesFewQueriesOfBoundedSize(t *testing.T) {
	queriesFor := func(customers int) int {
		returned := make(map[string][]string)
		for customer := range customers {
			returned[fmt.Sprint("customer ", customer)] = []string{fmt.Sprint("product ", customer)}
		}
		return len(salesQueries(returned))
	}
	assert.Equal(t, 0, queriesFor(0))
	assert.Equal(t, 1, queriesFor(20))
	assert.Equal(t, 24, queriesFor(2400))
	assert.Equal(t, 40, queriesFor(100_000))
}
