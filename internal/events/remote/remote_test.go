package remote_test

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"maps"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"recs/internal/events/archive"
	"recs/internal/events/remote"
)

const (
	first  = "2020/03/02/09/events-20200302T090000000000-aaaaaa.jsonl"
	second = "2020/03/02/10/events-20200302T100000000000-bbbbbb.jsonl"
)

// memory is a store whose tags are its files' contents.
type memory struct {
	files map[string]string
	puts  int
	// onPut may fail a put, or change what is stored.
	onPut func(name, content string) (string, error)
}

func newMemory() (*memory, *remote.Archive) {
	store := &memory{files: make(map[string]string)}
	return store, remote.New(&url.URL{Scheme: "s3", Host: "bucket", Path: "/"}, store)
}

func (m *memory) List(context.Context) ([]remote.Object, error) {
	var objects []remote.Object
	for _, name := range slices.Sorted(maps.Keys(m.files)) {
		objects = append(objects, remote.Object{Name: name, Tag: m.files[name]})
	}
	return objects, nil
}

func (*memory) ListOld(context.Context) ([]remote.Object, error) { return nil, nil }

func (m *memory) Open(_ context.Context, object remote.Object) (io.ReadCloser, error) {
	content, ok := m.files[object.Name]
	if !ok {
		return nil, fs.ErrNotExist
	}
	return io.NopCloser(strings.NewReader(content)), nil
}

func (m *memory) Put(_ context.Context, object remote.Object, content *io.SectionReader) error {
	sent, err := io.ReadAll(content)
	if err != nil {
		return err
	}
	stored := string(sent)
	if m.onPut != nil {
		stored, err = m.onPut(object.Name, stored)
		if err != nil {
			return err
		}
	}
	if object.Tag != "" && object.Tag != m.files[object.Name] {
		return remote.ErrChanged
	}
	m.puts++
	m.files[object.Name] = stored
	return nil
}

func (m *memory) Remove(_ context.Context, object remote.Object) error {
	delete(m.files, object.Name)
	return nil
}

func closeFile(t *testing.T, dataDir, name, content string) string {
	t.Helper()
	path := filepath.Join(archive.Dir(dataDir), name)
	require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o700))
	require.NoError(t, os.WriteFile(path, []byte(content), 0o600))
	return path
}

func TestClosedFilesAreUploadedOnceAndAgainWhenScrubbed(t *testing.T) {
	store, uploads := newMemory()
	dataDir := t.TempDir()
	closeFile(t, dataDir, first, "ann\nbob\n")
	closeFile(t, dataDir, second+archive.OpenSuffix, "open\n")
	require.NoError(t, remote.NewUploader(uploads, dataDir, false).Upload(t.Context()))
	// As after a kill between the upload and its entry in the ledger.
	require.NoError(t, os.RemoveAll(filepath.Join(dataDir, "uploaded")))
	uploader := remote.NewUploader(uploads, dataDir, false)
	require.NoError(t, uploader.Upload(t.Context()))
	assert.Equal(t, 1, store.puts)

	require.NoError(t, uploader.Exclusively(t.Context(), func() { closeFile(t, dataDir, first, "bob\n") }))
	require.NoError(t, uploader.Upload(t.Context()))
	assert.Equal(t, map[string]string{first: "bob\n"}, store.files)
}

func TestAFileThatDidNotArriveWholeStaysAndHoldsUpNoOther(t *testing.T) {
	store, uploads := newMemory()
	store.onPut = func(_, content string) (string, error) { return strings.Replace(content, "ann", "anx", 1), nil }
	dataDir := t.TempDir()
	damaged := closeFile(t, dataDir, first, "ann\n")
	whole := closeFile(t, dataDir, second, "bob\n")
	uploader := remote.NewUploader(uploads, dataDir, true)
	for range 2 {
		require.ErrorContains(t, uploader.Upload(t.Context()), "differs")
	}
	assert.FileExists(t, damaged)
	assert.NoFileExists(t, whole)
	assert.EqualValues(t, 1, uploader.Lag().Files)
	assert.Contains(t, uploader.Lag().Failure, "differs")
}

func TestRetentionSparesWhatIsNotUploadedAndWhatIsNotOurs(t *testing.T) {
	const flumes = "2020/03/02/09/searchevents.1583139600000"
	store, uploads := newMemory()
	store.files[flumes] = "theirs"
	dataDir := t.TempDir()
	uploaded := closeFile(t, dataDir, first, "ann\n")
	uploader := remote.NewUploader(uploads, dataDir, false)
	require.NoError(t, uploader.Upload(t.Context()))
	waiting := closeFile(t, dataDir, second, "bob\n")

	_, err := uploader.Expire(t.Context(), time.Now())
	require.NoError(t, err)
	assert.NoFileExists(t, uploaded)
	assert.FileExists(t, waiting)
	assert.Equal(t, map[string]string{flumes: "theirs"}, store.files)
}

func TestAScrubWaitsForTheUploadInFlight(t *testing.T) {
	store, uploads := newMemory()
	dataDir := t.TempDir()
	closeFile(t, dataDir, first, "ann\n")
	uploader := remote.NewUploader(uploads, dataDir, false)
	store.onPut = func(_, content string) (string, error) {
		ctx, cancel := context.WithTimeout(t.Context(), 10*time.Millisecond)
		defer cancel()
		return content, uploader.Exclusively(ctx, func() {})
	}
	assert.ErrorIs(t, uploader.Upload(t.Context()), context.DeadlineExceeded)
}

func TestAScrubBringsBackNobodyWhomAnotherHasErased(t *testing.T) {
	store, uploads := newMemory()
	store.files[first] = "ann\nbob\ncy\n"
	store.onPut = func(_, content string) (string, error) {
		store.files[first] = "ann\ncy\n"
		return content, nil
	}
	isAnn := func(line string) bool { return line == "ann" }
	assert.Empty(t, uploads.Scrub(t.Context(), isAnn).Unreached)
	assert.Equal(t, "cy\n", store.files[first])

	store.files[first] = "ann\n"
	store.files["march.tar"] = "packed"
	store.onPut = func(string, string) (string, error) { return "", errors.New("denied") }
	assert.Len(t, uploads.Scrub(t.Context(), isAnn).Unreached, 2)
}

func TestAURLIsSpeltInOneWayAndNeverShowsASecret(t *testing.T) {
	env := map[string]string{
		"AWS_ACCESS_KEY_ID":     "id",
		"AWS_SECRET_ACCESS_KEY": "hush",
		"AWS_ENDPOINT_URL":      "http://127.0.0.1:9/",
	}
	getenv := func(name string) string { return env[name] }
	for given, want := range map[string]string{
		"s3://bucket/a//b/":           "s3://bucket/a/b?endpoint=http://127.0.0.1:9",
		"hdfs://recs@127.0.0.1:9/a/.": "hdfs://recs@127.0.0.1:9/a",
	} {
		opened, err := remote.Open(given, getenv)
		require.NoError(t, err)
		assert.Equal(t, want, opened.URL())
	}
	for _, bad := range []string{
		"s3://id:hush@bucket/a", "s3://id:hush/x@bucket/a", "s3://bucket/a?secret=hush", "hdfs://me:hush@127.0.0.1/a",
		"s3://bucket/a?endpoint=http://id:hush@127.0.0.1", "gs://bucket/a", "hdfs:///a", "/a",
	} {
		_, err := remote.Open(bad, getenv)
		require.Error(t, err, bad)
		assert.NotContains(t, err.Error(), "hush")
	}
	clear(env)
	_, err := remote.Open("s3://bucket/a?endpoint=http://127.0.0.1:9", getenv)
	assert.ErrorContains(t, err, "AWS_ACCESS_KEY_ID")
}
