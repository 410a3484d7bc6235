// Package input reads the files that people bring: tables and JSON records,
// compressed or not. It knows nothing of what the columns mean.
package input

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"math"
	"os"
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
	MaxRowBytes = 1 << 20
	MaxDepth    = 32
	MaxColumns  = 2000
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

type counting struct {
	io.Reader
	count *atomic.Int64
}

func (c counting) Read(p []byte) (int, error) {
	n, err := c.Reader.Read(p)
	c.count.Add(int64(n))
	return n, err
}

// open gives read the file as it is on disk.
func (f *File) open(read func(*os.File) error) error {
	if f.spooled != nil {
		return read(f.spooled)
	}
	file, err := os.Open(f.Name)
	if err != nil {
		return err
	}
	defer file.Close()
	return read(file)
}

// Bytes gives read the file's content, decompressed.
func (f *File) Bytes(read func(*bufio.Reader) error) error {
	return f.open(func(file *os.File) error {
		f.Position.Store(0)
		return Decompress(counting{Reader: io.NewSectionReader(file, 0, math.MaxInt64), count: &f.Position}, read)
	})
}

const (
	gzipMagic = "\x1f\x8b"
	zstdMagic = "\x28\xb5\x2f\xfd"
)

// IsCompressed reports whether a file that begins with these bytes is gzip or zstd.
func IsCompressed(start []byte) bool {
	return bytes.HasPrefix(start, []byte(gzipMagic)) || bytes.HasPrefix(start, []byte(zstdMagic))
}

// Decompress gives read the content of gzip or zstd data, and any other as it is.
func Decompress(data io.Reader, read func(*bufio.Reader) error) error {
	raw := bufio.NewReaderSize(data, 1<<16)
	magic, _ := raw.Peek(len(zstdMagic))
	switch {
	case bytes.HasPrefix(magic, []byte(gzipMagic)):
		inflated, err := gzip.NewReader(raw)
		if err != nil {
			return fmt.Errorf("the gzip data is damaged: %w", err)
		}
		return read(bufio.NewReader(inflated))
	case bytes.HasPrefix(magic, []byte(zstdMagic)):
		inflated, err := zstd.NewReader(raw, zstd.WithDecoderMaxWindow(1<<27))
		if err != nil {
			return fmt.Errorf("the zstd data is damaged: %w", err)
		}
		defer inflated.Close()
		return read(bufio.NewReader(inflated))
	}
	return read(raw)
}

// spool copies a stream to a file without a name, which nobody else can open and no crash leaves behind.
func spool(name string, stream io.Reader) (*File, error) {
	failed := func(err error) error { return fmt.Errorf("hold %s: %w; set TMPDIR to a folder with room", name, err) }
	file, err := os.CreateTemp("", "recs-")
	if err != nil {
		return nil, failed(err)
	}
	if err := os.Remove(file.Name()); err != nil {
		_ = file.Close()
		return nil, failed(err)
	}
	size, err := io.Copy(file, stream)
	if err != nil {
		_ = file.Close()
		return nil, failed(err)
	}
	return &File{Name: name, Size: size, spooled: file}, nil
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
