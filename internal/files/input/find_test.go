package input_test

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"recs/internal/files/input"
)

// inFolderWith moves the test to a new folder of files that each hold a record.
func inFolderWith(t *testing.T, names ...string) {
	t.Helper()
	t.Chdir(t.TempDir())
	for _, name := range names {
		require.NoError(t, os.MkdirAll(filepath.Dir(name), 0o700))
		require.NoError(t, os.WriteFile(name, []byte(`{"n":1}`), 0o600))
	}
}

func find(t *testing.T, arguments ...string) (names []string, reasons map[string]string) {
	t.Helper()
	files, leftOut, err := input.Find(arguments, nil)
	require.NoError(t, err)
	for _, file := range files {
		names = append(names, file.Name)
	}
	reasons = map[string]string{}
	for _, entry := range leftOut {
		reasons[entry.Name] = entry.Reason
	}
	return names, reasons
}

func TestAFolderGivesItsRotatedAndDatedLogs(t *testing.T) {
	names := strings.Fields(`clicks.log clicks.2026-03-02.gz clicks.log.old clicks.log.old.gz clicks.old
		clicks.log-20260302.gz clicks.log.1.zst clicks.log.2026-03-02T09:00:00Z clicks.log.2026-03-02_09.1
		clicks-2026-03-02T09-00-00.000.log.gz clicks.log.web1 events.jsonl.old FlumeData.1425291200000
		FlumeData.1425291200001.COMPLETED part-00000 shop.2026.03.02.zstd orders.csv.1 ORDERS.XLSX orders.v2.csv`)
	inFolderWith(t, names...)
	found, reasons := find(t, ".")
	assert.ElementsMatch(t, names, found)
	assert.Empty(t, reasons)
}

func TestAFolderNamesAllThatItLeavesOut(t *testing.T) {
	want := map[string]string{
		"clicks.log.tmp":              "half written",
		"FlumeData.1425291200000.tmp": "half written",
		"orders.csv.part":             "half written",
		"clicks.log.bak":              "stale copy",
		"orders.csv.bak.1.gz":         "stale copy",
		"orders.csv.old":              "stale copy",
		"orders.old.csv":              "stale copy",
		"orders.jsonl.old":            "stale copy",
		"order-log.csv.old":           "stale copy",
		"orders.csv~":                 "stale copy",
		"README.txt":                  "notes",
		"LICENSE":                     "notes",
		"logo.png":                    "its name",
		"clicks.log.2.bz2":            "unpack it",
		".DS_Store":                   "hidden",
		"_SUCCESS":                    "begins with _",
		"~$orders.xlsx":               "lock file",
		"recs-rejects-1-1.csv":        "rejects file",
	}
	inFolderWith(t, append(slices.Collect(maps.Keys(want)), "orders.csv", ".git/a.csv", ".git/b.csv")...)
	require.NoError(t, os.WriteFile("clicks.log.md5", []byte("d41d8cd9"), 0o600))
	require.NoError(t, os.Symlink(".git", "linked"))
	require.NoError(t, os.Symlink("nowhere", "lost.csv"))
	maps.Copy(want, map[string]string{
		".git": "hidden", "clicks.log.md5": "its name", "linked": "link to a folder", "lost.csv": "link to nothing",
	})

	found, reasons := find(t, ".")
	assert.Equal(t, []string{"orders.csv"}, found)
	assert.Len(t, reasons, len(want))
	for name, reason := range want {
		assert.Contains(t, reasons[name], reason, name)
	}
	found, _ = find(t, "orders.csv.old")
	assert.Equal(t, []string{"orders.csv.old"}, found, "a file that is named is read")
}

func TestAFolderWithNothingToReadSaysWhatItHolds(t *testing.T) {
	inFolderWith(t, "in/orders.csv.tmp")
	_, _, err := input.Find([]string{"in"}, nil)
	assert.ErrorContains(t, err, "Left out in/orders.csv.tmp: it may be half written")
}

func TestAFolderIsReadInNaturalOrder(t *testing.T) {
	names := strings.Fields(`2026/9/a.csv 2026/10/a.csv export_2.csv export_09.csv export_9.csv export_10.csv
		export_99999999999999999999.csv export_100000000000000000000.csv products.csv`)
	inFolderWith(t, names...)
	found, _ := find(t, ".")
	assert.Equal(t, names, found)
}

func TestOnlyAShellsOrderOfArgumentsIsChanged(t *testing.T) {
	for typed, want := range map[string]string{
		"e1 e10 e2 e9":           "e1 e2 e9 e10",
		"z e10 e9 a":             "z e9 e10 a",
		"10/a 10/b 9/a 9/b":      "9/a 9/b 10/a 10/b",
		"o10 o9 e10 e9":          "o9 o10 e9 e10",
		"e9 e10":                 "e9 e10",
		"e3 e2 e1":               "e3 e2 e1",
		"e2 e10 e9":              "e2 e10 e9",
		"e10 fix e9":             "e10 fix e9",
		"e10.csv e9.corrections": "e10.csv e9.corrections",
	} {
		inFolderWith(t, strings.Fields(typed)...)
		found, _ := find(t, strings.Fields(typed)...)
		assert.Equal(t, want, strings.Join(found, " "))
	}
}
