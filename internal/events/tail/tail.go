// Package tail follows a log of JSON Lines across rotation and restarts.
// A record may be delivered twice, never not at all.
package tail

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/zeebo/xxh3"

	"recs/internal/events/normalize"
	"recs/internal/files/input"
)

const (
	// settleTime is how long a rotated file must be left alone before it is taken to be complete.
	settleTime = 5 * time.Second
	// copyPatience bounds the wait for a copy of the log to be finished.
	copyPatience = time.Minute
)

// errUnsettled means that a rotation is under way, and that the next Drain will see its outcome.
var errUnsettled = errors.New("the log is being rotated")

// Log is a followed file. It is not safe for concurrent use.
type Log struct {
	// IsRecord tells an event from a wrapper of events. Set it before Drain if the shop has its own fields.
	IsRecord input.IsRecord

	path  string
	state *stateFile
	// held stay open until they are read to their ends, which can then be done wherever they are moved.
	held []*logFile
	// drained is the live file as it was when it last had nothing more to give.
	drained stamp
	// copySeenAt is when a copy of the log was first seen being made.
	copySeenAt time.Time
}

// Open resumes where the last reader with the same path and key stopped. The first reader
// begins with the log itself, which need not exist yet, and not with its rotated files.
func Open(path, stateDir, key string) (*Log, error) {
	absolute, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	if _, err := os.Stat(filepath.Dir(absolute)); err != nil {
		return nil, err
	}
	if err := os.MkdirAll(stateDir, 0o700); err != nil {
		return nil, err
	}
	statePath := filepath.Join(stateDir, fmt.Sprintf("follow-%016x", xxh3.HashString(key+absolute)))
	state, err := loadState(statePath, absolute)
	if err != nil {
		return nil, err
	}
	if err := state.save(); err != nil {
		return nil, err
	}
	held, err := openUnfinished(absolute, state.progress)
	if err != nil {
		return nil, err
	}
	isRecord := normalize.New(normalize.Config{}, input.Options{}).IsRecord
	return &Log{IsRecord: isRecord, path: absolute, state: state, held: held}, nil
}

// Close releases the files.
func (l *Log) Close() {
	closeAll(l.held)
	l.held = nil
}

// Drain delivers every record that is new, in batches, each from one file, older files first.
// The place moves only once deliver has returned nil; otherwise the same records come again.
// A wrapper that is too long for one batch then comes again from its start.
func (l *Log) Drain(deliver func([]input.Record) error) error {
	// Opened first, so that a writer who has moved on to it has finished with the others.
	live, err := openLogFile(l.path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	err = l.drain(live, deliver)
	l.hold(live)
	if errors.Is(err, errUnsettled) {
		return nil
	}
	return err
}

// drain takes nil for a live file that does not exist.
func (l *Log) drain(live *logFile, deliver func([]input.Record) error) error {
	continues, err := live.continues(l.state.progress.Live)
	if err != nil {
		return err
	}
	listed, err := openRotated(l.path, l.state.progress, live)
	if err != nil {
		return err
	}
	defer closeAll(listed)
	rotated, err := l.withHeld(listed, live)
	if err != nil {
		return err
	}
	found, err := recognise(l.state.progress, rotated)
	if err != nil {
		return err
	}
	if continues && l.awaitsCopy(live, found.newFiles) {
		return errUnsettled
	}
	if err := l.adopt(found, live, continues); err != nil {
		return err
	}
	for i, file := range rotated {
		if err := l.readRotated(file, &l.state.progress.Rotated[i], live, deliver); err != nil {
			return err
		}
	}
	if live.isEmpty() {
		return nil
	}
	// The horizon waits for a second look at the folder, since a listing can miss a file that is being renamed.
	if continues && len(found.newFiles) == 0 {
		l.state.progress.advanceHorizon(live.stamp.modified())
	}
	return l.readLive(live, deliver)
}

// adopt saves what became of the files, before any of them is read.
func (l *Log) adopt(found recognition, live *logFile, continues bool) error {
	progress := &l.state.progress
	progress.Rotated = found.rotated
	if !continues || found.holdsLive {
		progress.Live = place{}
		l.drained = stamp{}
	}
	if live != nil {
		progress.Live.Inode = live.stamp.Inode
	}
	return l.state.save()
}

// withHeld adds the files that are still open and have left the folder, and puts the oldest first.
func (l *Log) withHeld(listed []*logFile, live *logFile) ([]*logFile, error) {
	files := slices.Clone(listed)
	newFiles := slices.DeleteFunc(slices.Clone(listed), l.state.progress.knows)
	for _, file := range l.held {
		if file.is(live) || slices.ContainsFunc(listed, file.is) {
			continue
		}
		if err := file.refresh(); err != nil {
			return nil, err
		}
		// A file that was deleted has mostly been compressed, and is then read once, in that form.
		if !file.deleted || !slices.ContainsFunc(newFiles, file.isCopiedIn) {
			files = append(files, file)
		}
	}
	slices.SortStableFunc(files, func(a, b *logFile) int { return a.stamp.modified().Compare(b.stamp.modified()) })
	return files, nil
}

// hold keeps the live file open, and lets go of those that are finished.
func (l *Log) hold(live *logFile) {
	var held []*logFile
	for _, file := range l.held {
		if !file.is(live) && l.state.progress.needs(file.stamp.Inode) {
			held = append(held, file)
		} else {
			file.close()
		}
	}
	if live != nil {
		held = append(held, live)
	}
	l.held = held
}

// awaitsCopy reports whether a long log is being copied, to be truncated next.
// Until then the copy cannot be told from a rotated file, and the log would be read again.
func (l *Log) awaitsCopy(live *logFile, newFiles []*logFile) bool {
	beingCopied := func(file *logFile) bool { return file.isFresh() && bytes.HasPrefix(live.start, file.start) }
	if l.state.progress.Live.Offset < cheapBytes || !slices.ContainsFunc(newFiles, beingCopied) {
		l.copySeenAt = time.Time{}
		return false
	}
	if l.copySeenAt.IsZero() {
		l.copySeenAt = time.Now()
	}
	return time.Since(l.copySeenAt) < copyPatience
}

func (l *Log) readLive(live *logFile, deliver func([]input.Record) error) error {
	if live.stamp == l.drained {
		return nil
	}
	reading := l.newReading(live, &l.state.progress.Live, deliver)
	if err := reading.readGrowing(); err != nil {
		return err
	}
	l.drained = live.stamp
	return nil
}

func (l *Log) readRotated(file *logFile, known *rotatedFile, live *logFile, deliver func([]input.Record) error) error {
	if known.Finished {
		return nil
	}
	reading := l.newReading(file, &known.Place, deliver)
	// Until the writer has moved on to the new file, it may write more to the old one.
	if !file.isCompressed() && live.isEmpty() && file.isFresh() {
		return reading.readGrowing()
	}
	if err := reading.readFinished(); err != nil {
		return err
	}
	known.Finished = true
	return l.state.save()
}

func (l *Log) newReading(file *logFile, at *place, deliver func([]input.Record) error) *reading {
	return &reading{
		file:     file,
		from:     *at,
		isRecord: l.IsRecord,
		deliver:  deliver,
		commit: func(reached place) error {
			*at = reached
			return l.state.save()
		},
	}
}
