package acceptance_test

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"recs/internal/testkit"
)

func (s *shop) follow(log string) *process {
	return s.start("import", "events", log, "--follow")
}

const ownLogFormat = `events:
  fields: {type: what, timestamp: at, customer_id: user.id, product_id: pid, url: link}
  types: {Looked At: view}
  url: {query: [keyphrase], filters: [Color]}
`

func TestFollowTailsAShopsOwnLog(t *testing.T) {
	t.Parallel()
	line := func(product string) string {
		const event = `{"what":"looked at","at":"2026-03-02 09:00:00","user":{"id":5},"pid":%q,"link":%q}`
		return fmt.Sprintf(event, product, "/s?keyphrase=Red+Mug&page=2&Color=red&mail=x") + "\n"
	}
	s := newShop(t)
	s.configure(ownLogFormat)
	s.ok("setup")
	log := s.file("logs/clicks.log", line("A"))
	follower := s.follow(log)
	eventually(t, "the first line is in", func() bool { return s.count(s.Events()) == 1 })
	require.Zero(t, follower.end(syscall.SIGTERM))

	s.file("logs/clicks.log", line("A")+line("B"))
	require.NoError(t, os.Rename(log, log+".1"))
	s.file("logs/clicks.log", line("C"))
	s.follow(log)
	eventually(t, "the rotated file's end and the new file are in", func() bool {
		return s.rows("products") == "A:1 B:1 C:1" && s.rows("searches") == "red mug:1"
	})
	assert.Equal(t, "Color=red:1", s.rows("filters"))
	assert.Equal(t, "2:1", s.rows("pagination"))
}

func TestFollowLosesNothingOfALogWithAConstantFirstLine(t *testing.T) {
	t.Parallel()
	searches := func(from, below int) string {
		lines := []string{`{"id":"started","type":"other"}`}
		for id := from; id < below; id++ {
			lines = append(lines, fmt.Sprintf(`{"id":"%04d","query":"mug"}`, id))
		}
		return linesOf(lines...)
	}
	s := newShop(t)
	s.ok("setup")
	log := s.file("logs/clicks.log", searches(0, 100)+"\n")
	follower := s.follow(log)
	eventually(t, "the first lines are in", func() bool { return s.count(s.Events()) == 101 })
	require.Zero(t, follower.end(syscall.SIGTERM))

	// The rotated file's last line has no line end.
	s.file("logs/clicks.log", searches(0, 150))
	require.NoError(t, os.Rename(log, log+".1"))
	s.file("logs/clicks.log", searches(150, 350)+"\n")
	s.follow(log)
	eventually(t, "all are in", func() bool { return s.rows("searches") == "mug:350" })
}

func TestFollowGoesOnPastARefusedEvent(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	s.ok("setup")
	s.proxied().Set(testkit.FailItemsWith("poison", http.StatusBadRequest, "mapper_parsing_exception"))
	views := linesOf(view("1", "c", "A"), view("2", "c", "poison"), view("3", "c", "B"))
	follower := s.follow(s.file("clicks.log", views+"\n"))
	eventually(t, "its neighbours are in", func() bool { return s.rows("products") == "A:1 B:1" })
	assert.Equal(t, exitRejected, follower.end(syscall.SIGTERM))

	rejects, err := filepath.Glob(filepath.Join(s.dir, "recs-rejects-*"))
	require.NoError(t, err)
	require.Len(t, rejects, 1)
	assert.Equal(t, "poison", gjson.Get(contentOf(t, rejects[0]), "record.product_id").Str)
}

func TestFollowPassesAHugeLineInLittleMemory(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	s.ok("setup")
	log := s.file("logs/clicks.log", `{"query":"before"}`+"\n")
	follower := s.follow(log)
	eventually(t, "the first line is in", func() bool { return s.count(s.Events()) == 1 })
	atRest := peakMiB(t, follower)

	mebibyte := strings.Repeat("x", 1<<20)
	appendTo(t, log, slices.Repeat([]string{mebibyte}, 400)...)
	appendTo(t, log, "\n"+`{"query":"after"}`+"\n")
	eventually(t, "the line after it is in", func() bool { return s.count(s.Events()) == 2 })
	assert.Less(t, peakMiB(t, follower)-atRest, 150, "the race detector's share is included")
	assert.Equal(t, exitRejected, follower.end(syscall.SIGTERM))
	assert.Contains(t, follower.stderr.String(), "limit of 1 MiB")
	assert.Contains(t, follower.stderr.String(), "1 rejected rows")
}

var peakResidentKiB = regexp.MustCompile(`VmHWM:\s*(\d+)`)

// peakMiB is the most memory that a running process has had resident.
func peakMiB(t *testing.T, p *process) int {
	t.Helper()
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", p.Process.Pid))
	if err != nil {
		t.Skip("this system has no /proc")
	}
	kib, err := strconv.Atoi(peakResidentKiB.FindStringSubmatch(string(status))[1])
	require.NoError(t, err)
	return kib / 1024
}
