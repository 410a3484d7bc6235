package tail_test

import (
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"recs/internal/events/normalize"
	"recs/internal/events/tail"
	"recs/internal/files/input"
)

// rig is a log in a folder of its own, its writer, its rotation and its follower.
type rig struct {
	t              require.TestingT
	path, stateDir string
	log            *tail.Log
	// clock dates each write. It starts in the past, so that no file seems to be still being written.
	clock time.Time
	tick  time.Duration
}

func newRig(t require.TestingT, dir string) *rig {
	r := &rig{
		t:        t,
		path:     filepath.Join(dir, "clicks.log"),
		stateDir: filepath.Join(dir, "state"),
		clock:    time.Now().Add(-24 * time.Hour),
		tick:     time.Minute,
	}
	r.write("")
	return r
}

func (r *rig) start() {
	log, err := tail.Open(r.path, r.stateDir, "key")
	require.NoError(r.t, err)
	r.log = log
}

func (r *rig) stop() {
	if r.log != nil {
		r.log.Close()
		r.log = nil
	}
}

func (r *rig) date(path string, at time.Time) { require.NoError(r.t, os.Chtimes(path, at, at)) }

func (r *rig) touch(path string) {
	r.clock = r.clock.Add(r.tick)
	r.date(path, r.clock)
}

func (r *rig) write(text string) { r.appendTo(r.path, text) }

func (r *rig) appendTo(path, text string) {
	file, err := os.OpenFile(path, os.O_CREATE|os.O_APPEND|os.O_WRONLY, 0o600)
	require.NoError(r.t, err)
	_, err = file.WriteString(text)
	require.NoError(r.t, errors.Join(err, file.Close()))
	r.touch(path)
}

func (r *rig) content(path string) []byte {
	content, err := os.ReadFile(path)
	require.NoError(r.t, err)
	return content
}

func (r *rig) numbered(number int) string { return fmt.Sprint(r.path, ".", number) }

// shift makes room for clicks.log.1, as logrotate does.
func (r *rig) shift() {
	older, err := filepath.Glob(r.path + ".*")
	require.NoError(r.t, err)
	for number := len(older); number > 0; number-- {
		for _, suffix := range []string{"", ".gz"} {
			err := os.Rename(r.numbered(number)+suffix, r.numbered(number+1)+suffix)
			if !errors.Is(err, fs.ErrNotExist) {
				require.NoError(r.t, err)
			}
		}
	}
}

func gzipped(content []byte) []byte {
	var packed bytes.Buffer
	packer, _ := gzip.NewWriterLevel(&packed, gzip.BestSpeed)
	_, _ = packer.Write(content)
	_ = packer.Close()
	return packed.Bytes()
}

// compress keeps the file's time as gzip does, or gives it a new one as logging libraries do.
func (r *rig) compress(path string, keepTime bool) {
	info, err := os.Stat(path)
	require.NoError(r.t, err)
	require.NoError(r.t, os.WriteFile(path+".gz", gzipped(r.content(path)), 0o600))
	r.touch(path + ".gz")
	if keepTime {
		r.date(path+".gz", info.ModTime())
	}
	require.NoError(r.t, os.Remove(path))
}

func (r *rig) rename() {
	r.shift()
	require.NoError(r.t, os.Rename(r.path, r.numbered(1)))
}

func (r *rig) copyTruncate() {
	r.shift()
	r.appendTo(r.numbered(1), string(r.content(r.path)))
	require.NoError(r.t, os.Truncate(r.path, 0))
	r.touch(r.path)
}

var rotations = map[string]func(*rig){
	"rename":                    (*rig).rename,
	"rename and gzip":           func(r *rig) { r.rename(); r.compress(r.numbered(1), true) },
	"rename and compress anew":  func(r *rig) { r.rename(); r.compress(r.numbered(1), false) },
	"copytruncate":              (*rig).copyTruncate,
	"copytruncate and compress": func(r *rig) { r.copyTruncate(); r.compress(r.numbered(1), true) },
}

func (r *rig) drain() []input.Record {
	var records []input.Record
	require.NoError(r.t, r.log.Drain(func(batch []input.Record) error {
		records = append(records, batch...)
		return nil
	}))
	return records
}

// drained spells each new record as "line:n", or "line!" if it is bad.
func (r *rig) drained() string {
	var spelt []string
	for _, record := range r.drain() {
		if record.Err != nil {
			spelt = append(spelt, fmt.Sprint(record.Line, "!"))
		} else {
			spelt = append(spelt, fmt.Sprint(record.Line, ":", gjson.Get(record.JSON, "n").Raw))
		}
	}
	return strings.Join(spelt, " ")
}

// imported is what an import of the log and all its rotated files reads.
func (r *rig) imported() []input.Record {
	paths, err := filepath.Glob(r.path + "*")
	require.NoError(r.t, err)
	isRecord := normalize.New(normalize.Config{}, input.Options{}).IsRecord
	var records []input.Record
	for _, path := range paths {
		file := &input.File{Name: path}
		require.NoError(r.t, file.Records(input.Options{}, isRecord, func(record input.Record) error {
			record.JSON = strings.Clone(record.JSON)
			records = append(records, record)
			return nil
		}))
	}
	return records
}

// numbers is a line for each.
func numbers(ns ...int) string {
	var text strings.Builder
	for _, n := range ns {
		fmt.Fprintf(&text, "{\"n\":%d}\n", n)
	}
	return text.String()
}
