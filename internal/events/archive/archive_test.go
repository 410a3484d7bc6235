package archive_test

import (
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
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
			for {
				lines, err := queue.Peek()
				require.NoError(t, err)
				if lines == "" {
					break
				}
				for line := range strings.Lines(lines) {
					var number int
					_, err := fmt.Sscanf(line, "line %d\n", &number)
					require.NoError(t, err)
					require.LessOrEqual(t, number, delivered, "a line was passed over")
					delivered = max(delivered, number+1)
				}
				queue.Done(lines)
			}
			require.Equal(t, appended, delivered)
			require.Zero(t, writer.Backlog())
		}
		for _, action := range rapid.SliceOfN(rapid.IntRange(0, 7), 1, 15).Draw(t, "actions") {
			switch action {
			case 0:
				drain()
			case 1:
				// A delivery that fails is never done.
				_, err := queue.Peek()
				require.NoError(t, err)
			case 3:
				require.NoError(t, writer.Append([]byte("forgotten\n")))
				require.NoError(t, writer.Roll())
				require.NoError(t, queue.Scrub(func(line string) bool { return line == "forgotten" }))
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

func TestScrubKeepsCompressionAndPermissions(t *testing.T) {
	var packed bytes.Buffer
	packing := gzip.NewWriter(&packed)
	_, err := packing.Write([]byte("kept\nforgotten\nkept too\n"))
	require.NoError(t, errors.Join(err, packing.Close()))
	file := archive.File{Path: filepath.Join(t.TempDir(), "events.jsonl.gz")}
	require.NoError(t, os.WriteFile(file.Path, packed.Bytes(), 0o604))

	dropped, err := file.Scrub(func(line string) bool { return line == "forgotten" })
	require.NoError(t, err)
	require.EqualValues(t, 1, dropped)

	rewritten, err := os.Open(file.Path)
	require.NoError(t, err)
	defer rewritten.Close()
	unpacking, err := gzip.NewReader(rewritten)
	require.NoError(t, err)
	content, err := io.ReadAll(unpacking)
	require.NoError(t, err)
	require.Equal(t, "kept\nkept too\n", string(content))
	info, err := rewritten.Stat()
	require.NoError(t, err)
	require.EqualValues(t, 0o604, info.Mode().Perm())
}
