package remote

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/zeebo/xxh3"
)

// ledger remembers which of a data folder's files were uploaded to one URL, as an empty file for each.
// It only saves work: a file whose entry is lost is compared with its upload again.
type ledger struct {
	dir string
}

func newLedger(dataDir, url string) ledger {
	return ledger{dir: filepath.Join(dataDir, "uploaded", fmt.Sprintf("%016x", xxh3.HashString(url)))}
}

// entryOf has the size, so that a file that a scrub has shortened is uploaded again.
func entryOf(file localFile) string {
	return fmt.Sprintf("%s.%d", filepath.Base(file.path), file.size)
}

func (l ledger) has(file localFile) bool {
	_, err := os.Stat(filepath.Join(l.dir, entryOf(file)))
	return err == nil
}

func (l ledger) add(file localFile) error {
	if err := os.MkdirAll(l.dir, dirPermissions); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(l.dir, entryOf(file)), nil, 0o600)
}

// keepOnly drops the entries of files that are gone or have changed.
func (l ledger) keepOnly(files []localFile) error {
	wanted := make(map[string]bool, len(files))
	for _, file := range files {
		wanted[entryOf(file)] = true
	}
	entries, err := os.ReadDir(l.dir)
	if err != nil {
		return ignoreMissing(err)
	}
	for _, entry := range entries {
		if wanted[entry.Name()] {
			continue
		}
		if err := os.Remove(filepath.Join(l.dir, entry.Name())); err != nil {
			return err
		}
	}
	return nil
}
