package tail

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"recs/internal/files/input"
)

const compressionSuffix = `\.(gz|zst|zstd)`

var compressedName = regexp.MustCompile(compressionSuffix + `$`)

// uncompressedName is the name that a file had before it was compressed.
func uncompressedName(name string) string { return compressedName.ReplaceAllString(name, "") }

// rotatedNames matches the names that rotation gives to clicks.log: clicks.log.1, clicks-20260302.log.gz and so on.
func rotatedNames(logName string) *regexp.Regexp {
	extension := `(` + regexp.QuoteMeta(filepath.Ext(logName)) + `)?`
	stem := regexp.QuoteMeta(strings.TrimSuffix(logName, filepath.Ext(logName)))
	marked := stem + extension + `[._-](old|\d[\dTZ._:-]*)` + extension + `(` + compressionSuffix + `)?`
	return regexp.MustCompile(`^(` + marked + `|` + regexp.QuoteMeta(logName) + compressionSuffix + `)$`)
}

type folderEntry struct {
	path string
	info fs.FileInfo
}

// listFolder is the regular files with a wanted name.
func listFolder(dir string, wanted func(name string) bool) ([]folderEntry, error) {
	entries, err := os.ReadDir(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	var files []folderEntry
	for _, entry := range entries {
		if !entry.Type().IsRegular() || !wanted(entry.Name()) {
			continue
		}
		info, err := entry.Info()
		if errors.Is(err, fs.ErrNotExist) {
			continue
		}
		if err != nil {
			return nil, err
		}
		files = append(files, folderEntry{path: filepath.Join(dir, entry.Name()), info: info})
	}
	return files, nil
}

func listRotated(logPath string) ([]folderEntry, error) {
	return listFolder(filepath.Dir(logPath), rotatedNames(filepath.Base(logPath)).MatchString)
}

// openRotated opens the rotated files that may have something to be read.
func openRotated(logPath string, p progress, live *logFile) ([]*logFile, error) {
	entries, err := listRotated(logPath)
	if err != nil {
		return nil, err
	}
	// Of two files of the same time, clicks.log.2 is the older.
	slices.SortFunc(entries, func(a, b folderEntry) int { return input.CompareNaturally(b.path, a.path) })
	var files []*logFile
	for _, entry := range entries {
		if !p.watches(entry.info) {
			continue
		}
		file, err := openLogFile(entry.path)
		if err != nil {
			closeAll(files)
			return nil, unsettledIfGone(err)
		}
		// The log's own name may be a link to a dated file.
		if file.is(live) || slices.ContainsFunc(files, file.is) || isBeingCompressed(file, entries) {
			file.close()
			continue
		}
		files = append(files, file)
	}
	return files, nil
}

func unsettledIfGone(err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return errUnsettled
	}
	return err
}

// isBeingCompressed reports whether a file is being made of another that is still there, and is read instead.
func isBeingCompressed(file *logFile, entries []folderEntry) bool {
	source := uncompressedName(file.name)
	if source == file.name || !file.isFresh() {
		return false
	}
	return slices.ContainsFunc(entries, func(entry folderEntry) bool {
		return entry.info.Name() == source && entry.info.ModTime().Before(file.stamp.modified())
	})
}

// openUnfinished finds the files that were being read by their inodes, whatever they are called now.
func openUnfinished(logPath string, p progress) ([]*logFile, error) {
	entries, err := listFolder(filepath.Dir(logPath), func(string) bool { return true })
	if err != nil {
		return nil, err
	}
	places := []place{p.Live}
	for _, known := range p.Rotated {
		if !known.Finished {
			places = append(places, known.Place)
		}
	}
	var files []*logFile
	for _, entry := range entries {
		at := slices.IndexFunc(places, func(p place) bool { return p.Inode == inodeOf(entry.info) && p.Offset > 0 })
		if at < 0 {
			continue
		}
		// The inode may since have gone to any other file, also to one that is not ours to read.
		file, err := openLogFile(entry.path)
		if err != nil {
			continue
		}
		continues, _ := file.continues(places[at])
		if !continues || slices.ContainsFunc(files, file.is) {
			file.close()
			continue
		}
		files = append(files, file)
	}
	return files, nil
}
