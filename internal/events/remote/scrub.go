package remote

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"slices"
	"time"

	"recs/internal/base/pause"
	"recs/internal/events/archive"
)

const (
	// Collectors that share an archive all scrub it at once, and one of them wins each file.
	rewriteAttempts = 10
	longestGiveWay  = 500 * time.Millisecond
	// mostFailures keeps an outage from being waited out once for each file.
	mostFailures = 15
)

// Scrubbed is what erasing from an archive did.
type Scrubbed struct {
	// Erased counts the events that were taken out of each file, by its Name.
	Erased map[string]int64
	// Unreached names each file that may still hold the lines, and why.
	Unreached []error
}

// Scrub takes the lines for which drop holds out of every file, and deletes drafts, and old versions that have any.
// Others may scrub meanwhile. Whoever uploads meanwhile must scrub afterwards.
func (a *Archive) Scrub(ctx context.Context, drop func(line string) bool) Scrubbed {
	scrubbed := Scrubbed{Erased: make(map[string]int64)}
	objects, err := a.list(ctx)
	if err != nil {
		scrubbed.Unreached = append(scrubbed.Unreached, err)
		return scrubbed
	}
	for _, object := range objects {
		erased, err := a.scrubPersistently(ctx, object, drop)
		if err != nil {
			scrubbed.Unreached = append(scrubbed.Unreached, fmt.Errorf("%s: %w", a.pathOf(object), err))
		}
		if erased > 0 {
			scrubbed.Erased[object.Name] = erased
		}
		if len(scrubbed.Unreached) >= mostFailures {
			err := fmt.Errorf("%s: the rest was not tried, after so many failures", a.URL())
			scrubbed.Unreached = append(scrubbed.Unreached, err)
			return scrubbed
		}
		if ctx.Err() != nil {
			break
		}
	}
	scrubbed.Unreached = append(scrubbed.Unreached, a.scrubOld(ctx, drop)...)
	if ctx.Err() != nil {
		scrubbed.Unreached = append(scrubbed.Unreached, fmt.Errorf("%s: %w", a.URL(), context.Cause(ctx)))
	}
	return scrubbed
}

func (a *Archive) scrubPersistently(ctx context.Context, object Object, drop func(string) bool) (int64, error) {
	if isDraft(object.Name) {
		return 0, a.Store.Remove(ctx, object)
	}
	for range rewriteAttempts {
		erased, failure := a.scrubFile(ctx, object, drop)
		if failure == nil {
			return erased, nil
		}
		if err := pause.For(ctx, rand.N(longestGiveWay)); err != nil {
			return 0, err
		}
		objects, err := a.Store.List(ctx)
		if err != nil {
			return 0, err
		}
		index := slices.IndexFunc(objects, func(listed Object) bool { return listed.Name == object.Name })
		if index < 0 {
			return 0, nil
		}
		// In HDFS, reading a file fails in many ways if it is replaced meanwhile.
		if objects[index].Tag == object.Tag && !errors.Is(failure, ErrChanged) {
			return 0, failure
		}
		object = objects[index]
	}
	return 0, ErrChanged
}

// count takes a file that was removed since it was listed for one without matches.
func (a *Archive) count(ctx context.Context, object Object, match func(string) bool) (archive.File, int64, error) {
	file, holdsLines, err := a.recognise(ctx, object)
	if !holdsLines {
		return file, 0, err
	}
	matches, err := file.Count(match)
	return file, matches, ignoreMissing(err)
}

func (a *Archive) scrubFile(ctx context.Context, object Object, drop func(string) bool) (erased int64, err error) {
	file, erased, err := a.count(ctx, object, drop)
	if err != nil || erased == 0 {
		return 0, err
	}
	rest, err := os.CreateTemp("", "recs-")
	if err != nil {
		return 0, err
	}
	defer rest.Close()
	// Without a name, no crash leaves it behind.
	if err := os.Remove(rest.Name()); err != nil {
		return 0, err
	}
	if err := file.CopyWithout(rest, drop); err != nil {
		return 0, ignoreMissing(err)
	}
	written, err := rest.Stat()
	if err != nil {
		return 0, err
	}
	if err := a.Store.Put(ctx, object, io.NewSectionReader(rest, 0, written.Size())); err != nil {
		return 0, err
	}
	return erased, nil
}

// scrubOld deletes old versions, since none can be rewritten.
func (a *Archive) scrubOld(ctx context.Context, drop func(string) bool) (unreached []error) {
	objects, err := a.Store.ListOld(ctx)
	if err != nil {
		return []error{fmt.Errorf("list the old versions in %s: %w", a.URL(), err)}
	}
	for _, object := range objects {
		_, matches, err := a.count(ctx, object, drop)
		if matches > 0 {
			err = a.Store.Remove(ctx, object)
		}
		if err != nil {
			unreached = append(unreached, fmt.Errorf("%s, version %s: %w", a.pathOf(object), object.Version, err))
		}
	}
	return unreached
}
