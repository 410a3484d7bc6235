package archive

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"time"

	"recs/internal/files/input"
)

const (
	closedSuffix = ".jsonl"
	// OpenSuffix ends the name of a file that is still being written.
	OpenSuffix = ".tmp"
	// HourLayout gives the folder of an hour.
	HourLayout = "2006/01/02/15"
)

// The group may read, for a program that carries closed files on.
const (
	filePermissions = 0o640
	dirPermissions  = 0o750
)

// Dir is the archive within a collector's data folder.
func Dir(dataDir string) string { return filepath.Join(dataDir, "archive") }

// QueueDir has a hard link to each archive file that is not yet wholly indexed,
// so that moving a closed file away loses nothing.
func QueueDir(dataDir string) string { return filepath.Join(dataDir, "queue") }

// SetAsideDir has copies of the lines that an index refuses for now.
func SetAsideDir(dataDir string) string { return filepath.Join(dataDir, "set-aside") }

// File is a file of archive lines.
type File struct {
	Path string
	// Hour is that of receipt, for a file in its hour's folder, and otherwise zero.
	Hour time.Time
	// Fetch is set for a file that is not on this machine, which can only be read.
	Fetch input.Fetcher
}

// IsAsClosed reports whether the file has the ending that a collector gave it on closing it.
func (f File) IsAsClosed() bool { return strings.HasSuffix(f.Path, closedSuffix) }

// IsOpen reports whether a collector may still be writing the file.
func (f File) IsOpen() bool { return strings.HasSuffix(f.Path, OpenSuffix) }

var archivePath = regexp.MustCompile(`(\d{4}/\d\d/\d\d/\d\d)/[^/.][^/]*\.jsonl[^/]*$`)

// List finds the archive files at any depth under a folder, oldest first.
func List(dir string) ([]File, error) {
	root, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	var files []File
	err = fs.WalkDir(os.DirFS(root), ".", func(relative string, entry fs.DirEntry, err error) error {
		// Retention or another program may have removed a folder since it was listed.
		if errors.Is(err, fs.ErrNotExist) && relative != "." {
			return nil
		}
		if err != nil || entry.IsDir() {
			return err
		}
		if file, ok := fileAt(filepath.Join(root, relative)); ok {
			files = append(files, file)
		}
		return nil
	})
	if err != nil {
		return nil, fmt.Errorf("read the archive %s: %w", dir, err)
	}
	return files, nil
}

func fileAt(path string) (File, bool) {
	match := archivePath.FindStringSubmatch(path)
	if match == nil {
		return File{}, false
	}
	hour, err := time.Parse(HourLayout, match[1])
	return File{Path: path, Hour: hour}, err == nil
}

// listFlat finds the files of the queue, or those set aside, oldest first. The folder need not exist.
func listFlat(dir string) ([]File, error) {
	entries, err := os.ReadDir(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	var files []File
	for _, entry := range entries {
		if strings.HasSuffix(entry.Name(), closedSuffix) {
			files = append(files, File{Path: filepath.Join(dir, entry.Name())})
		}
	}
	return files, err
}

// ListWaiting finds the files of a data folder that hold events which may not be indexed yet.
func ListWaiting(dataDir string) ([]File, error) {
	queued, err := listFlat(QueueDir(dataDir))
	if err != nil {
		return nil, err
	}
	setAside, err := listFlat(SetAsideDir(dataDir))
	return append(queued, setAside...), err
}

// EachLine visits a file's whole lines, without their ends. A torn last line was never acknowledged.
func (f File) EachLine(visit func(line string) error) error {
	err := f.read(f.Path, visit)
	if errors.Is(err, fs.ErrNotExist) && f.IsOpen() {
		// It was closed since it was listed.
		return f.read(strings.TrimSuffix(f.Path, OpenSuffix), visit)
	}
	return err
}

func (f File) read(path string, visit func(line string) error) error {
	file := input.File{Name: path, Fetch: f.Fetch}
	return file.Bytes(func(content *bufio.Reader) error {
		for {
			line, err := content.ReadString('\n')
			if err == io.EOF {
				return nil
			}
			if err != nil {
				return err
			}
			if err := visit(strings.TrimSuffix(line, "\n")); err != nil {
				return err
			}
		}
	})
}

// Expire deletes the closed files that were received before a time, and for which mayGo holds.
func Expire(dir string, before time.Time, mayGo func(File) bool) (deleted int, err error) {
	files, err := List(dir)
	if err != nil {
		return 0, err
	}
	for _, file := range files {
		if file.IsOpen() || file.Hour.Add(time.Hour).After(before) || !mayGo(file) {
			continue
		}
		if err := file.Remove(); err != nil {
			return deleted, err
		}
		deleted++
	}
	return deleted, nil
}

// Remove deletes a file in its hour's folder, and the folders that this empties.
func (f File) Remove() error {
	if err := os.Remove(f.Path); err != nil {
		return err
	}
	folderMutex.Lock()
	defer folderMutex.Unlock()
	removeEmptyFolders(filepath.Dir(f.Path))
	return nil
}

// folderMutex keeps a folder that a Writer has made for its next file from being removed as empty.
var folderMutex sync.Mutex

// removeEmptyFolders goes up from an hour's folder to its year's. Removing one that is not empty fails, harmlessly.
func removeEmptyFolders(hour string) {
	folder := hour
	for range strings.Count(HourLayout, "/") + 1 {
		_ = os.Remove(folder)
		folder = filepath.Dir(folder)
	}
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
