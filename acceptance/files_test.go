package acceptance_test

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"
	"github.com/xuri/excelize/v2"
)

const purchasesWithArrays = `{"products":[{"id":"MUG-1"},{"id":"MUG-2"}],"type":"purchase"}
{"data":[],"type":"purchase"}
`

func (s *shop) eventTypes() []string {
	var types []string
	for _, source := range s.documents(s.Events()) {
		types = append(types, source.Get("type").Str)
	}
	return types
}

func TestAnImportedPurchaseWithAnArrayIsOneEvent(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	result := s.load(purchasesWithArrays + `{"events":[{"query":"mug"}],"type":"batch"}`)
	assert.Equal(t, "events", result.Get("files.0.kind").Str)
	assert.ElementsMatch(t, []string{"purchase", "purchase", "search"}, s.eventTypes())
}

func TestAPostedPurchaseWithAnArrayIsOneEvent(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	s.ok("setup")
	web := s.serve()
	for line := range strings.Lines(purchasesWithArrays) {
		reply := web.call("POST", "/v1/events", line)
		require.Equal(t, http.StatusOK, reply.status, reply.text)
		require.EqualValues(t, 1, reply.Get("accepted").Int(), line)
	}
	eventually(t, "both are indexed", func() bool { return s.count(s.Events()) == 2 })
	assert.Equal(t, []string{"purchase", "purchase"}, s.eventTypes())
}

func TestAFolderImportNamesWhatItLeavesOut(t *testing.T) {
	t.Parallel()
	s := offlineShop(t)
	logs := []string{"clicks.log", "clicks.2026-03-02.gz", "clicks.log.old", "FlumeData.1425291200000"}
	for _, name := range logs {
		s.file("logs/"+name, `{"query":"`+name+`"}`)
	}
	unfinished := s.file("logs/clicks.log.tmp", `{"query":`)
	result := s.run("import", filepath.Join(s.dir, "logs"), "--dry-run", "--json")
	require.Zero(t, result.code, result.stderr)
	assert.EqualValues(t, len(logs), gjson.Get(result.stdout, "imported").Int())
	const reason = "it may be half written; name it to import it"
	assert.Equal(t, unfinished+":"+reason, spelt(gjson.Get(result.stdout, "left_out"), "name", "reason"))
	assert.Contains(t, result.stderr, "Left out "+unfinished+": "+reason)
}

func TestTheTenthExportIsReadAfterTheNinth(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	ninth := s.file("exports/export_9.csv", "order,sku,financial status\n1,A,paid\n1,B,paid\n2,A,paid\n2,C,paid\n")
	tenth := s.file("exports/export_10.csv", "order,sku,financial status\n1,A,refunded\n1,B,refunded\n")
	s.ok("import", filepath.Dir(ninth), "--sync")
	assert.Equal(t, "C:1", s.lists()["A"], "as a folder")
	s.ok("import", tenth, ninth, "--sync")
	assert.Equal(t, "C:1", s.lists()["A"], "as a shell sorts them")
}

func TestFollowLosesNothingOfALogWithAConstantFirstLine(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	s.ok("setup")
	searches := func(from, to int) string {
		text := `{"id":"started","type":"other"}`
		for id := from; id < to; id++ {
			text += fmt.Sprintf("\n"+`{"id":"%04d","query":"mug"}`, id)
		}
		return text
	}
	log := s.file("logs/clicks.log", searches(0, 100)+"\n")
	follower := s.start("import", "events", log, "--follow")
	eventually(t, "the first lines are in", func() bool { return s.count(s.Events()) == 101 })
	require.Zero(t, follower.end(syscall.SIGTERM))

	// The rotated file's last line has no line end.
	s.file("logs/clicks.log", searches(0, 150))
	require.NoError(t, os.Rename(log, log+".1"))
	s.file("logs/clicks.log", searches(150, 350)+"\n")
	s.start("import", "events", log, "--follow")
	eventually(t, "all are in", func() bool { return s.rows("searches") == "mug:350" })
}

// peakMiB is the most memory that a running process has had resident.
func peakMiB(t *testing.T, p *process) int {
	t.Helper()
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", p.Process.Pid))
	if err != nil {
		t.Skip("this system has no /proc")
	}
	kib, err := strconv.Atoi(string(regexp.MustCompile(`VmHWM:\s*(\d+)`).FindSubmatch(status)[1]))
	require.NoError(t, err)
	return kib >> 10
}

func TestFollowPassesAHugeLineInLittleMemory(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	s.ok("setup")
	path := s.file("logs/clicks.log", `{"query":"before"}`+"\n")
	follower := s.start("import", "events", path, "--follow")
	eventually(t, "the first line is in", func() bool { return s.count(s.Events()) == 1 })
	atRest := peakMiB(t, follower)

	log, err := os.OpenFile(path, os.O_APPEND|os.O_WRONLY, 0)
	require.NoError(t, err)
	defer log.Close()
	megabyte := strings.Repeat("x", 1<<20)
	for range 400 {
		_, err := log.WriteString(megabyte)
		require.NoError(t, err)
	}
	_, err = log.WriteString("\n" + `{"query":"after"}` + "\n")
	require.NoError(t, err)
	eventually(t, "the line after it is in", func() bool { return s.count(s.Events()) == 2 })
	assert.Less(t, peakMiB(t, follower)-atRest, 150, "the race detector's share is included")
	assert.Equal(t, 3, follower.end(syscall.SIGTERM))
	assert.Contains(t, follower.stderr.String(), "limit of 1 MiB")
	assert.Contains(t, follower.stderr.String(), "1 rejected rows")
}

func TestAWorkbookRowOverTheLimitIsRefused(t *testing.T) {
	t.Parallel()
	s := offlineShop(t)
	book := excelize.NewFile()
	row := []string{"1", "A"}
	for range 160 {
		row = append(row, strings.Repeat("x", excelize.TotalCellChars))
	}
	require.NoError(t, book.SetSheetRow("Sheet1", "A1", &[]string{"order", "sku"}))
	require.NoError(t, book.SetSheetRow("Sheet1", "A2", &row))
	path := filepath.Join(s.dir, "orders.xlsx")
	require.NoError(t, book.SaveAs(path))
	assert.Contains(t, s.fails(1, "import", path, "--dry-run"), "row 2: it is longer than the limit of 1 MiB")
}

func TestAStandingFormatBreaksNoOtherCommand(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	s.load(`{"query":"mug"}`)
	s.configure("format: ndjson\n")
	for _, arguments := range [][]string{{"report", "searches"}, {"facets", "query"}} {
		result := s.run(arguments...)
		require.Zero(t, result.code, result.stderr)
		assert.Contains(t, result.stdout, "QUERY")
	}
	assert.Contains(t, s.fails(2, "report", "searches", "--format", "ndjson"), "table, csv or json")

	s.configure("format: table\n")
	result := s.run("export", "--file", s.file("orders.csv", baskets(1, "A B")))
	require.Zero(t, result.code, result.stderr)
	assert.True(t, strings.HasPrefix(result.stdout, "{"), result.stdout)
}
