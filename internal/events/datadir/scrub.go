package datadir

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"recs/internal/base/advice"
	"recs/internal/events/archive"
	"recs/internal/events/normalize"
	"recs/internal/events/remote"
	"recs/internal/files/input"
)

// Matcher reports whether a line of an archive is a certain customer's. It is not safe for concurrent use.
type Matcher func(line string) bool

// NewMatcher looks for a line's customer under the usual keys, and at each of the shop's own paths.
func NewMatcher(isTheirs func(customer string) bool, customerPaths ...string) Matcher {
	var normalizers []*normalize.Normalizer
	for _, path := range slices.Compact(slices.Sorted(slices.Values(append(customerPaths, "")))) {
		normalizers = append(normalizers, normalize.New(normalize.WithCustomerPath(path), input.Options{}))
	}
	var parsed normalize.Parsed
	return func(line string) bool {
		// A line that is damaged, or no event today, still names its customer.
		entry, _ := archive.ParseLine(line)
		for _, normalizer := range normalizers {
			_ = normalizer.Parse(entry.Event, &parsed)
			if parsed.CustomerID != "" && isTheirs(parsed.CustomerID) {
				return true
			}
		}
		// Nothing says where a record that was rejected at its receipt has its customer.
		return entry.WasRejected() && slices.ContainsFunc(possibleIDs(entry.Event), isTheirs)
	}
}

// possibleIDs are what stands between quotes, and the words.
func possibleIDs(text string) []string {
	splitAt := func(separators string) []string {
		return strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(separators, r) })
	}
	const quotes = `"'\`
	return append(splitAt(quotes), splitAt(quotes+" ,;:=&?|<>()[]{}")...)
}

// Scrubbed is what erasing from some files did.
type Scrubbed struct {
	// Erased counts events in the archive, of which the queue has only copies.
	Erased int64
	// Unreached names each file that may still hold the customer, and why.
	Unreached []error
}

// Add takes in what another scrub did.
func (s *Scrubbed) Add(other Scrubbed) {
	s.Erased += other.Erased
	s.Unreached = append(s.Unreached, other.Unreached...)
}

// Miss notes something that was not reached.
func (s *Scrubbed) Miss(path string, why error) {
	s.Unreached = append(s.Unreached, fmt.Errorf("%s: %w", path, why))
}

// WordUnreached gives Unreached as texts.
func (s *Scrubbed) WordUnreached(spell advice.Spelling) []string {
	var texts []string
	for _, why := range s.Unreached {
		texts = append(texts, advice.Word(why, spell))
	}
	return texts
}

// ScrubArchive takes the matching lines out of the archive files at any depth under a folder.
func ScrubArchive(ctx context.Context, dir string, match Matcher) Scrubbed {
	var scrubbed Scrubbed
	contents, err := archive.Survey(dir)
	if err != nil {
		scrubbed.Miss(dir, err)
	}
	scrubbed.Unreached = append(scrubbed.Unreached, contents.Unreadable...)
	for _, draft := range contents.Drafts {
		if err := os.Remove(draft); err != nil && !errors.Is(err, fs.ErrNotExist) {
			scrubbed.Miss(draft, err)
		}
	}
	for _, file := range contents.Waiting {
		if err := checkWaiting(file, match); err != nil {
			scrubbed.Miss(file.Path, err)
		}
	}
	scrubbed.Add(scrubFiles(ctx, contents.Archived, match))
	return scrubbed
}

// checkWaiting only looks, since a collector may be keeping its place in the file.
func checkWaiting(file archive.File, match Matcher) error {
	matches, err := file.Count(match)
	if matches > 0 {
		return advice.Errorf("it waits to be indexed; name its data folder with %s while no collector is using that",
			advice.Named("archive"))
	}
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}

// ScrubStopped takes the matching lines out of a whole data folder. The caller holds its lock.
func ScrubStopped(ctx context.Context, dataDir string, match Matcher) Scrubbed {
	var scrubbed Scrubbed
	waiting, err := archive.ListWaiting(dataDir)
	if err != nil {
		scrubbed.Miss(dataDir, err)
	}
	scrubbed.Unreached = append(scrubbed.Unreached, scrubFiles(ctx, waiting, match).Unreached...)
	scrubbed.Add(ScrubArchive(ctx, dataDir, match))
	return scrubbed
}

// ScrubRemote takes the matching lines out of an archive in HDFS or S3.
// It does not count again the events of files that some data folders have too.
func ScrubRemote(ctx context.Context, uploaded *remote.Archive, match Matcher, dataDirs ...string) Scrubbed {
	result := uploaded.Scrub(ctx, match)
	scrubbed := Scrubbed{Unreached: result.Unreached}
	for name, erased := range result.Erased {
		hasCopy := func(dataDir string) bool {
			_, err := os.Stat(filepath.Join(archive.Dir(dataDir), name))
			return err == nil
		}
		if !slices.ContainsFunc(dataDirs, hasCopy) {
			scrubbed.Erased += erased
		}
	}
	return scrubbed
}

func scrubFiles(ctx context.Context, files []archive.File, match Matcher) Scrubbed {
	var scrubbed Scrubbed
	for _, file := range files {
		if ctx.Err() != nil {
			scrubbed.Miss(file.Path, context.Cause(ctx))
			break
		}
		erased, err := file.Scrub(match)
		if err != nil {
			scrubbed.Miss(file.Path, err)
		}
		scrubbed.Erased += erased
	}
	return scrubbed
}
