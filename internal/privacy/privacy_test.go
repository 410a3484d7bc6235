package privacy

import (
	"context"
	"net/http"
	"os"
	"path/filepath"
	"testing"
	"testing/synctest"
	"time"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"recs/internal/base/advice"
	"recs/internal/cluster"
	"recs/internal/events/archive"
	"recs/internal/events/datadir"
	"recs/internal/lists/settings"
	"recs/internal/privacy/pseudonym"
	"recs/internal/storage"
)

const (
	annsLine = `{"recs":1,"received":"2026-03-02T09:00:00Z","event":{"customer_id":"ann"}}`
	bobsLine = `{"recs":1,"received":"2026-03-02T09:00:00Z","event":{"customer_id":"bob"}}`
)

func archiveFile(dataDir string) string {
	return filepath.Join(archive.Dir(dataDir), "2026/03/02/09/events.jsonl")
}

func writeEvents(t *testing.T, path string) {
	t.Helper()
	require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o700))
	require.NoError(t, os.WriteFile(path, []byte(annsLine+"\n"+bobsLine+"\n"), 0o600))
}

// newDataDir is a collector's folder with an event of Ann's and one of Bob's.
func newDataDir(t *testing.T, id string) string {
	t.Helper()
	dir := t.TempDir()
	require.NoError(t, datadir.Label{ID: id}.Save(dir))
	writeEvents(t, archiveFile(dir))
	return dir
}

func listed(id string, entry storage.Collector) storage.Collectors {
	return storage.Collectors{ByID: map[string]storage.Collector{id: entry}}
}

// collectorsFunc gives the collectors as they are at each moment.
type collectorsFunc func() storage.Collectors

func (f collectorsFunc) Load(context.Context) (storage.Collectors, error) {
	return f(), nil
}

func scrubAnn(t *testing.T, request Request, collectors collectorsFunc) datadir.Scrubbed {
	t.Helper()
	var tombstones storage.Tombstones
	tombstones.Forget("ann", false)
	scrub := folderScrub{collectors: collectors, request: request, tombstones: &tombstones, before: collectors()}
	scrubbed, err := scrub.run(t.Context())
	require.NoError(t, err)
	return scrubbed
}

func TestAFolderIsKnownByItsLabelAndNotByItsPath(t *testing.T) {
	here, mounted := newDataDir(t, "a"), newDataDir(t, "b")
	collectors := storage.Collectors{ByID: map[string]storage.Collector{
		"a": {Folder: here},
		"b": {Folder: here},
		"c": {Folder: here},
	}}
	pathsWith := func(dataDir string) map[string]string {
		folders, err := findFolders(collectors, dataDir)
		require.NoError(t, err)
		paths := make(map[string]string)
		for _, f := range folders {
			paths[f.id] += f.path
		}
		return paths
	}
	assert.Equal(t, map[string]string{"a": here, "b": "", "c": ""}, pathsWith(here))
	assert.Equal(t, map[string]string{"a": here, "b": mounted, "c": ""}, pathsWith(mounted))
	unlisted := newDataDir(t, "d")
	assert.Equal(t, unlisted, pathsWith(unlisted)["d"])
}

func TestARemoteArchiveThatWasDeclaredGoneIsNotLookedFor(t *testing.T) {
	const url = "hdfs://127.0.0.1:9/events"
	dir := t.TempDir()
	require.NoError(t, datadir.Label{ID: "one", ArchiveURL: url}.Save(dir))
	neverRegistered := folder{path: dir}
	assert.Equal(t, []string{url}, findUploads(storage.Collectors{}, []folder{neverRegistered}, Request{}))

	stopped := folder{path: dir, entry: storage.Collector{Upload: storage.Upload{URL: url}}}
	stillListed := storage.Collectors{ArchiveURLs: []string{url}}
	assert.Equal(t, []string{url}, findUploads(stillListed, []folder{stopped}, Request{}))
	assert.Empty(t, findUploads(storage.Collectors{}, []folder{stopped}, Request{}))
}

func TestAStoppedCollectorsFolderIsScrubbedFromHere(t *testing.T) {
	dir := newDataDir(t, "a")
	scrubbed := scrubAnn(t, Request{}, func() storage.Collectors { return listed("a", storage.Collector{Folder: dir}) })
	assert.Equal(t, datadir.Scrubbed{Erased: 1}, scrubbed)
	left, err := os.ReadFile(archiveFile(dir))
	require.NoError(t, err)
	assert.Equal(t, bobsLine+"\n", string(left))
}

func TestARunningCollectorIsWaitedForWhileItShowsSignsOfLife(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		began := time.Now()
		scrubbed := scrubAnn(t, Request{Wait: time.Hour}, func() storage.Collectors {
			elapsed := time.Since(began)
			entry := storage.Collector{Host: "web", Running: true, Heartbeat: int64(elapsed.Seconds())}
			entry.Scrub = storage.Scrub{Erased: 10}
			if elapsed > 2*storage.DefaultLapse {
				entry.Scrub = storage.Scrub{Revision: 1, Erased: 14, Unreached: []string{"march.xz"}}
			}
			return listed("a", entry)
		})
		assert.EqualValues(t, 4, scrubbed.Erased)
		assert.Equal(t, []string{"on web, march.xz"}, scrubbed.WordUnreached(advice.AsFlag))
	})
}

func TestACollectorThatWillNotScrubIsUnreached(t *testing.T) {
	inUse := newDataDir(t, "a")
	lock, err := archive.Take(inUse)
	require.NoError(t, err)
	defer func() { require.NoError(t, lock.Release()) }()

	for _, c := range []struct {
		entry storage.Collector
		wait  time.Duration
		want  string
	}{
		{entry: storage.Collector{}, wait: time.Hour, want: "recs collectors remove a"},
		{entry: storage.Collector{Running: true}, wait: time.Hour, want: "it is not running"},
		{entry: storage.Collector{Running: true}, wait: time.Second, want: "still scrubbing its files after 1s"},
		{entry: storage.Collector{Running: true, Folder: inUse}, wait: time.Hour, want: "does not answer"},
	} {
		synctest.Test(t, func(t *testing.T) {
			scrubbed := scrubAnn(t, Request{Wait: c.wait}, func() storage.Collectors { return listed("a", c.entry) })
			require.Len(t, scrubbed.Unreached, 1)
			assert.ErrorContains(t, scrubbed.Unreached[0], c.want)
		})
	}
}

func TestTheWayToAQueueWithinACopyIsWordedForTheCaller(t *testing.T) {
	backup := t.TempDir()
	writeEvents(t, filepath.Join(archive.QueueDir(filepath.Join(backup, "web")), "events.jsonl"))
	request := Request{Archives: []string{backup}}
	scrubbed := scrubAnn(t, request, func() storage.Collectors { return storage.Collectors{} })

	require.Len(t, scrubbed.Unreached, 1)
	assert.Contains(t, scrubbed.WordUnreached(request.spelling())[0], "with `archive` while")
	request.Spelling = advice.AsFlag
	assert.Contains(t, scrubbed.WordUnreached(request.spelling())[0], "with --archive while")
}

func TestHoldingsHaveOnlyTheCustomersLinesAndOwnUpToUnseenFolders(t *testing.T) {
	var holdings Holdings
	elsewhere := listed("b", storage.Collector{Host: "web", Folder: filepath.Join(t.TempDir(), "absent")})
	request := Request{DataDir: newDataDir(t, "a")}
	require.NoError(t, holdings.readArchives(t.Context(), elsewhere, request, sameCustomer("k", "ann")))
	assert.Equal(t, []jsontext.Value{jsontext.Value(annsLine)}, holdings.Archived)
	require.Len(t, holdings.Unreached, 1)
	assert.Contains(t, holdings.Unreached[0], "on web): its folder cannot be seen from here")
}

// readOnly is some documents, for a user who may not refresh them.
type readOnly []string

func (readOnly) Refresh(context.Context) error {
	return &cluster.Error{Status: http.StatusForbidden}
}

func (r readOnly) EachSource(_ context.Context, _ cluster.Query, visit func(string)) error {
	for _, source := range r {
		visit(source)
	}
	return nil
}

func TestDocumentsAreOldestFirstEvenForAUserWhoMayOnlyRead(t *testing.T) {
	const older, newer = `{"@timestamp":"2026-03-02T10:00:00+02:00"}`, `{"@timestamp":"2026-03-02T09:00:00Z"}`
	values, err := oldestFirst(t.Context(), readOnly{newer, older}, cluster.Query{})
	require.NoError(t, err)
	assert.Equal(t, []jsontext.Value{jsontext.Value(older), jsontext.Value(newer)}, values)
}

func TestACustomerIsExcludedByKeptOrGivenSettingsInAnyDisguise(t *testing.T) {
	const key pseudonym.Key = "k"
	var kept settings.Settings
	kept.ExcludeCustomers = []string{key.Pseudonym("ann@shop.example")}
	change := func(given *settings.Settings) { given.ExcludeCustomers = []string{"bob"} }
	for customer, want := range map[string]bool{"ANN@shop.example": true, "bob": true, "cy": false} {
		assert.Equal(t, want, Request{Customer: customer, Change: change}.isExcludedUnder(kept, key), customer)
	}
}
