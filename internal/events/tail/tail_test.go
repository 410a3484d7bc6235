package tail_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"recs/internal/events/tail"
	"recs/internal/testkit/seeded"
)

func TestNoLineIsMissedAcrossRotationsAndRestarts(t *testing.T) {
	newDir := t.TempDir
	seeded.Check(t, func(t *rapid.T) {
		dir := newDir()
		path, written, seen := filepath.Join(dir, "clicks.log"), 0, map[string]bool{}
		write := func(text string) {
			file, err := os.OpenFile(path, os.O_CREATE|os.O_APPEND|os.O_WRONLY, 0o600)
			require.NoError(t, err)
			_, err = file.WriteString(text)
			require.NoError(t, err)
			require.NoError(t, file.Close())
		}
		log, err := tail.Open(path, dir, "")
		require.NoError(t, err)
		drain := func() {
			require.NoError(t, log.Drain(func(lines string, _ int) error {
				for line := range strings.Lines(lines) {
					require.Regexp(t, `^line \d+\n$`, line)
					seen[line] = true
				}
				return nil
			}))
		}
		drain()
		for step, action := range rapid.SliceOfN(rapid.IntRange(0, 6), 1, 25).Draw(t, "actions") {
			rotated := fmt.Sprint(path, ".", step)
			switch action {
			case 0:
				_ = os.Rename(path, rotated)
			case 1:
				content, _ := os.ReadFile(path)
				require.NoError(t, os.WriteFile(rotated, content, 0o600))
				_ = os.Truncate(path, 0)
			case 2:
				log.Close()
				log, err = tail.Open(path, dir, "")
				require.NoError(t, err)
			default:
				if write("line "); action == 3 {
					drain()
				}
				write(fmt.Sprintln(written))
				written++
			}
		}
		drain()
		log.Close()
		require.Len(t, seen, written)
	})
}
