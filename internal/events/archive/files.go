package archive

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
	"time"

	"recs/internal/input"
)

const (
	closedSuffix = ".jsonl"
	// OpenSuffix ends the name of a file that is still being written.
	OpenSuffix = ".tmp"
	hourLayout = "2006/01/02/15"
)

// Dir is the archive within a collector's data folder.
func Dir(dataDir string) string { return filepath.Join(dataDir, "archive") }

// QueueDir has a hard link to each archive file that is not yet wholly indexed,
// so that moving a closed file away loses nothing.
func QueueDir(dataDir string) string { return filepath.Join(dataDir, "queue") }

// File is a file of an archive.
type File struct {
	Path string
	// Hour is that of receipt.
	Hour time.Time
}

// Open reports whether a collector may still be writing the file.
func (f File) Open() bool { return strings.HasSuffix(f.Path, OpenSuffix) }

// Plain reports whether the file is closed, and was not compressed since.
func (f File) Plain() bool { return strings.HasSuffix(f.Path, closedSuffix) }

var archivePath = regexp.MustCompile(`(\d{4}/\d\d/\d\d/\d\d)/[^/.][^/]*\.jsonl[^/]*$`)

// List finds the archive files at any depth under a folder, oldest first.
func List(dir string) (files []File, err error) {
	root, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	err = fs.WalkDir(os.DirFS(root), ".", func(path string, entry fs.DirEntry, err error) error {
		path = filepath.Join(root, path)
		if match := archivePath.FindStringSubmatch(path); err == nil && match != nil && !entry.IsDir() {
			if hour, err := time.Parse(hourLayout, match[1]); err == nil {
				files = append(files, File{path, hour})
			}
		}
		return err
	})
	if err != nil {
		return nil, fmt.Errorf("read the archive %s: %w", dir, err)
	}
	return files, nil
}

// EachLine visits a file's whole lines, each with its end. A torn last line was never acknowledged.
func (f File) EachLine(visit func(line string) error) error {
	return (&input.File{Name: f.Path}).Bytes(func(content *bufio.Reader) error {
		for {
			line, err := content.ReadString('\n')
			if err == io.EOF { //nolint:errorlint // A wrapped EOF is a cut-off file.
				return nil
			}
			if err == nil {
				err = visit(line)
			}
			if err != nil {
				return err
			}
		}
	})
}

// Rewrite replaces a closed file with its lines that are kept, in one step.
func (f File) Rewrite(keep func(line string) bool) (err error) {
	temporary, err := os.CreateTemp(filepath.Dir(f.Path), ".rewrite-*"+OpenSuffix)
	if err != nil {
		return err
	}
	defer os.Remove(temporary.Name())
	buffered := bufio.NewWriter(temporary)
	err = f.EachLine(func(line string) (err error) {
		if keep(line) {
			_, err = buffered.WriteString(line)
		}
		return err
	})
	if err := errors.Join(err, buffered.Flush(), temporary.Chmod(filePermissions), temporary.Sync(), temporary.Close()); err != nil {
		return err
	}
	return rename(temporary.Name(), f.Path)
}

// Expire deletes the closed files that were received before a time, and the folders that this empties.
func Expire(dir string, before time.Time) (deleted int, err error) {
	files, err := List(dir)
	for _, file := range files {
		if file.Open() || file.Hour.Add(time.Hour).After(before) {
			continue
		}
		if err := os.Remove(file.Path); err != nil {
			return deleted, err
		}
		deleted++
		folder := filepath.Dir(file.Path)
		for range strings.Count(hourLayout, "/") + 1 {
			_ = os.Remove(folder)
			folder = filepath.Dir(folder)
		}
	}
	return deleted, err
}

// seal closes a file that a crash or a failed write left open, without its torn last line.
func seal(path string) error {
	content, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	whole := int64(bytes.LastIndexByte(content, '\n') + 1)
	if err := errors.Join(file.Truncate(whole), file.Sync(), file.Close()); err != nil {
		return err
	}
	return publish(path, whole)
}

// publish gives a file its closed name, or removes it if it is empty.
func publish(path string, size int64) error {
	if size == 0 {
		return os.Remove(path)
	}
	return rename(path, strings.TrimSuffix(path, OpenSuffix))
}

func rename(from, to string) error {
	if err := os.Rename(from, to); err != nil {
		return err
	}
	return syncDir(filepath.Dir(to))
}

func syncDir(path string) error {
	dir, err := os.Open(path)
	if err != nil {
		return err
	}
	return errors.Join(dir.Sync(), dir.Close())
}
