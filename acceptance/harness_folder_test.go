package acceptance_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"recs/internal/events/archive"
)

func contentOf(t *testing.T, path string) string {
	t.Helper()
	content, err := os.ReadFile(path)
	require.NoError(t, err)
	return string(content)
}

// appendTo writes texts to the end of a file, one after another.
func appendTo(t *testing.T, path string, texts ...string) {
	t.Helper()
	file, err := os.OpenFile(path, os.O_APPEND|os.O_WRONLY, 0)
	require.NoError(t, err)
	for _, text := range texts {
		_, err := file.WriteString(text)
		require.NoError(t, err)
	}
	require.NoError(t, file.Close())
}

// archived is every event in the archive, and fails on a line that is not JSON.
func (s *shop) archived() []gjson.Result {
	files, err := archive.List(archive.Dir(s.dataDir()))
	require.NoError(s.t, err)
	var events []gjson.Result
	for _, file := range files {
		for line := range strings.Lines(contentOf(s.t, file.Path)) {
			require.True(s.t, gjson.Valid(line), "%s: %q", file.Path, line)
			events = append(events, gjson.Get(line, "event"))
		}
	}
	return events
}

// filesWith lists the files under a folder that hold a text.
func (s *shop) filesWith(dir, text string) []string {
	var paths []string
	// Errors are passed over, since a running collector may remove a file while the folder is walked.
	_ = filepath.WalkDir(dir, func(path string, _ fs.DirEntry, _ error) error {
		content, _ := os.ReadFile(path)
		if strings.Contains(string(content), text) {
			paths = append(paths, path)
		}
		return nil
	})
	return paths
}

// checkGone expects some texts to be neither in the cluster nor under the data folder.
func (s *shop) checkGone(texts ...string) {
	s.t.Helper()
	stored := s.everythingInTheCluster()
	for _, text := range texts {
		assert.Zero(s.t, strings.Count(stored, text), "the cluster holds %s", text)
		assert.Empty(s.t, s.filesWith(filepath.Join(s.dir, "data"), text))
	}
}
