package delivery

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"recs/internal/base/advice"
	"recs/internal/base/period"
	"recs/internal/events/archive"
	"recs/internal/events/remote"
	"recs/internal/files/input"
)

// ArchiveRecord is a line of an archive as a record.
func ArchiveRecord(line string) Record {
	record := Record{Record: input.Record{JSON: line}}
	// The line wraps a record that may itself be as deep as records go, so only its syntax is checked.
	if !archive.IsLine(line) || !gjson.Valid(line) {
		record.Err = errors.New("the line is damaged")
	}
	return record
}

// Replay is the source that reads what archives received in a span of time.
type Replay struct {
	span   period.Period
	files  []archive.File
	places []string
	survey Surveyor
	// Unreadable is what the folders hold that may be events, and is passed over.
	Unreadable []error
	// FirstRefusal is why the first line that could not be stored was not.
	FirstRefusal error
}

// Surveyor finds the files in a place.
type Surveyor func(place string) (archive.Contents, error)

// NewReplay finds the files in some places. Of a file and its upload, it reads the one in the earlier place.
func NewReplay(archives []string, survey Surveyor, span period.Period) (*Replay, error) {
	r := &Replay{span: span, places: archives, survey: survey}
	var copies remote.Copies
	found := 0
	for _, place := range archives {
		contents, err := survey(place)
		if err != nil {
			return nil, err
		}
		r.Unreadable = append(r.Unreadable, contents.Unreadable...)
		found += len(contents.Archived) + len(contents.Unreadable)
		for _, file := range contents.Archived {
			if mayTouch(span, file) && !copies.Repeats(file) {
				r.files = append(r.files, file)
			}
		}
	}
	if found == 0 {
		return nil, advice.Errorf("there are no archive files under %v; name the archive, or the collector's %s",
			archives, advice.Named("data-dir"))
	}
	return r, nil
}

func mayTouch(span period.Period, file archive.File) bool {
	// An event received as the hour turns may be in the next hour's file.
	return file.Hour.IsZero() || span.Overlaps(file.Hour.Add(-time.Minute), file.Hour.Add(time.Hour+time.Minute))
}

// Files is the number of files that the span touches.
func (r *Replay) Files() int {
	return len(r.files)
}

// Feed implements Source.
func (r *Replay) Feed(ctx context.Context, sink Sink) error {
	for number, file := range r.files {
		lines := 0
		err := r.eachLine(file, func(line string) error {
			lines++
			if entry, err := archive.ParseLine(line); err == nil && !r.span.Holds(time.UnixMilli(entry.Received)) {
				return nil
			}
			record := ArchiveRecord(line)
			record.File = number
			record.Line = lines
			return sink.Add(ctx, record)
		})
		if err != nil {
			return fmt.Errorf("replay %s: %w", file.Path, err)
		}
	}
	return nil
}

// eachLine follows a file that its collector has uploaded and removed since it was listed.
func (r *Replay) eachLine(file archive.File, visit func(line string) error) error {
	readErr := file.EachLine(visit)
	if !errors.Is(readErr, fs.ErrNotExist) {
		return readErr
	}
	name := strings.TrimSuffix(path.Base(file.Path), archive.OpenSuffix)
	for _, place := range r.places {
		contents, err := r.survey(place)
		if err != nil {
			return err
		}
		for _, moved := range contents.Archived {
			if moved.Fetch != nil && moved.Hour.Equal(file.Hour) && path.Base(moved.Path) == name {
				return moved.EachLine(visit)
			}
		}
	}
	return readErr
}

// Keep implements Source. The lines stay where they are.
func (r *Replay) Keep(_ context.Context, refusals []Refusal) error {
	if first := refusals[0]; r.FirstRefusal == nil {
		r.FirstRefusal = fmt.Errorf("%s line %d: %w", r.files[first.File].Path, first.Line, first.Reason)
	}
	return nil
}
