package tail

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"time"

	"github.com/go-json-experiment/json"
)

const stateFormat = 2

// progress is how far a log and its rotated files were read.
type progress struct {
	Format int   `json:"format"`
	Live   place `json:"live"`
	// Rotated are the files that were last seen beside the log, oldest first.
	Rotated []rotatedFile `json:"rotated"`
	// Horizon is a time before which no file with unread lines was last written to.
	Horizon time.Time `json:"horizon"`
}

// rotatedFile is a file that was seen beside the log.
type rotatedFile struct {
	Name  string `json:"name"`
	Stamp stamp  `json:"stamp"`
	Place place  `json:"place"`
	// WasLive says that it is the log itself, renamed, to which a slow writer may add.
	WasLive  bool `json:"was_live,omitzero"`
	Finished bool `json:"finished,omitzero"`
}

// advanceHorizon takes the live file's own time, as its file system's clock may not be ours.
func (p *progress) advanceHorizon(liveModified time.Time) {
	if liveModified.After(p.Horizon) && liveModified.Before(time.Now()) {
		p.Horizon = liveModified
	}
}

// knows reports whether a rotated file is as it was when last seen.
func (p *progress) knows(file *logFile) bool {
	return slices.ContainsFunc(p.Rotated, func(known rotatedFile) bool { return known.Stamp == file.stamp })
}

// needs reports whether a file may have more to be read.
func (p *progress) needs(inode uint64) bool {
	unfinished := func(file rotatedFile) bool { return file.Stamp.Inode == inode && !file.Finished }
	return p.Live.Inode == inode || slices.ContainsFunc(p.Rotated, unfinished)
}

// watches reports whether a rotated file may be news. The latest few are kept in sight past
// the horizon, so that they are known again when they are compressed or written to.
func (p *progress) watches(info fs.FileInfo) bool {
	const latest, coarsestClock = 4, 2 * time.Second
	recent := p.Rotated[max(len(p.Rotated)-latest, 0):]
	same := func(file rotatedFile) bool { return file.Stamp.Inode == inodeOf(info) }
	return !info.ModTime().Before(p.Horizon.Add(-coarsestClock)) || slices.ContainsFunc(recent, same)
}

// stateFile keeps the progress across restarts.
type stateFile struct {
	path     string
	progress progress
	saved    []byte
}

func loadState(statePath, logPath string) (*stateFile, error) {
	state := &stateFile{path: statePath}
	saved, err := os.ReadFile(statePath)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		state.progress, err = firstProgress(logPath)
	case err == nil:
		state.progress, err = decodeProgress(saved, logPath)
	}
	if err != nil {
		return nil, fmt.Errorf("find the place in the log: %w", err)
	}
	state.progress.Format = stateFormat
	return state, nil
}

// firstProgress is at the start of the log, and done with the files that were rotated before.
func firstProgress(logPath string) (progress, error) {
	first := progress{Horizon: time.Now()}
	live, err := openLogFile(logPath)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return progress{}, err
	}
	if live != nil {
		defer live.close()
		first.Live.Inode = live.stamp.Inode
		if live.stamp.modified().Before(first.Horizon) {
			first.Horizon = live.stamp.modified()
		}
	}
	rotated, err := openRotated(logPath, first, live)
	if errors.Is(err, errUnsettled) {
		return first, nil
	}
	if err != nil {
		return progress{}, err
	}
	defer closeAll(rotated)
	for _, file := range rotated {
		first.Rotated = append(first.Rotated, rotatedFile{Name: file.name, Stamp: file.stamp, Finished: true})
	}
	return first, nil
}

func decodeProgress(saved []byte, logPath string) (progress, error) {
	var decoded progress
	if json.Unmarshal(saved, &decoded) != nil {
		// Nothing is known, so everything is read.
		return progress{}, nil
	}
	switch {
	case decoded.Format > stateFormat:
		return progress{}, fmt.Errorf("it was saved in format %d, by a newer recs; upgrade recs", decoded.Format)
	case decoded.Format < stateFormat:
		return upgradeFormat1(saved, logPath)
	}
	return decoded, nil
}

func (s *stateFile) save() error {
	encoded, err := json.Marshal(s.progress)
	if err != nil {
		return err
	}
	if bytes.Equal(encoded, s.saved) {
		return nil
	}
	if err := replaceFile(s.path, encoded); err != nil {
		return fmt.Errorf("save the place in the log: %w", err)
	}
	s.saved = encoded
	return nil
}

// replaceFile leaves the folder unsynced: after a power cut an older place only has lines read again.
func replaceFile(path string, content []byte) error {
	file, err := os.OpenFile(path+".tmp", os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return err
	}
	defer file.Close()
	if _, err := file.Write(content); err != nil {
		return err
	}
	if err := file.Sync(); err != nil {
		return err
	}
	return os.Rename(file.Name(), path)
}
