package delivery_test

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"recs/internal/base/period"
	"recs/internal/events/archive"
	"recs/internal/events/delivery"
)

func TestReplayFindsFilesThatLeftTheirHoursFolder(t *testing.T) {
	backup := t.TempDir()
	line := `{"recs":1,"received":"2026-03-02T09:00:00Z","event":{"query":"mug"}}` + "\n"
	require.NoError(t, os.WriteFile(filepath.Join(backup, "march.jsonl"), []byte(line), 0o600))
	march := period.Period{Since: time.Date(2026, 3, 1, 0, 0, 0, 0, time.UTC)}

	replay, err := delivery.NewReplay([]string{backup}, archive.Survey, march)
	require.NoError(t, err)
	assert.Equal(t, 1, replay.Files())
	assert.Empty(t, replay.Unreadable)

	require.NoError(t, os.WriteFile(filepath.Join(backup, "april.tar"), nil, 0o600))
	replay, err = delivery.NewReplay([]string{backup}, archive.Survey, march)
	require.NoError(t, err)
	assert.Len(t, replay.Unreadable, 1)
}
