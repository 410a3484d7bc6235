// Package importer loads files into the cluster, and takes an import out again.
package importer

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"recs/internal/base/rawjson"
	"recs/internal/events/normalize"
	"recs/internal/files/input"
	"recs/internal/storage"
	"recs/internal/storage/install"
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
	previewRows = 5
	// namedFiles is how many of an import's files its history names.
	namedFiles = 3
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
	Events     normalize.Config
	Layout     storage.Layout
	// OnFile is told of each file as its reading begins.
	OnFile func(*input.File)
}

// part is one file of an import.
type part struct {
	*FileResult
	file *input.File
	// rejects is nil in a dry run.
	rejects *rejectsFile
}

// loader imports the files of one kind.
type loader interface {
	// add takes a file, after checking that it is understood.
	add(*part) error
	// preview reads every record, and writes nothing.
	preview(ctx context.Context) error
	load(ctx context.Context, s store.Store) error
}

// Import is a set of files whose columns, dates and numbers are settled.
type Import struct {
	options Options
	parts   []*part
	// loaders has one for each kind of which there is a file.
	loaders map[string]loader
	result  Result
}

func newImport(options Options) *Import {
	options.Events.Keep = slices.Concat(options.Events.Keep, options.Keep)
	id := time.Now().UTC().Format("060102") + strings.ToLower(rand.Text()[:6])
	return &Import{options: options, loaders: make(map[string]loader), result: Result{ID: id}}
}

// Prepare refuses any file that it cannot understand, before anything is written.
func Prepare(files input.Files, options Options) (*Import, error) {
	im := newImport(options)
	for _, file := range files {
		err := im.add(file)
		if _, missing := errors.AsType[input.MissingError](err); missing && options.Kind == "" {
			err = fmt.Errorf("%w, or if these are no orders, name the kind, as in `recs import products FILE`", err)
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", file.Name, err)
		}
	}
	return im, nil
}

func (im *Import) add(file *input.File) error {
	kind, err := im.kindOf(file)
	if err != nil {
		return err
	}
	if im.loaders[kind] == nil {
		im.loaders[kind] = im.newLoader(kind)
	}
	return im.loaders[kind].add(im.newPart(file, kind))
}

func (im *Import) newLoader(kind string) loader {
	switch kind {
	case Events:
		return &eventLoader{im: im}
	case Orders:
		return &tableLoader{im: im, kind: newOrders(im)}
	case Products:
		return &tableLoader{im: im, kind: &products{im: im}}
	}
	return &tableLoader{im: im, kind: newLabels(im, kind)}
}

func (im *Import) newPart(file *input.File, kind string) *part {
	p := &part{FileResult: &FileResult{Name: file.Name, Kind: kind}, file: file}
	im.parts = append(im.parts, p)
	im.result.Files = append(im.result.Files, p.FileResult)
	p.rejects = &rejectsFile{
		result: p.FileResult,
		dir:    im.options.RejectsDir,
		stem:   fmt.Sprintf("%s%s-%d", input.RejectsPrefix, im.result.ID, len(im.parts)),
	}
	return p
}

// Files says what was found in each file.
func (im *Import) Files() []*FileResult {
	return im.result.Files
}

func (im *Import) beginReading(p *part) {
	if im.options.OnFile != nil {
		im.options.OnFile(p.file)
	}
}

// DryRun reads every row and writes nothing, not even rejects.
func (im *Import) DryRun(ctx context.Context) (Result, error) {
	for _, p := range im.parts {
		p.rejects = nil
	}
	for _, kind := range Kinds {
		if im.loaders[kind] == nil {
			continue
		}
		if err := im.loaders[kind].preview(ctx); err != nil {
			return im.result.total(), err
		}
	}
	return im.result.total(), nil
}

// internalFields mean nothing to someone who checks how a file is read.
var internalFields = []string{storage.ImportField, storage.EventSample, storage.EventVisit, storage.EventSearch}

func (p *part) wantsPreview() bool {
	return len(p.Preview) < previewRows
}

func (p *part) addPreview(source []byte) {
	shown := rawjson.NewObject(nil)
	shown.CopyFields(string(source), func(field string) bool { return !slices.Contains(internalFields, field) })
	p.Preview = append(p.Preview, shown.Close())
}

// Run imports the files. Ids come from the records, so after any failure it can simply be run again.
func (im *Import) Run(ctx context.Context, shop *storage.Shop) (Result, error) {
	s := store.New(shop.Client(), shop.Names.Prefix)
	if _, err := install.Ensure(ctx, s.Shop(), im.options.Layout); err != nil {
		return im.result, err
	}
	// Recorded first, so that an import that is killed can be found and deleted too.
	began := time.Now().UTC()
	if err := im.record(ctx, s.Shop(), began, false); err != nil {
		return im.result, err
	}
	err := im.load(ctx, s)
	im.closeRejects()
	if err != nil {
		return im.result.total(),
			fmt.Errorf("%w (import %s is unfinished; running it again duplicates nothing)", err, im.result.ID)
	}
	return im.result.total(), im.record(ctx, s.Shop(), began, true)
}

func (im *Import) load(ctx context.Context, s store.Store) error {
	for _, kind := range Kinds {
		if im.loaders[kind] == nil {
			continue
		}
		if err := im.loaders[kind].load(ctx, s); err != nil {
			return err
		}
	}
	return nil
}

func (im *Import) closeRejects() {
	for _, p := range im.parts {
		p.rejects.close()
	}
}

// record notes the import in the shop's history.
func (im *Import) record(ctx context.Context, shop *storage.Shop, began time.Time, finished bool) error {
	entry := storage.Import{ID: im.result.ID, At: began, ImportCounts: im.result.total().ImportCounts, Finished: finished}
	for _, file := range im.result.Files {
		if len(entry.Files) < namedFiles {
			entry.Files = append(entry.Files, file.Name)
		}
		if !slices.Contains(entry.Kinds, file.Kind) {
			entry.Kinds = append(entry.Kinds, file.Kind)
		}
	}
	_, err := shop.Imports.Update(ctx, func(history *storage.Imports) { history.Note(entry) })
	return err
}
