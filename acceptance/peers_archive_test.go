//go:build peers

package acceptance_test

import (
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"recs/internal/events/archive"
	"recs/internal/events/remote"
	"recs/internal/testkit/peers"
)

// archivePeer is a real HDFS or S3.
type archivePeer interface {
	URL(folder string) string
	Files(tb testing.TB, folder string) map[string]string
	Kill()
	Restart()
}

func TestPeerArchiveInHDFS(t *testing.T) {
	t.Parallel()
	checkRemoteArchive(t, peers.StartHDFS(t))
}

func TestPeerArchiveInS3(t *testing.T) {
	t.Parallel()
	seaweed := peers.StartSeaweed(t)
	checkRemoteArchive(t, seaweed)
	t.Run("old versions", func(t *testing.T) {
		require.NoError(t, seaweed.Client.EnableVersioning(t.Context(), peers.S3Bucket))
		checkForgetReachesUploads(t, seaweed, "versioned")
	})
	t.Run("wrong key", func(t *testing.T) {
		s := uploadingShop(t)
		s.env["AWS_SECRET_ACCESS_KEY"] = "not-the-secret"
		refusal := s.fails(exitFailed, "replay", seaweed.URL("versioned"))
		assert.Contains(t, refusal, "signature")
		assert.NotContains(t, refusal, "not-the-secret")
	})
}

func TestPeerArchiveNamesKerberos(t *testing.T) {
	t.Parallel()
	url := "hdfs://" + peers.StartKerberosGate(t) + "/events"
	assert.Contains(t, offlineShop(t).fails(exitFailed, "import", "events", url, "--dry-run"), "Kerberos")
}

func checkRemoteArchive(t *testing.T, peer archivePeer) {
	t.Run("store", func(t *testing.T) { checkStore(t, peer) })
	t.Run("forget", func(t *testing.T) { checkForgetReachesUploads(t, peer, "forget") })
	t.Run("faults", func(t *testing.T) { checkUploadsSurviveFaults(t, peer) })
}

func uploadingShop(t *testing.T) *shop {
	s := newShop(t)
	s.env["AWS_ACCESS_KEY_ID"] = peers.S3AccessKey
	s.env["AWS_SECRET_ACCESS_KEY"] = peers.S3SecretKey
	s.env["AWS_EC2_METADATA_DISABLED"] = "true"
	s.ok("setup")
	s.dataDir()
	return s
}

func sectionOf(text string) *io.SectionReader {
	return io.NewSectionReader(strings.NewReader(text), 0, int64(len(text)))
}

func checkStore(t *testing.T, peer archivePeer) {
	ctx := t.Context()
	keys := map[string]string{"AWS_ACCESS_KEY_ID": peers.S3AccessKey, "AWS_SECRET_ACCESS_KEY": peers.S3SecretKey}
	uploads, err := remote.Open(peer.URL("store"), func(name string) string { return keys[name] })
	require.NoError(t, err)
	store := uploads.Store
	file := remote.Object{Name: "2026/03/02/09/events.jsonl"}
	_, err = store.Open(ctx, file)
	require.ErrorIs(t, err, fs.ErrNotExist)

	// It spans several of HDFS's blocks.
	kept := strings.Repeat(strings.Repeat("x", 999)+"\n", 2500)
	require.NoError(t, store.Put(ctx, file, sectionOf("ann\nbob\ncy\n"+kept)))
	stale, err := store.List(ctx)
	require.NoError(t, err)
	require.Len(t, stale, 1)
	var scrubs sync.WaitGroup
	for _, customer := range []string{"ann", "bob", "cy"} {
		scrubs.Go(func() {
			assert.Empty(t, uploads.Scrub(ctx, func(line string) bool { return line == customer }).Unreached)
		})
	}
	scrubs.Wait()
	require.ErrorIs(t, store.Put(ctx, stale[0], sectionOf("ann\n")), remote.ErrChanged)

	empty := remote.Object{Name: "2026/03/02/10/events.jsonl"}
	require.NoError(t, store.Put(ctx, empty, sectionOf("")))
	assert.True(t, maps.Equal(map[string]string{file.Name: kept, empty.Name: ""}, peer.Files(t, "store")))
	for _, object := range []remote.Object{file, file, empty} {
		require.NoError(t, store.Remove(ctx, object))
	}
	left, err := store.List(ctx)
	require.NoError(t, err)
	assert.Empty(t, left)
}

func (s *shop) awaitUploadsRemoved() {
	eventually(s.t, "every file is uploaded and removed", func() bool {
		files, err := archive.List(archive.Dir(s.dataDir()))
		return err == nil && len(files) == 0
	})
}

func checkForgetReachesUploads(t *testing.T, peer archivePeer, folder string) {
	s := uploadingShop(t)
	flags := []string{"--archive-url", peer.URL(folder), "--roll-after", "200ms"}
	everyone := func(round string) string {
		var events []string
		for _, customer := range []string{"gone-running", "gone-stopped", "gone-removed", "stays"} {
			events = append(events, view(round+customer, customer, "p"))
		}
		return strings.Join(events, "\n")
	}
	keeping := s.serve(flags...)
	keeping.postTrusted(everyone("a"))
	moving := s.serve(with(flags, "--remove-uploaded", "--data-dir", filepath.Join(s.dir, "moving"))...)
	moving.postTrusted(everyone("b"))
	keeping.drain()
	moving.drain()
	assert.Len(t, s.ok("customer", "stays").Get("archived").Array(), 2)

	s.ok("forget", "gone-running")
	keeping.drainAndStop()
	moving.drainAndStop()
	assert.EqualValues(t, 2, s.ok("forget", "gone-stopped").Get("archive_events").Int())
	for _, collector := range s.ok("collectors").Get("collectors").Array() {
		s.ok("collectors", "remove", collector.Get("id").Str)
	}
	s.checkGone("gone-running", "gone-stopped", peers.S3SecretKey, peers.S3AccessKey)
	require.NoError(t, os.RemoveAll(s.dataDir()))
	assert.EqualValues(t, 2, s.ok("forget", "gone-removed").Get("archive_events").Int())

	everything := strings.Join(slices.Collect(maps.Values(peer.Files(t, folder))), "")
	assert.NotContains(t, everything, "gone-")
	assert.Equal(t, 2, strings.Count(everything, "\n"))
}

// uploadedEvents counts the lines by a key of their events. Every file must be closed, whole, and in its hour's folder.
func uploadedEvents(t *testing.T, files map[string]string, key string) map[string]int {
	counts := make(map[string]int)
	for name, content := range files {
		require.Regexp(t, `^\d{4}/\d\d/\d\d/\d\d/events-[^/]*\.jsonl$`, name)
		for line := range strings.Lines(content) {
			require.True(t, gjson.Valid(line), "%s: %q", name, line)
			counts[gjson.Get(line, "event."+key).Str]++
		}
	}
	return counts
}

func checkUploadsSurviveFaults(t *testing.T, peer archivePeer) {
	s := uploadingShop(t)
	url := peer.URL("faults")
	flags := []string{"--archive-url", url, "--roll-after", "100ms", "--remove-uploaded"}
	// The first life leaves files from before the flag was given.
	load := startSenders(s.serve("--roll-after", "100ms"))
	for life := range 8 {
		load.awaitMore(t, int64(200+50*life))
		load.service.Load().end(syscall.SIGKILL)
		load.service.Store(s.serve(flags...))
	}
	peer.Kill()
	load.awaitMore(t, 200)
	load.finish()
	s.dropLeases()
	web := load.service.Load()
	eventually(t, "the outage shows", func() bool {
		return s.ok("collectors").Get("collectors.0.upload.failure").Exists()
	})
	assert.NotEqual(t, "0", web.metric("recs_archive_upload_lag_seconds"))
	assert.Contains(t, s.run("status").stderr, "files to upload to "+url)
	assert.Contains(t, s.fails(exitFailed, "forget", "nobody"), url)

	peer.Restart()
	s.awaitUploadsRemoved()
	web.drainAndStop()
	assert.NotContains(t, web.stderr.String(), peers.S3SecretKey)
	counts := uploadedEvents(t, peer.Files(t, "faults"), "id")
	for _, id := range load.acknowledgedIDs {
		require.Equal(t, 1, counts[id], id)
	}
	t.Logf("%d events were acknowledged, and %d uploaded", len(load.acknowledgedIDs), len(counts))
	assert.Equal(t, len(counts), s.count(s.Events()))

	assert.EqualValues(t, len(counts), s.ok("replay").Get("read").Int())
	for _, command := range [][]string{{"replay", url}, {"import", "events", url}} {
		refilled := uploadingShop(t)
		refilled.ok(command...)
		assert.Equal(t, len(counts), refilled.count(refilled.Events()), fmt.Sprint(command))
	}
}

func TestPeerArchiveInHDFSHasWhatFlumeSentAcrossKills(t *testing.T) {
	t.Parallel()
	hdfs := peers.StartHDFS(t)
	s := uploadingShop(t)
	web, acknowledged := s.takeFlumeAcrossKills(5*time.Millisecond,
		"--archive-url", hdfs.URL("searchevents"), "--remove-uploaded", "--roll-after", "200ms")
	s.awaitUploadsRemoved()
	web.drainAndStop()

	s.checkIndexedOnce(acknowledged)
	counts := uploadedEvents(t, hdfs.Files(t, "searchevents"), "body.eventid")
	assert.True(t, slices.Equal(acknowledged, slices.Sorted(maps.Keys(counts))))
	for id, count := range counts {
		require.Equal(t, 1, count, id)
	}
}
