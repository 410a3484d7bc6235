package syncer

import (
	"context"
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"recs/internal/cluster"
	"recs/internal/storage"
)

type fakeCheckpoint struct {
	stored  storage.Checkpoint
	version cluster.Version
	// losesReplies makes a write conflict with its own first attempt.
	losesReplies bool
}

func (d *fakeCheckpoint) LoadVersion(context.Context) (storage.Checkpoint, cluster.Version, error) {
	return d.stored, d.version, nil
}

func (d *fakeCheckpoint) Swap(
	_ context.Context, old cluster.Version, value storage.Checkpoint,
) (cluster.Version, error) {
	if old == d.version {
		d.stored = value
		d.version.SeqNo++
		if !d.losesReplies {
			return d.version, nil
		}
	}
	return cluster.Version{}, &cluster.Error{Status: http.StatusConflict}
}

func TestOnlyWhatIsWrittenAheadSurvivesACrash(t *testing.T) {
	document := &fakeCheckpoint{losesReplies: true}
	j, err := openJournal(t.Context(), document)
	require.NoError(t, err)

	require.NoError(t, j.writeAhead(t.Context(), func(c *storage.Checkpoint) { c.PatchPending = true }))
	j.note(func(c *storage.Checkpoint) { c.PatchPending = false })
	assert.True(t, document.stored.PatchPending)
	require.NoError(t, j.save(t.Context()))
	assert.False(t, document.stored.PatchPending)
}

func TestASyncThatWasTakenOverStops(t *testing.T) {
	document := new(fakeCheckpoint)
	slow, err := openJournal(t.Context(), document)
	require.NoError(t, err)
	rival, err := openJournal(t.Context(), document)
	require.NoError(t, err)

	require.NoError(t, rival.writeAhead(t.Context(), func(c *storage.Checkpoint) { c.Engine = "rival's" }))
	require.ErrorIs(t, slow.save(t.Context()), errTakenOver)
	assert.Equal(t, "rival's", document.stored.Engine)
}
