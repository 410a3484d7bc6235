// Package importer loads files into the cluster, and takes an import out again.
package importer

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"recs/internal/cluster"
	"recs/internal/events/event"
	"recs/internal/input"
	"recs/internal/setup"
	"recs/internal/store"
)

// The kinds of file.
const (
	Orders     = "orders"
	Products   = "products"
	Events     = "events"
	Categories = "categories"
	Shops      = "shops"
)

// Kinds are in the order in which they are imported, so that events find their catalogue.
var Kinds = []string{Categories, Shops, Products, Orders, Events}

const (
	// A file stops once this many of its rows, and most of those read, are bad.
	hopelessRows = 1000
	// heldRepeats bounds the repeats that wait for their first writes to land.
	heldRepeats = 20_000
	previewRows = 5
)

// Options configure an import.
type Options struct {
	input.Options
	// Kind is empty to infer each file's.
	Kind string
	// Source keeps the order numbers of two storefronts apart.
	Source string
	// Keep names further columns to store.
	Keep []string
	// Replace says that the files hold whole orders, or the whole catalogue.
	Replace    bool
	RejectsDir string
	Events     event.Config
	Layout     setup.Layout
	// OnFile is told of each file as its reading begins.
	OnFile func(*input.File)
}

// Counts always satisfy Read = Imported + Rejected. A repeat counts as imported.
type Counts struct {
	Read     int `json:"read"`
	Imported int `json:"imported"`
	Rejected int `json:"rejected"`
}

// Result is what an import did.
type Result struct {
	ID string `json:"id"`
	Counts
	// NotIndexed are the imported events that routing or a tombstone kept out of the cluster.
	NotIndexed int `json:"not_indexed,omitzero"`
	// Removed are the records that --replace dropped.
	Removed int64         `json:"removed,omitzero"`
	Files   []*FileResult `json:"files"`
}

// FileResult is one file's share.
type FileResult struct {
	Name string `json:"name"`
	Kind string `json:"kind"`
	Counts
	Columns map[string]string `json:"columns,omitempty"`
	// UnknownStatuses counts the rows of each status that recs does not know. Those rows count as sales.
	UnknownStatuses map[string]int `json:"unknown_statuses,omitempty"`
	// FirstRejects are the first few, and RejectsFile holds them all.
	FirstRejects []Reject `json:"first_rejects,omitempty"`
	RejectsFile  string   `json:"rejects_file,omitempty"`
	// Preview is a dry run's first records, as they would be stored.
	Preview []jsontext.Value `json:"preview,omitempty"`
}

// unit is a record of a file, ready to be written or rejected.
type unit struct {
	cluster.Item
	line int
	err  error
	// repeat says that an earlier unit has the same id, and must be overwritten. skip says to write nothing.
	repeat, skip bool
	// row and turn, or else record, are what a rejects file holds.
	row          *input.Row
	turn, record string
}

// part is one file of an import.
type part struct {
	*FileResult
	file  *input.File
	table *input.Table
	each  func(visit func(*unit) error) error
	// first is the tag of its first unit.
	first   int64
	rejects *rejectsFile
}

// loader imports the files of one kind.
type loader interface {
	open(*part) error
	// begin reads what the units depend on. A dry run does without it.
	begin(context.Context, store.Store) (cluster.BulkOptions, error)
	finish(context.Context, store.Store) error
}

// Import is a set of files whose columns, dates and numbers are settled.
type Import struct {
	options Options
	parts   map[string][]*part
	loaders map[string]loader
	result  Result
	tags    int64
}

// Prepare refuses any file that it cannot understand, before anything is written.
func Prepare(files input.Files, options Options) (*Import, error) {
	id := time.Now().UTC().Format("060102") + strings.ToLower(rand.Text()[:6])
	im := &Import{options: options, parts: make(map[string][]*part), result: Result{ID: id}}
	im.options.Events.Keep = slices.Concat(options.Events.Keep, options.Keep)
	im.loaders = map[string]loader{
		Orders: newOrders(im), Products: &products{Import: im}, Events: newEvents(im),
		Categories: &names{Import: im, kind: Categories}, Shops: &names{Import: im, kind: Shops},
	}
	for _, file := range files {
		kind, err := im.kindOf(file)
		p := &part{FileResult: &FileResult{Name: file.Name, Kind: kind}, file: file}
		if err == nil {
			err = im.loaders[kind].open(p)
		}
		if _, missing := errors.AsType[input.MissingError](err); missing && options.Kind == "" {
			err = fmt.Errorf("%w, or if these are no orders, name the kind, as in `recs import products FILE`", err)
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", file.Name, err)
		}
		p.rejects = &rejectsFile{part: p, dir: options.RejectsDir, stem: fmt.Sprintf("%s%s-%d", input.RejectsPrefix, id, len(im.result.Files)+1)}
		im.parts[kind], im.result.Files = append(im.parts[kind], p), append(im.result.Files, p.FileResult)
	}
	return im, nil
}

// Files says what was found in each file.
func (im *Import) Files() []*FileResult { return im.result.Files }

// DryRun reads every row and writes nothing, not even rejects.
func (im *Import) DryRun(ctx context.Context) (Result, error) {
	for _, kind := range Kinds {
		for _, p := range im.parts[kind] {
			p.rejects = nil
			err := im.read(ctx, p, func(u *unit) error {
				if len(p.Preview) < previewRows {
					p.Preview = append(p.Preview, cluster.AppendWithout(nil, string(u.Source), "import_id", "sample", "visit", "search"))
				}
				return nil
			})
			if err != nil {
				return im.total(), err
			}
		}
	}
	return im.total(), nil
}

// Run imports the files. Ids come from the records, so after any failure it can simply be run again.
func (im *Import) Run(ctx context.Context, s store.Store) (Result, error) {
	if _, err := setup.Ensure(ctx, s, im.options.Layout); err != nil {
		return im.result, err
	}
	// Recorded first, so that an import that is killed can be found and deleted too.
	entry := im.entry()
	if err := entry.save(ctx, s); err != nil {
		return im.result, err
	}
	for _, kind := range Kinds {
		if len(im.parts[kind]) == 0 {
			continue
		}
		err := im.load(ctx, s, kind)
		for _, p := range im.parts[kind] {
			err = cmp.Or(err, p.rejects.close())
		}
		if err != nil {
			return im.total(), fmt.Errorf("%w (import %s is unfinished; running it again duplicates nothing)", err, im.result.ID)
		}
	}
	entry.Counts, entry.Finished = im.total().Counts, true
	return im.result, entry.save(ctx, s)
}

func (im *Import) total() Result {
	im.result.Counts = Counts{}
	for _, file := range im.result.Files {
		file.Imported = file.Read - file.Rejected
		im.result.Read, im.result.Rejected = im.result.Read+file.Read, im.result.Rejected+file.Rejected
	}
	im.result.Imported = im.result.Read - im.result.Rejected
	return im.result
}

func (im *Import) load(ctx context.Context, s store.Store, kind string) error {
	options, err := im.loaders[kind].begin(ctx, s)
	if err != nil {
		return err
	}
	refused := make(map[int64]error)
	options.OnRefusal = func(outcome cluster.Outcome) error {
		if !outcome.Err.BadDocument() || len(refused) == 100*hopelessRows {
			return outcome.Err
		}
		refused[outcome.Tag] = errors.New("the cluster refused it: " + outcome.Err.Reason)
		return nil
	}
	err = s.Write(ctx, options, func(bulk *cluster.Bulk) error {
		for _, p := range im.parts[kind] {
			if err := im.write(ctx, p, bulk); err != nil {
				return err
			}
		}
		return nil
	})
	for _, p := range im.parts[kind] {
		if err == nil && len(refused) > 0 {
			err = p.rejectRefused(refused)
		}
	}
	if err != nil {
		return err
	}
	return im.loaders[kind].finish(ctx, s)
}

func (im *Import) write(ctx context.Context, p *part, bulk *cluster.Bulk) error {
	// Writes in flight land in any order, so a repeat waits for a flush: the last one must win.
	held := make(map[string]cluster.Item)
	release := func() error {
		err := bulk.Flush()
		for _, item := range held {
			err = cmp.Or(err, bulk.Add(item))
		}
		clear(held)
		return cmp.Or(err, bulk.Flush())
	}
	err := im.read(ctx, p, func(u *unit) error {
		if !u.repeat {
			return bulk.Add(u.Item)
		}
		item := u.Item
		item.Source = slices.Clone(item.Source)
		if held[item.ID] = item; len(held) < heldRepeats {
			return nil
		}
		return release()
	})
	// Events never change, and come in thousands of small files.
	if err != nil || p.Kind == Events {
		return err
	}
	return release()
}

func (im *Import) read(ctx context.Context, p *part, write func(*unit) error) error {
	if im.options.OnFile != nil {
		im.options.OnFile(p.file)
	}
	p.first = im.tags
	var writeErr error
	err := p.each(func(u *unit) error {
		u.Tag = im.tags
		im.tags++
		switch p.Read++; {
		case u.err != nil:
			return p.reject(u)
		case u.skip:
			im.result.NotIndexed++
		default:
			writeErr = write(u)
		}
		return cmp.Or(writeErr, ctx.Err())
	})
	if err != nil && writeErr == nil {
		return fmt.Errorf("%s: %w", p.Name, err)
	}
	return err
}

// rejectRefused reads the file again for the rows that the cluster refused.
func (p *part) rejectRefused(refused map[int64]error) error {
	tag := p.first
	return p.each(func(u *unit) error {
		u.err = refused[tag]
		if tag++; u.err != nil {
			return p.reject(u)
		}
		return nil
	})
}
