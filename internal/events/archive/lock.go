package archive

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/gofrs/flock"
)

// ErrInUse means that another process has taken the data folder.
var ErrInUse = errors.New("another recs is using the data folder")

// crashTailBytes is more than all senders together have on their way at one time.
const crashTailBytes = 16 << 20

// Lock is a data folder that is this process's alone.
type Lock struct {
	file *flock.Flock
	// lastBeforeCrash are the last lines of the newest file that was found open.
	lastBeforeCrash string
}

func lockPath(dataDir string) string {
	return filepath.Join(dataDir, "lock")
}

// IsDataDir reports whether a collector has ever taken a folder.
func IsDataDir(dir string) bool {
	_, err := os.Stat(lockPath(dir))
	return err == nil
}

// Take locks a data folder, and closes the files that a crash left open in it.
func Take(dataDir string) (*Lock, error) {
	lock := &Lock{file: flock.New(lockPath(dataDir))}
	locked, err := lock.file.TryLock()
	if err != nil {
		return nil, err
	}
	if !locked {
		return nil, fmt.Errorf("%w %s", ErrInUse, dataDir)
	}
	if err := lock.sealAll(dataDir); err != nil {
		return nil, errors.Join(fmt.Errorf("recover the archive: %w", err), lock.Release())
	}
	return lock, nil
}

// Release lets another process take the folder.
func (l *Lock) Release() error {
	return l.file.Unlock()
}

func (l *Lock) sealAll(dataDir string) error {
	files, err := List(Dir(dataDir))
	if err != nil {
		return ignoreMissing(err)
	}
	for _, file := range files {
		if !file.IsOpen() {
			continue
		}
		lines, err := seal(file.Path)
		if err != nil {
			return err
		}
		l.lastBeforeCrash = string(lastLines(lines, crashTailBytes))
	}
	return nil
}

func lastLines(lines []byte, limit int) []byte {
	if len(lines) <= limit {
		return lines
	}
	_, whole, _ := bytes.Cut(lines[len(lines)-limit:], []byte("\n"))
	return whole
}

// seal closes a file that a crash or a failed write left open, without its torn last line, and gives its lines.
func seal(path string) ([]byte, error) {
	content, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return nil, err
	}
	whole := int64(bytes.LastIndexByte(content, '\n') + 1)
	if err := errors.Join(file.Truncate(whole), file.Sync(), file.Close()); err != nil {
		return nil, err
	}
	return content[:whole], publish(path, whole)
}

// publish gives a file its closed name, or removes it if it is empty.
func publish(path string, size int64) error {
	if size == 0 {
		return os.Remove(path)
	}
	return rename(path, strings.TrimSuffix(path, OpenSuffix))
}
