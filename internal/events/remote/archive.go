package remote

import (
	"context"
	"fmt"
	"io"
	"net/url"
	"path"
	"regexp"
	"time"

	"recs/internal/events/archive"
	"recs/internal/files/input"
)

// Archive is the archive's files in a store.
type Archive struct {
	Store   Store
	address *url.URL
}

// New gives the archive in a store that is open already.
func New(address *url.URL, store Store) *Archive {
	return &Archive{Store: store, address: address}
}

// URL holds no secret, and opens the same archive on another machine.
func (a *Archive) URL() string {
	return a.address.String()
}

// pathOf names a file for people.
func (a *Archive) pathOf(object Object) string {
	return a.address.Scheme + "://" + a.address.Host + path.Join(a.address.Path, object.Name)
}

func (a *Archive) fetcher(ctx context.Context, object Object) input.Fetcher {
	return func() (io.ReadCloser, error) { return a.Store.Open(ctx, object) }
}

func (a *Archive) list(ctx context.Context) ([]Object, error) {
	objects, err := a.Store.List(ctx)
	if err != nil {
		return nil, fmt.Errorf("read the archive %s: %w", a.URL(), err)
	}
	return objects, nil
}

// Survey finds the files of archive lines, by the rules for a folder on this machine. They are read within ctx.
func (a *Archive) Survey(ctx context.Context) (archive.Contents, error) {
	objects, err := a.list(ctx)
	if err != nil {
		return archive.Contents{}, err
	}
	var contents archive.Contents
	for _, object := range objects {
		file, holdsLines, err := a.recognise(ctx, object)
		if err != nil {
			contents.Unreadable = append(contents.Unreadable, err)
		}
		if holdsLines {
			contents.Archived = append(contents.Archived, file)
		}
	}
	return contents, nil
}

func (a *Archive) recognise(ctx context.Context, object Object) (file archive.File, holdsLines bool, err error) {
	if isDraft(object.Name) {
		return archive.File{}, false, nil
	}
	return archive.Recognise(a.pathOf(object), a.fetcher(ctx, object))
}

// Inputs are the files for an import, as those of a folder are. They are read within ctx.
func (a *Archive) Inputs(ctx context.Context) (input.Files, []input.LeftOut, error) {
	objects, err := a.list(ctx)
	if err != nil {
		return nil, nil, err
	}
	var files input.Files
	var leftOut []input.LeftOut
	for _, object := range objects {
		file := &input.File{Name: a.pathOf(object), Size: object.Size, Fetch: a.fetcher(ctx, object)}
		if reason := input.WhyLeftOut(object.Name, file); reason != "" {
			leftOut = append(leftOut, input.LeftOut{Name: file.Name, Reason: reason})
			continue
		}
		files = append(files, file)
	}
	if len(files) == 0 {
		return nil, nil, fmt.Errorf("there are no files to import under %s; name a folder", a.URL())
	}
	return files, leftOut, nil
}

// ownName is what a collector calls its files. Retention leaves those of other programs alone.
var ownName = regexp.MustCompile(`^\d{4}/\d\d/\d\d/\d\d/\.?events-\d{8}T\d{12}-[a-z0-9]{6}\.jsonl`)

// Expire deletes the files that any collector received before a time.
func (a *Archive) Expire(ctx context.Context, before time.Time) (deleted int, err error) {
	objects, err := a.list(ctx)
	if err != nil {
		return 0, err
	}
	for _, object := range objects {
		hour, err := time.Parse(archive.HourLayout, path.Dir(object.Name))
		if err != nil || !ownName.MatchString(object.Name) || hour.Add(time.Hour).After(before) {
			continue
		}
		if err := a.Store.Remove(ctx, object); err != nil {
			return deleted, fmt.Errorf("delete %s: %w", a.pathOf(object), err)
		}
		deleted++
	}
	return deleted, nil
}

// Survey finds the files of archive lines under a folder or a URL.
func Survey(ctx context.Context, place string, getenv func(string) string) (archive.Contents, error) {
	if !IsURL(place) {
		return archive.Survey(place)
	}
	opened, err := Open(place, getenv)
	if err != nil {
		return archive.Contents{}, err
	}
	return opened.Survey(ctx)
}
