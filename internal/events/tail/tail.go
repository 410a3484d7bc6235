// Package tail follows a log across rotation and restarts. A line may be delivered twice, never not at all.
package tail

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/zeebo/xxh3"

	"recs/internal/input"
)

const chunkBytes = 4 << 20

// Deliver takes whole lines, and the number of the first. If it fails they come again.
type Deliver func(lines string, firstLine int) error

// place is how far a log was read. A file is known by its first line, which survives renaming, copying and compression.
type place struct {
	Head   uint64    `json:"head"`
	Offset int64     `json:"offset"`
	Lines  int       `json:"lines"`
	At     time.Time `json:"at"`
}

// Log is a followed file.
type Log struct {
	path, statePath string
	place           place
	// file stays open, so that its end can be read wherever it is moved.
	file *os.File
}

// Open resumes where the last reader with the same path and key stopped. The log need not exist yet.
func Open(path, stateDir, key string) (*Log, error) {
	absolute, err := filepath.Abs(path)
	if err == nil {
		_, err = os.Stat(filepath.Dir(absolute))
	}
	if err := errors.Join(err, os.MkdirAll(stateDir, 0o700)); err != nil {
		return nil, err
	}
	l := &Log{path: absolute, statePath: filepath.Join(stateDir, fmt.Sprintf("follow-%016x", xxh3.HashString(key+absolute)))}
	// Without a readable place the log is read from its start.
	if saved, err := os.ReadFile(l.statePath); err != nil || json.Unmarshal(saved, &l.place) != nil {
		l.place = place{At: time.Now()}
	}
	return l, l.save()
}

// Close releases the file.
func (l *Log) Close() {
	if l.file != nil {
		_ = l.file.Close()
	}
}

// headOf is 0 until the first line is whole.
func headOf(content *bufio.Reader) uint64 {
	start, _ := content.Peek(content.Size())
	line, _, whole := strings.Cut(string(start), "\n")
	if !whole && len(start) < content.Size() {
		return 0
	}
	return xxh3.HashString(line[:min(len(line), 1024)]) | 1
}

func from(file *os.File, offset int64) *bufio.Reader {
	return bufio.NewReader(io.NewSectionReader(file, offset, 1<<62))
}

// holdsPlace reports whether a file is the one that the place is in.
func (l *Log) holdsPlace(file *os.File) bool {
	info, err := file.Stat()
	return err == nil && info.Size() >= l.place.Offset && l.place.Head != 0 && headOf(from(file, 0)) == l.place.Head
}

// Drain delivers every whole line that is new.
func (l *Log) Drain(deliver Deliver) error {
	current, err := os.Open(l.path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	// Opened first, so that a writer who has moved on to it has finished with the old file.
	var head uint64
	if current != nil {
		defer func() { _ = current.Close() }()
		head = headOf(from(current, 0))
	}
	if l.file != nil && l.holdsPlace(l.file) {
		if err := l.read(from(l.file, l.place.Offset), head == l.place.Head, deliver); err != nil {
			return err
		}
	}
	if current == nil || !l.holdsPlace(current) {
		if err := l.catchUp(deliver); err != nil || head == 0 {
			return err
		}
		l.place = place{Head: head, At: l.place.At}
	}
	current, l.file = l.file, current
	return l.read(from(l.file, l.place.Offset), true, deliver)
}

// catchUp reads the rotated files that were written to since the place was saved, oldest first.
func (l *Log) catchUp(deliver Deliver) error {
	now := time.Now()
	dir, name := filepath.Split(l.path)
	extension := filepath.Ext(name)
	rotated := regexp.MustCompile(`^` + regexp.QuoteMeta(strings.TrimSuffix(name, extension)) + `(` + regexp.QuoteMeta(extension) + `)?[._-](old|\d[\dT._:-]*)(` + regexp.QuoteMeta(extension) + `)?(\.gz|\.zst)?$`)
	entries, err := os.ReadDir(dir)
	var files []fs.FileInfo
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && rotated.MatchString(entry.Name()) && !info.ModTime().Before(l.place.At.Add(-time.Second)) {
			files = append(files, info)
		}
	}
	slices.SortFunc(files, func(a, b fs.FileInfo) int { return a.ModTime().Compare(b.ModTime()) })
	began := l.place
	for _, info := range files {
		if err != nil {
			break
		}
		err = (&input.File{Name: filepath.Join(dir, info.Name())}).Bytes(func(content *bufio.Reader) error {
			head := headOf(content)
			if head == 0 {
				return nil
			}
			if l.place = began; head != began.Head {
				l.place = place{Head: head, At: began.At}
			}
			if _, err := io.CopyN(io.Discard, content, l.place.Offset); err != nil && !errors.Is(err, io.EOF) {
				return err
			}
			return l.read(content, false, deliver)
		})
	}
	if err == nil {
		l.place.At = now
	}
	return err
}

// read saves the place after each delivery. The place's time moves only once the
// file under the log's own name is read to its end, so that a restart passes over no rotated file.
func (l *Log) read(content *bufio.Reader, live bool, deliver Deliver) error {
	began := time.Now()
	for ended := false; !ended; {
		var chunk strings.Builder
		lines := 0
		for chunk.Len() < chunkBytes && !ended {
			line, err := content.ReadString('\n')
			if ended = err != nil; ended && !errors.Is(err, io.EOF) {
				return err
			} else if !ended {
				chunk.WriteString(line)
				lines++
			}
		}
		if lines == 0 {
			return nil
		}
		if err := deliver(chunk.String(), l.place.Lines+1); err != nil {
			return err
		}
		if l.place.Offset, l.place.Lines = l.place.Offset+int64(chunk.Len()), l.place.Lines+lines; ended && live {
			l.place.At = began
		}
		if err := l.save(); err != nil {
			return err
		}
	}
	return nil
}

func (l *Log) save() error {
	saved, err := json.Marshal(l.place)
	if err := errors.Join(err, os.WriteFile(l.statePath+".tmp", saved, 0o600)); err != nil {
		return err
	}
	return os.Rename(l.statePath+".tmp", l.statePath)
}
