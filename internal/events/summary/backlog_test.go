package summary

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"recs/internal/cluster"
)

func (h *history) backlogDuring(change func()) Backlog {
	backlog, err := h.summariser.BacklogDuring(h.t.Context(), func() error {
		change()
		return h.shop.Events.Refresh(h.t.Context())
	})
	require.NoError(h.t, err)
	return backlog
}

func TestBacklogHasWhatTheSummariesLackedAtAnyTimeOfARead(t *testing.T) {
	t.Parallel()
	h := newHistory(t, 3)
	first := h.plainView()
	h.put(first)
	h.update()
	assert.Zero(t, h.backlogDuring(func() {}))

	addAndUpdate := func() {
		h.put(h.plainView())
		h.update()
	}
	assert.Equal(t, Backlog{Events: 1}, h.backlogDuring(addAndUpdate))
	assert.Zero(t, h.backlogDuring(func() {}))

	// One request's events share a stamp, and an update may see only the first of them.
	addBelowTheWatermark := func() { h.putStampedLongAgo(h.plainView(), h.plainView()) }
	assert.Equal(t, Backlog{Events: 2}, h.backlogDuring(addBelowTheWatermark))
	h.update()

	deleteUnannounced := func() {
		_, err := h.shop.Events.Delete(t.Context(), cluster.Term("_id", first.ID))
		require.NoError(t, err)
	}
	assert.Equal(t, Backlog{Events: 1}, h.backlogDuring(deleteUnannounced))
	h.update()

	assert.Equal(t, Backlog{Deleting: true}, h.backlogDuring(h.failToDelete))
}

func TestAnEventThatIsInNoSummaryIsInTheBacklogUntilTheNextUpdate(t *testing.T) {
	t.Parallel()
	h := newHistory(t, 6)
	view := h.plainView()
	h.putStampedLongAgo(view)
	h.update()

	// The number of events stays the same, so only its stamp tells that the view's visit is stale.
	assert.Equal(t, Backlog{Events: 1}, h.backlogDuring(func() { h.put(anonymousShownInPlaceOf(view)) }))

	h.update()
	assert.Zero(t, h.backlogDuring(func() {}))
	visits, err := h.shop.Visits.Count(t.Context(), cluster.Query{})
	require.NoError(t, err)
	assert.Zero(t, visits)
}
