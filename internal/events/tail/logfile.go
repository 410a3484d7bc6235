package tail

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
	"time"

	"github.com/zeebo/xxh3"

	"recs/internal/files/input"
)

// stamp stays the same for as long as a file is only renamed.
type stamp struct {
	Inode uint64 `json:"inode"`
	Size  int64  `json:"size"`
	// Modified is in epoch nanoseconds.
	Modified int64 `json:"modified"`
	// Start is a hash of the first bytes on disk.
	Start uint64 `json:"start"`
}

func (s stamp) modified() time.Time { return time.Unix(0, s.Modified) }

// inodeOf leaves out the device, whose number can change with a reboot.
func inodeOf(info fs.FileInfo) uint64 { return info.Sys().(*syscall.Stat_t).Ino }

// logFile is the log or one of its rotated files, open, as it was when last looked at.
type logFile struct {
	file  *os.File
	name  string
	stamp stamp
	// start is the first bytes on disk.
	start   []byte
	deleted bool
}

func openLogFile(path string) (*logFile, error) {
	// Opening a pipe would otherwise wait for its writer.
	file, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, err
	}
	f := &logFile{file: file, name: filepath.Base(path)}
	if err := f.refresh(); err != nil {
		f.close()
		return nil, err
	}
	return f, nil
}

func (f *logFile) refresh() error {
	info, err := f.file.Stat()
	if err != nil {
		return err
	}
	if !info.Mode().IsRegular() {
		return fmt.Errorf("%s is not a regular file, and cannot be followed", f.file.Name())
	}
	f.start, err = f.bytesBefore(min(info.Size(), markBytes))
	if err != nil {
		return err
	}
	f.deleted = info.Sys().(*syscall.Stat_t).Nlink == 0
	f.stamp = stamp{
		Inode:    inodeOf(info),
		Size:     info.Size(),
		Modified: info.ModTime().UnixNano(),
		Start:    xxh3.Hash(f.start),
	}
	return nil
}

func (f *logFile) close() { _ = f.file.Close() }

func closeAll(files []*logFile) {
	for _, file := range files {
		file.close()
	}
}

// is takes nil for a file that does not exist.
func (f *logFile) is(other *logFile) bool { return other != nil && f.stamp.Inode == other.stamp.Inode }

// isEmpty is true of a nil file too.
func (f *logFile) isEmpty() bool { return f == nil || f.stamp.Size == 0 }

func (f *logFile) isCompressed() bool { return input.IsCompressed(f.start) }

// isFresh reports whether the file may still be being written.
func (f *logFile) isFresh() bool { return time.Since(f.stamp.modified()).Abs() < settleTime }

// bytesBefore is the bytes on disk that mark an offset, or fewer if the file ends sooner.
func (f *logFile) bytesBefore(offset int64) ([]byte, error) {
	mark := make([]byte, min(offset, markBytes))
	n, err := f.file.ReadAt(mark, offset-int64(len(mark)))
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	return mark[:n], nil
}

// trailTo is the trail of a file that is not compressed, as it is now.
func (f *logFile) trailTo(offset int64) (*trail, error) {
	head, err := f.bytesBefore(min(offset, markBytes))
	if err != nil {
		return nil, err
	}
	recent, err := f.bytesBefore(offset)
	if err != nil {
		return nil, err
	}
	return &trail{offset: offset, head: head, recent: recent}, nil
}

// readFrom gives read the content after an offset, decompressed, and the trail of that before it.
func (f *logFile) readFrom(offset int64, read func(passed *trail, rest io.Reader) error) error {
	if !f.isCompressed() {
		passed, err := f.trailTo(offset)
		if err != nil {
			return err
		}
		return read(passed, io.NewSectionReader(f.file, offset, max(f.stamp.Size-offset, 0)))
	}
	return input.Decompress(io.NewSectionReader(f.file, 0, f.stamp.Size), func(content *bufio.Reader) error {
		passed := new(trail)
		if _, err := io.Copy(passed, io.LimitReader(content, offset)); err != nil {
			return err
		}
		return read(passed, content)
	})
}

// holds reports whether the file has the bytes that were read up to a place, so that it can be read on from there.
func (f *logFile) holds(p place) (bool, error) {
	holds := false
	err := f.readFrom(p.Offset, func(passed *trail, rest io.Reader) error {
		holds = passed.leadsTo(p)
		if holds && p.Bookmark.Torn {
			// A line that was given up as torn has gone on after all.
			_, err := io.ReadFull(rest, make([]byte, 1))
			holds = err != nil
		}
		return nil
	})
	switch {
	case err == nil || !f.isCompressed():
		return holds, err
	case f.isFresh():
		return false, errUnsettled
	}
	// The damage is reported when the file is read.
	return false, nil
}

// continues reports whether this is, by all that it shows itself, the file that a place is in. A nil file is not.
func (f *logFile) continues(p place) (bool, error) {
	if f == nil || f.stamp.Inode != p.Inode || f.isCompressed() {
		return false, nil
	}
	return f.holds(p)
}

// isCopiedIn reports whether another file has all of this one's content.
func (f *logFile) isCopiedIn(other *logFile) bool {
	whole, err := f.trailTo(f.stamp.Size)
	if err != nil {
		return false
	}
	holds, _ := other.holds(whole.place())
	return holds
}

// afterLastLineEnd is the offset that follows the file's last line end, if that is after from, or else from.
func (f *logFile) afterLastLineEnd(from int64) (int64, error) {
	block := make([]byte, 1<<16)
	for end := f.stamp.Size; end > from; {
		start := max(end-int64(len(block)), from)
		n, err := f.file.ReadAt(block[:end-start], start)
		if err != nil && !errors.Is(err, io.EOF) {
			return 0, err
		}
		last := bytes.LastIndexByte(block[:n], '\n')
		if last >= 0 {
			return start + int64(last) + 1, nil
		}
		end = start
	}
	return from, nil
}
