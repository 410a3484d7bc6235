package archive_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"recs/internal/events/archive"
	"recs/internal/testkit/seeded"
)

func TestEveryAppendedLineIsDeliveredInOrder(t *testing.T) {
	newDir := t.TempDir
	seeded.Check(t, func(t *rapid.T) {
		dir := newDir()
		options := archive.Options{DataDir: dir, RollBytes: rapid.Int64Range(1, 40).Draw(t, "roll")}
		writer, err := archive.Open(options)
		require.NoError(t, err)
		queue, appended, delivered := writer.Queue(), 0, 0
		drain := func() {
			require.NoError(t, queue.Drain(func(lines string) error {
				for line := range strings.Lines(lines) {
					var number int
					_, err := fmt.Sscanf(line, "line %d\n", &number)
					require.NoError(t, err)
					require.LessOrEqual(t, number, delivered, "a line was passed over")
					delivered = max(delivered, number+1)
				}
				return nil
			}))
			require.Equal(t, appended, delivered)
			require.Zero(t, writer.Backlog())
		}
		for _, action := range rapid.SliceOfN(rapid.IntRange(0, 6), 1, 15).Draw(t, "actions") {
			switch action {
			case 0:
				drain()
			case 1:
				_ = queue.Drain(func(string) error { return errors.New("the cluster is down") })
			case 2:
				require.NoError(t, errors.Join(writer.Close(), writer.Release()))
				// Closed files may be carried off at any time.
				require.NoError(t, os.RemoveAll(archive.Dir(dir)))
				writer, err = archive.Open(options)
				require.NoError(t, err)
				queue = writer.Queue()
			default:
				require.NoError(t, writer.Append(fmt.Appendf(nil, "line %d\n", appended)))
				appended++
			}
		}
		require.NoError(t, writer.Close())
		drain()
		require.ErrorIs(t, writer.Append([]byte("late\n")), archive.ErrClosed)
		require.NoError(t, writer.Release())
	})
}

func FuzzRecoveryKeepsWholeLines(f *testing.F) {
	f.Add("one\ntwo\nto")
	f.Add("\x00\x00")
	f.Fuzz(func(t *testing.T, content string) {
		dir := t.TempDir()
		path := filepath.Join(archive.Dir(dir), "2026/03/02/09/events.jsonl")
		require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o700))
		require.NoError(t, os.WriteFile(path+archive.OpenSuffix, []byte(content), 0o600))
		writer, err := archive.Open(archive.Options{DataDir: dir})
		require.NoError(t, err)
		require.NoError(t, errors.Join(writer.Close(), writer.Release()))
		closed, _ := os.ReadFile(path)
		require.Equal(t, content[:strings.LastIndex(content, "\n")+1], string(closed))
		require.NoFileExists(t, path+archive.OpenSuffix)
	})
}
