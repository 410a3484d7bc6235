package cli

import (
	"bytes"
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"recs/internal/files/importer"
	"recs/internal/lists/recommend"
	"recs/internal/lists/rules"
	"recs/internal/storage"
)

// screen is a printer, and what it has printed.
type screen struct {
	out    *printer
	stdout *bytes.Buffer
	stderr *bytes.Buffer
}

func newPipe() screen {
	stdout, stderr := new(bytes.Buffer), new(bytes.Buffer)
	return screen{out: newPrinter(stdout, stderr, false), stdout: stdout, stderr: stderr}
}

func newTerminal() screen {
	terminal := newPipe()
	terminal.out.stdoutIsTerminal = true
	terminal.out.stderrIsTerminal = true
	return terminal
}

func lines(texts ...string) string {
	return strings.Join(texts, "\n") + "\n"
}

func TestOnlyATerminalGetsBars(t *testing.T) {
	counts := newTable("id", "query", "count")
	counts.addRow(7, "mug", 1200)
	counts.addRow(100, "teapot", 100)
	counts.bars = []int64{1200, 100}

	pipe, terminal := newPipe(), newTerminal()
	pipe.out.table(counts)
	terminal.out.table(counts)

	assert.Equal(t, lines(
		"ID   QUERY   COUNT",
		"7    mug      1200",
		"100  teapot    100",
	), pipe.stdout.String())
	assert.Equal(t, lines(
		"ID   QUERY   COUNT",
		"7    mug      1200  "+strings.Repeat("▇", longestBar),
		"100  teapot    100  ▇▇",
	), terminal.stdout.String())
}

func TestOnlyATerminalGetsLongCellsCut(t *testing.T) {
	name, why := strings.Repeat("n", 100), strings.Repeat("w", 100)
	entries := newTable("name", "why")
	entries.addRow(name, why)

	pipe, terminal := newPipe(), newTerminal()
	pipe.out.table(entries)
	terminal.out.table(entries)

	assert.Contains(t, pipe.stdout.String(), "\n"+name+"  "+why+"\n")
	assert.Contains(t, terminal.stdout.String(), "\n"+name[:widestCell-1]+"…  "+why+"\n")
}

func TestTimesAreRelativeOnlyOnATerminal(t *testing.T) {
	pipe, terminal := newPipe().out, newTerminal().out
	for ago, want := range map[time.Duration]string{
		90 * time.Minute:    "90 min ago",
		30 * time.Hour:      "30 h ago",
		10 * 24 * time.Hour: "10 days ago",
	} {
		assert.Equal(t, want, terminal.when(time.Now().Add(-ago)))
	}
	athens := time.FixedZone("Athens", 2*60*60)
	assert.Equal(t, "2020-03-02T07:00:00Z", pipe.when(time.Date(2020, 3, 2, 9, 0, 0, 0, athens)))
	assert.Equal(t, "2999-03-02T07:00:00Z", terminal.when(time.Date(2999, 3, 2, 9, 0, 0, 0, athens)))
	assert.Equal(t, "never", pipe.when(time.Time{}))
	assert.Equal(t, "never", terminal.when(time.Time{}))
}

func TestAShoppersTextCannotSteerTheTerminal(t *testing.T) {
	const query = "a\x1b[2J\u202eb\nc"
	terminal := newTerminal()
	queries := newTable("query")
	queries.addRow(query)
	terminal.out.table(queries)
	terminal.out.linef("%s", query)
	terminal.out.notef("%s", query)

	assert.Equal(t, lines("QUERY", "a [2J b c", "a [2J b", "c"), terminal.stdout.String())
	assert.Equal(t, lines("a [2J b c"), terminal.stderr.String())
}

func TestAResultIsTextOrOneLineOfJSON(t *testing.T) {
	counts := map[string]int{"b": 2, "a": 1}
	for asJSON, want := range map[bool]string{false: "two counts", true: `{"a":1,"b":2}`} {
		pipe := newPipe()
		pipe.out.json = asJSON
		require.NoError(t, pipe.out.result(counts, func() { pipe.out.linef("two counts") }))
		assert.Equal(t, lines(want), pipe.stdout.String())
	}
}

func TestAListHasOnlyTheColumnsThatItFills(t *testing.T) {
	tea := recommend.Item{ID: "TEA", Name: "Tea", Count: 3, Score: 3, Source: "pinned"}
	pipe := newPipe()
	printList(pipe.out, recommend.Response{Recommendations: []recommend.Item{tea}})
	tea.Variant = "TEA-S"
	printList(pipe.out, recommend.Response{Recommendations: []recommend.Item{tea}})
	printList(pipe.out, recommend.Response{})

	assert.Equal(t, lines(
		"ID   NAME  COUNT  SCORE  SOURCE",
		"TEA  Tea       3      3  pinned",
		"ID   NAME  COUNT  SCORE  SOURCE  VARIANT",
		"TEA  Tea       3      3  pinned  TEA-S",
	), pipe.stdout.String())
	assert.Equal(t, lines("The list is empty; --explain says why."), pipe.stderr.String())
}

func TestAnImportIsReportedEvenIfItsSyncFails(t *testing.T) {
	counts := storage.ImportCounts{Read: 3, Imported: 2, Rejected: 1}
	output := importOutput{Result: importer.Result{ID: "k3", ImportCounts: counts}, Sync: &storage.SyncRun{}}
	const imported = "Imported 2 of 3 records, rejected 1 (import k3).\n"

	synced := newPipe()
	assert.Equal(t, exitError(exitRejected), finishImport(synced.out, output))
	assert.Contains(t, synced.stdout.String(), imported+"Synced in")

	failed := newPipe()
	output.syncErr = errors.New("the disk is full")
	assert.EqualError(t, finishImport(failed.out, output), "the import is done, but the sync failed: the disk is full")
	assert.Equal(t, imported, failed.stdout.String())
}

func TestARuleSaysWhetherItApplies(t *testing.T) {
	now := time.Date(2026, 12, 10, 0, 0, 0, 0, time.UTC)
	for want, rule := range map[string]rules.Rule{
		"from the settings":            {},
		"applies":                      {ID: "a", Until: now.Add(time.Hour)},
		"not yet":                      {ID: "a", From: now.Add(time.Hour)},
		"ended":                        {ID: "a", Until: now},
		"removed 2026-12-10T00:00:00Z": {ID: "a", RemovedAt: now},
	} {
		assert.Equal(t, want, ruleState(rule, now))
	}
}
