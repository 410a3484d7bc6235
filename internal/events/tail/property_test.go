package tail_test

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"recs/internal/files/input"
	"recs/internal/testkit/seeded"
)

var errRefused = errors.New("refused")

// scenario does at random all that can happen to a log.
type scenario struct {
	*rig
	// alike makes every line the same, and header every file's first.
	alike, header bool
	written       int
	// unwritten is the rest of a line that was written in part.
	unwritten string
	delivered []input.Record
}

func (s *scenario) nextLine(t *rapid.T) string {
	s.written++
	if s.alike {
		return numbers(0)
	}
	forms := []string{
		`{"n":%d}` + "\n",
		`{"n":%d}` + "\r\n",
		`{"n":%d}` + " \n\n",
		`{"events":[{"n":%d},7,{"n":-%[1]d}]}` + "\n",
		"oops %d\n",
	}
	return fmt.Sprintf(rapid.SampledFrom(forms).Draw(t, "form"), s.written)
}

func (s *scenario) append(t *rapid.T) {
	text := s.unwritten
	for range rapid.IntRange(1, 4).Draw(t, "lines") {
		text += s.nextLine(t)
	}
	s.unwritten = ""
	if rapid.Bool().Draw(t, "in part") {
		cut := len(text) - rapid.IntRange(1, 7).Draw(t, "bytes short")
		text, s.unwritten = text[:cut], text[cut:]
	}
	s.write(text)
}

func (s *scenario) rotate(t *rapid.T) {
	s.write("")
	rotations[rapid.SampledFrom(slices.Sorted(maps.Keys(rotations))).Draw(t, "rotation")](s.rig)
	s.unwritten = ""
	if s.header {
		s.write(numbers(0))
	}
}

func (s *scenario) compressLater(t *rapid.T) {
	path := s.numbered(rapid.IntRange(1, 2).Draw(t, "file"))
	if _, err := os.Stat(path); err == nil {
		s.compress(path, true)
	}
}

func (s *scenario) follow(t *rapid.T) {
	if s.log == nil {
		s.start()
	}
	batches := rapid.SampledFrom([]int{0, 1, 100, 100}).Draw(t, "batches taken")
	err := s.log.Drain(func(batch []input.Record) error {
		if batches == 0 {
			return errRefused
		}
		batches--
		s.delivered = append(s.delivered, batch...)
		return nil
	})
	if !errors.Is(err, errRefused) {
		require.NoError(t, err)
	}
}

// tally counts the records by their line, text and prefix. Bad ones have no text, as it may be cut anywhere.
func (s *scenario) tally(records []input.Record) map[string]int {
	counts := map[string]int{}
	for _, record := range records {
		if record.Err == nil {
			counts[fmt.Sprint(record.Line, record.JSON, record.Prefix)]++
		} else {
			counts[fmt.Sprint(record.Line, "!", record.Prefix)]++
		}
	}
	return counts
}

func TestFollowingGivesAllThatAnImportWould(t *testing.T) {
	newDir := t.TempDir
	seeded.Check(t, func(t *rapid.T) {
		s := &scenario{
			rig:    newRig(t, newDir()),
			alike:  rapid.Bool().Draw(t, "alike"),
			header: rapid.Bool().Draw(t, "header"),
		}
		s.tick = rapid.SampledFrom([]time.Duration{time.Millisecond, time.Minute}).Draw(t, "tick")
		s.start()
		defer s.stop()
		t.Repeat(map[string]func(*rapid.T){
			"append":         s.append,
			"append more":    s.append,
			"rotate":         s.rotate,
			"compress later": s.compressLater,
			"follow":         s.follow,
			"stop":           func(*rapid.T) { s.stop() },
		})
		s.write(s.unwritten + numbers(0))
		if s.log == nil {
			s.start()
		}
		got := s.tally(append(s.delivered, s.drain()...))
		want := s.tally(s.imported())
		require.Empty(t, s.drain())
		for record, count := range want {
			require.GreaterOrEqual(t, got[record], count, record)
		}
		for record, count := range got {
			require.Contains(t, want, record)
			if !s.alike && !s.header && strings.Contains(record, "{") && !strings.Contains(record, `"n":0`) {
				require.Equal(t, 1, count, "nothing was in doubt about %s", record)
			}
		}
	})
}
