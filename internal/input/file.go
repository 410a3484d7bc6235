// Package input reads the files that people bring: tables and JSON records,
// compressed or not. It knows nothing of what the columns mean.
package input

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync/atomic"
	"time"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// The limits on any input.
const (
	MaxRowBytes      = 1 << 20
	MaxDepth         = 32
	MaxColumns       = 2000
	MaxWorkbookBytes = 2 << 30
)

// RejectsPrefix begins the name of a rejects file, which a folder's import passes over.
const RejectsPrefix = "recs-rejects-"

// Options are what an operator can say about files.
type Options struct {
	Encoding string
	// Timezone is that of times that name none.
	Timezone   *time.Location
	DateFormat string
	// Decimal is "." or ",", or empty to let each column settle it.
	Decimal string
	// Columns names the column of a role.
	Columns map[string]string
	Sheet   string
}

// File is an input that can be read more than once.
type File struct {
	Name string
	Size int64
	// Position is how many bytes the latest reading has taken.
	Position atomic.Int64
	// spooled holds a copy of a pipe.
	spooled *os.File
}

// Files are inputs, in the order given.
type Files []*File

// Close releases the copies of pipes.
func (files Files) Close() {
	for _, file := range files {
		if file.spooled != nil {
			_ = file.spooled.Close()
		}
	}
}

var dataFile = regexp.MustCompile(`(?i)\.(csv|tsv|tab|psv|txt|json|jsonl|ndjson|log|xlsx)([.-][\d-]+)?(\.gz|\.zst|\.zstd)?$|^[^.]+(\.\d+)?(\.gz|\.zst)?$`)

// Find resolves arguments: a file, a folder of data files at any depth, or "-" for stdin.
func Find(arguments []string, stdin io.Reader) (files Files, err error) {
	for _, argument := range arguments {
		found, err := find(argument, stdin)
		if files = append(files, found...); err != nil {
			files.Close()
			return nil, err
		}
	}
	return files, nil
}

func find(name string, stdin io.Reader) (files Files, err error) {
	if name == "-" {
		return spool("stdin", stdin)
	}
	info, err := os.Stat(name)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, fmt.Errorf("there is no file %s; check the path", name)
	case err != nil:
		return nil, err
	case info.Mode().IsRegular():
		return Files{{Name: name, Size: info.Size()}}, nil
	case !info.IsDir():
		pipe, err := os.Open(name)
		if err != nil {
			return nil, err
		}
		defer pipe.Close()
		return spool(name, pipe)
	}
	err = fs.WalkDir(os.DirFS(name), ".", func(path string, entry fs.DirEntry, err error) error {
		base := filepath.Base(path)
		ignored := path != "." && (strings.HasPrefix(base, ".") || strings.HasPrefix(base, "_") || strings.HasPrefix(base, "~$") || strings.HasPrefix(base, RejectsPrefix))
		switch {
		case err != nil:
			return err
		case ignored && entry.IsDir():
			return fs.SkipDir
		case ignored || entry.IsDir() || !dataFile.MatchString(base) || strings.HasPrefix(strings.ToUpper(base), "README"):
			return nil
		}
		info, err := os.Stat(filepath.Join(name, path))
		if err == nil && info.Mode().IsRegular() {
			files = append(files, &File{Name: filepath.Join(name, path), Size: info.Size()})
		}
		return err
	})
	if err == nil && len(files) == 0 {
		err = fmt.Errorf("the folder %s holds no CSV, JSON or .xlsx file", name)
	}
	return files, err
}

// spool copies a pipe to a file without a name, which nobody else can open and no crash leaves behind.
func spool(name string, pipe io.Reader) (Files, error) {
	file, err := os.CreateTemp("", "recs-")
	if err != nil {
		return nil, fmt.Errorf("hold %s: %w; set TMPDIR to a folder with room", name, err)
	}
	files := Files{{Name: name, spooled: file}}
	if err = os.Remove(file.Name()); err == nil {
		files[0].Size, err = io.Copy(file, pipe)
	}
	if err != nil {
		return files, fmt.Errorf("hold %s: %w; set TMPDIR to a folder with room", name, err)
	}
	return files, nil
}

type counting struct {
	io.Reader
	count *atomic.Int64
}

func (c counting) Read(p []byte) (int, error) {
	n, err := c.Reader.Read(p)
	c.count.Add(int64(n))
	return n, err
}

// Bytes gives read the file's content, decompressed.
func (f *File) Bytes(read func(*bufio.Reader) error) error {
	file := f.spooled
	if file == nil {
		var err error
		if file, err = os.Open(f.Name); err != nil {
			return err
		}
		defer file.Close()
	}
	f.Position.Store(0)
	raw := bufio.NewReaderSize(counting{io.NewSectionReader(file, 0, 1<<62), &f.Position}, 1<<16)
	magic, _ := raw.Peek(4)
	switch {
	case bytes.HasPrefix(magic, []byte("\x1f\x8b")):
		inflated, err := gzip.NewReader(raw)
		if err != nil {
			return fmt.Errorf("the gzip data is damaged: %w", err)
		}
		return read(bufio.NewReader(inflated))
	case bytes.HasPrefix(magic, []byte("\x28\xb5\x2f\xfd")):
		inflated, err := zstd.NewReader(raw, zstd.WithDecoderMaxWindow(1<<27))
		if err != nil {
			return fmt.Errorf("the zstd data is damaged: %w", err)
		}
		defer inflated.Close()
		return read(bufio.NewReader(inflated))
	}
	return read(raw)
}

// text gives read the file's content as text.
func (f *File) text(options Options, read func(*window) error) error {
	decoding := encoding.Nop
	if options.Encoding != "" {
		var err error
		if decoding, err = htmlindex.Get(options.Encoding); err != nil {
			return fmt.Errorf("--encoding %q is unknown; try windows-1252, iso-8859-15, utf-16le or shift_jis", options.Encoding)
		}
	}
	return f.Bytes(func(content *bufio.Reader) error {
		return read(&window{source: transform.NewReader(content, unicode.BOMOverride(decoding.NewDecoder())), line: 1})
	})
}
