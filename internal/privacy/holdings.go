package privacy

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"recs/internal/cluster"
	"recs/internal/events/archive"
	"recs/internal/events/datadir"
	"recs/internal/events/remote"
	"recs/internal/privacy/erase"
	"recs/internal/storage"
)

// Holdings are all that recs holds on a customer. Orders, visits and searches are only derived from these.
type Holdings struct {
	Customer string `json:"customer"`
	// StoredAs is the pseudonym under which documents name an e-mail address.
	StoredAs  string `json:"stored_as"`
	Forgotten bool   `json:"forgotten"`
	// Excluded says that the settings leave the customer's orders out of the lists.
	Excluded bool `json:"excluded"`
	// OrderLines and Events are the stored documents, oldest first.
	OrderLines []jsontext.Value `json:"order_lines"`
	Events     []jsontext.Value `json:"events"`
	// Archived are the lines of the archives, which have each event as it was received.
	Archived []jsontext.Value `json:"archived"`
	// Unreached names each index or folder that could not be read from here, and why.
	Unreached []string `json:"unreached"`
}

// Erasure is what Forget would do.
func (h Holdings) Erasure() Erasure {
	return Erasure{
		Events:        int64(len(h.Events)),
		OrderLines:    int64(len(h.OrderLines)),
		ArchiveEvents: int64(len(h.Archived)),
		Unreached:     h.Unreached,
	}
}

// Find reads all that recs holds on a customer, and changes nothing.
func Find(ctx context.Context, shop *storage.Shop, request Request) (Holdings, error) {
	tombstones, err := shop.Tombstones.Load(ctx)
	if err != nil {
		return Holdings{}, err
	}
	h := Holdings{
		Customer:  request.Customer,
		StoredAs:  tombstones.Key.Pseudonym(request.Customer),
		Forgotten: tombstones.IsForgotten(request.Customer),
	}
	h.Excluded, err = isExcluded(ctx, shop, request)
	if err != nil {
		return h, err
	}
	ids := erase.StoredIDs(&tombstones, request.Customer)
	h.OrderLines, err = oldestFirst(ctx, shop.OrderLines, cluster.Terms(storage.LineCustomer, ids))
	if err != nil {
		return h, err
	}
	h.Events, err = oldestFirst(ctx, shop.Events, cluster.Terms(storage.EventCustomer, ids))
	if err != nil {
		return h, err
	}
	if err := h.noteClosed(ctx, shop.Events); err != nil {
		return h, err
	}
	collectors, err := shop.Collectors.Load(ctx)
	if err != nil {
		return h, err
	}
	return h, h.readArchives(ctx, collectors, request, sameCustomer(tombstones.Key, request.Customer))
}

func (h *Holdings) noteClosed(ctx context.Context, events storage.Events) error {
	indices, err := events.Indices(ctx)
	for _, index := range indices {
		if index.Closed {
			h.Unreached = append(h.Unreached, index.Obstacle().Error())
		}
	}
	return err
}

// documents is a repository whose documents can be read whole.
type documents interface {
	Refresh(ctx context.Context) error
	EachSource(ctx context.Context, query cluster.Query, visit func(source string)) error
}

func oldestFirst(ctx context.Context, from documents, query cluster.Query) ([]jsontext.Value, error) {
	// A user who may only read sees what the last refresh left.
	if err := from.Refresh(ctx); err != nil && !cluster.IsDenied(err) {
		return nil, err
	}
	var sources []string
	err := from.EachSource(ctx, query, func(source string) { sources = append(sources, strings.Clone(source)) })
	slices.SortStableFunc(sources, func(a, b string) int { return cmp.Compare(storage.TimeOf(a), storage.TimeOf(b)) })
	values := make([]jsontext.Value, len(sources))
	for i, source := range sources {
		values[i] = jsontext.Value(source)
	}
	return values, err
}

func (h *Holdings) readArchives(
	ctx context.Context, collectors storage.Collectors, request Request, isTheirs func(string) bool,
) error {
	folders, err := findFolders(collectors, request.DataDir)
	if err != nil {
		return err
	}
	for _, dir := range request.localArchives() {
		folders = append(folders, folder{path: dir})
	}
	var copies remote.Copies
	read := func(place, name string, match datadir.Matcher) {
		contents, err := remote.Survey(ctx, place, request.Getenv)
		if err == nil {
			contents.Archived = slices.DeleteFunc(contents.Archived, copies.Repeats)
			err = h.readArchive(contents, match)
		}
		if err != nil {
			h.Unreached = append(h.Unreached, fmt.Sprintf("%s: %v", name, err))
		}
	}
	for _, f := range folders {
		if f.path == "" {
			h.Unreached = append(h.Unreached, f.String()+": its folder cannot be seen from here")
			continue
		}
		read(f.path, f.String(), datadir.NewMatcher(isTheirs, request.CustomerPath, f.entry.CustomerPath))
	}
	for _, url := range findUploads(collectors, folders, request) {
		read(url, nameOfUpload(url, collectors), datadir.NewMatcher(isTheirs, customerPaths(collectors, request)...))
	}
	return nil
}

func (h *Holdings) readArchive(contents archive.Contents, match datadir.Matcher) error {
	for _, unreadable := range contents.Unreadable {
		h.Unreached = append(h.Unreached, unreadable.Error())
	}
	for _, file := range contents.Archived {
		err := file.EachLine(func(line string) error {
			if match(line) && jsontext.Value(line).IsValid(jsontext.AllowDuplicateNames(true)) {
				h.Archived = append(h.Archived, jsontext.Value(line))
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}
