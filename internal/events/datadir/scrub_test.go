package datadir_test

import (
	"os"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"recs/internal/events/archive"
	"recs/internal/events/datadir"
)

const (
	goneLine  = `{"recs":1,"received":"2026-03-02T09:00:00Z","event":{"customer_id":"gone"}}` + "\n"
	staysLine = `{"recs":1,"received":"2026-03-02T09:00:00Z","event":{"customer_id":"stays"}}` + "\n"
)

func matchGone() datadir.Matcher {
	return datadir.NewMatcher(func(customer string) bool { return customer == "gone" })
}

func write(t *testing.T, dir, name, content string) string {
	t.Helper()
	path := filepath.Join(dir, name)
	require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o700))
	require.NoError(t, os.WriteFile(path, []byte(content), 0o600))
	return path
}

func read(t *testing.T, path string) string {
	t.Helper()
	content, err := os.ReadFile(path)
	require.NoError(t, err)
	return string(content)
}

func TestACopyIsScrubbedHoweverItIsArranged(t *testing.T) {
	backup, elsewhere := t.TempDir(), t.TempDir()
	copies := []string{
		write(t, backup, "events-20260302T090000123456-k3x9qa.jsonl", goneLine+staysLine),
		write(t, backup, "web-1/march.jsonl", goneLine+staysLine),
		write(t, elsewhere, "2025/03/02/09/events.jsonl", goneLine+staysLine),
		write(t, elsewhere, "linked", goneLine+staysLine),
	}
	const notAnArchive = `{"event":{"customer_id":"gone"}}` + "\n"
	log := write(t, backup, "clicks.jsonl", notAnArchive)
	require.NoError(t, os.Symlink(filepath.Join(elsewhere, "2025"), filepath.Join(backup, "2025")))
	require.NoError(t, os.Symlink(filepath.Join(elsewhere, "linked"), filepath.Join(backup, "linked.jsonl")))
	require.NoError(t, os.Symlink(backup, filepath.Join(backup, "loop")))

	assert.Equal(t, datadir.Scrubbed{Erased: 4}, datadir.ScrubArchive(t.Context(), backup, matchGone()))
	for _, path := range copies {
		assert.Equal(t, staysLine, read(t, path), path)
	}
	assert.Equal(t, notAnArchive, read(t, log))
}

func TestWhatAScrubCannotLookIntoIsUnreached(t *testing.T) {
	for _, name := range []string{"2026/03/02/09/events.jsonl.xz", "march.tar.gz", "web-1/queue/events.jsonl"} {
		backup := t.TempDir()
		path := write(t, backup, name, goneLine)
		scrubbed := datadir.ScrubArchive(t.Context(), backup, matchGone())
		require.Len(t, scrubbed.Unreached, 1, name)
		assert.ErrorContains(t, scrubbed.Unreached[0], path)
		assert.Equal(t, goneLine, read(t, path))
	}
}

func TestAStoppedFolderIsScrubbedBehindALink(t *testing.T) {
	dataDir, elsewhere := t.TempDir(), t.TempDir()
	require.NoError(t, os.Symlink(elsewhere, archive.Dir(dataDir)))
	write(t, elsewhere, "2026/03/02/09/events.jsonl"+archive.OpenSuffix, goneLine+staysLine)
	queued := write(t, archive.QueueDir(dataDir), "events.jsonl", goneLine+staysLine)
	lock, err := archive.Take(dataDir)
	require.NoError(t, err)

	assert.Equal(t, datadir.Scrubbed{Erased: 1}, datadir.ScrubStopped(t.Context(), dataDir, matchGone()))
	assert.Equal(t, staysLine, read(t, filepath.Join(elsewhere, "2026/03/02/09/events.jsonl")))
	assert.Equal(t, staysLine, read(t, queued))
	require.NoError(t, lock.Release())

	require.NoError(t, os.RemoveAll(elsewhere))
	assert.Len(t, datadir.ScrubStopped(t.Context(), dataDir, matchGone()).Unreached, 1)
}

func TestARejectedRecordIsTheirsIfItNamesThemAnywhere(t *testing.T) {
	match := datadir.NewMatcher(func(customer string) bool { return customer == "ann" || customer == "gid://c/7" })
	for body, want := range map[string]bool{
		`[{"customer_id":"ann"}]`: true,
		`{"user":"gid://c/7`:      true,
		`GET /?user=ann&q=mug`:    true,
		`annual sale`:             false,
	} {
		envelope := `{"headers":{},"body":` + strconv.Quote(body) + "}"
		entry := archive.Entry{Received: 1, Trust: archive.Trusted, Event: envelope}
		assert.Equal(t, want, match(string(archive.AppendLine(nil, &entry))), body)
	}
}
