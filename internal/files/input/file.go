package input

import (
	"bufio"
	"fmt"
	"io"
	"math"
	"os"
	"sync/atomic"
)

// File is an input that can be read more than once.
type File struct {
	Name string
	Size int64
	// Position is how many bytes the latest reading has taken.
	Position atomic.Int64
	// Fetch is set for a file that is not on this machine.
	Fetch Fetcher
	// spooled holds a copy of a pipe.
	spooled *os.File
}

// Fetcher begins a reading of a file from its start.
type Fetcher func() (io.ReadCloser, error)

// Files are inputs, in the order given.
type Files []*File

// Close releases the copies of pipes.
func (files Files) Close() {
	for _, file := range files {
		file.close()
	}
}

func (f *File) close() {
	if f.spooled != nil {
		_ = f.spooled.Close()
	}
}

// open gives read the file as it is on disk.
func (f *File) open(read func(*os.File) error) error {
	if f.spooled != nil {
		return read(f.spooled)
	}
	if f.Fetch != nil {
		return f.openCopy(read)
	}
	file, err := os.Open(f.Name)
	if err != nil {
		return err
	}
	defer file.Close()
	return read(file)
}

// openCopy is for the formats that cannot be read as a stream.
func (f *File) openCopy(read func(*os.File) error) error {
	stream, err := f.Fetch()
	if err != nil {
		return err
	}
	defer stream.Close()
	copied, err := spool(f.Name, stream)
	if err != nil {
		return err
	}
	defer copied.close()
	return read(copied.spooled)
}

// Bytes gives read the file's content, decompressed.
func (f *File) Bytes(read func(*bufio.Reader) error) error {
	if f.Fetch != nil {
		stream, err := f.Fetch()
		if err != nil {
			return err
		}
		defer stream.Close()
		f.Position.Store(0)
		return Decompress(countingReader{source: stream, count: &f.Position}, read)
	}
	return f.open(func(file *os.File) error {
		f.Position.Store(0)
		// A spooled copy stays open between readings, so each needs an offset of its own.
		fromStart := io.NewSectionReader(file, 0, math.MaxInt64)
		return Decompress(countingReader{source: fromStart, count: &f.Position}, read)
	})
}

// beginsWith reports whether the file's decompressed content begins with some bytes.
func (f *File) beginsWith(magic string) (bool, error) {
	var found bool
	err := f.Bytes(func(content *bufio.Reader) error {
		start, _ := content.Peek(len(magic))
		found = string(start) == magic
		return nil
	})
	return found, err
}

type countingReader struct {
	source io.Reader
	count  *atomic.Int64
}

func (c countingReader) Read(p []byte) (int, error) {
	n, err := c.source.Read(p)
	c.count.Add(int64(n))
	return n, err
}

// spool copies a stream to a file without a name, which nobody else can open and no crash leaves behind.
func spool(name string, stream io.Reader) (*File, error) {
	failed := func(err error) error {
		return fmt.Errorf("hold %s: %w; set TMPDIR to a folder with room", name, err)
	}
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
