package listcache

import (
	"context"
	"errors"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var errDown = errors.New("the cluster is down")

func TestOutdatedValuesAreServedOnlyWhileTheyCannotBeReplaced(t *testing.T) {
	var asked []string
	edition := " at first"
	values := newLayer(1<<20, func(string) int { return 1 }, func(_ context.Context, ids []string) ([]string, error) {
		var loaded []string
		for _, id := range ids {
			asked = append(asked, id)
			loaded = append(loaded, id+edition)
		}
		return loaded, nil
	})
	get := func(outage error, ids ...string) []string {
		got, err := values.get(t.Context(), ids, outage)
		require.NoError(t, err)
		return got
	}
	get(nil, "A")
	assert.Equal(t, []string{"B at first", "A at first"}, get(nil, "B", "A"))
	assert.Equal(t, []string{"A", "B"}, asked)

	edition = " anew"
	values.outdate()
	assert.Equal(t, []string{"A at first"}, get(errDown, "A"))
	_, err := values.get(t.Context(), []string{"A", "never asked for"}, errDown)
	require.ErrorIs(t, err, errDown)
	assert.Equal(t, []string{"A anew"}, get(nil, "A"))

	values.put("A", "from a slow reading", 0)
	assert.Equal(t, []string{"A anew"}, get(nil, "A"))
}
