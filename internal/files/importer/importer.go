// Package importer loads files into the cluster, and takes an import out again.
//
// Prepare tells the kind of each file (kind.go) and gives it to that kind's loader. Events go to package delivery
// (events.go). Every other kind is a table: table_loader.go reads, rejects and writes its rows, and a tableKind
// (orders.go, products.go, labels.go) says what they mean and what else their import has to do.
package importer

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"recs/internal/base/advice"
	"recs/internal/events/summary"
	"recs/internal/files/input"
	"recs/internal/storage"
	"recs/internal/storage/install"
)

// loader imports the files of one kind.
type loader interface {
	// add takes a file, after checking that it is understood.
	add(*part) error
	// preview reads every record, and writes nothing.
	preview(ctx context.Context) error
	load(ctx context.Context, shop *storage.Shop) error
}

// Import is a set of files whose columns, dates and numbers are settled. It can be run, or dry-run, once.
type Import struct {
	options Options
	parts   []*part
	// loaders has one for each kind of which there is a file.
	loaders map[string]loader
	result  Result
}

func newImport(options Options) *Import {
	options.Events.Keep = slices.Concat(options.Events.Keep, options.Keep)
	if options.Spelling == nil {
		options.Spelling = advice.AsFlag
	}
	return &Import{options: options, loaders: make(map[string]loader), result: Result{ID: newID()}}
}

// newID is the day, and six random letters or digits.
func newID() string {
	return time.Now().UTC().Format("060102") + strings.ToLower(rand.Text()[:6])
}

// Prepare refuses any file that it cannot understand, before anything is written.
func Prepare(files input.Files, options Options) (*Import, error) {
	im := newImport(options)
	for _, file := range files {
		if err := im.add(file); err != nil {
			return nil, fmt.Errorf("%s: %w", file.Name, im.suggestKind(err))
		}
	}
	return im, nil
}

// suggestKind adds to the error of a file that lacks a column, which may only have been taken for the wrong kind.
func (im *Import) suggestKind(err error) error {
	_, lacksColumn := errors.AsType[input.MissingError](err)
	if !lacksColumn || im.options.Kind != "" {
		return err
	}
	return fmt.Errorf("%w, or if these are no orders, name the kind, as in %s", err, advice.Run("import products FILE"))
}

func (im *Import) add(file *input.File) error {
	kind, err := kindOf(file, im.options)
	if err != nil {
		return err
	}
	if im.loaders[kind] == nil {
		im.loaders[kind], err = im.newLoader(kind)
		if err != nil {
			return err
		}
	}
	return im.loaders[kind].add(im.newPart(file, kind))
}

func (im *Import) newPart(file *input.File, kind string) *part {
	result := &FileResult{Name: file.Name, Kind: kind}
	im.result.Files = append(im.result.Files, result)
	stem := fmt.Sprintf("%s%s-%d", input.RejectsPrefix, im.result.ID, len(im.result.Files))
	p := &part{
		file:     file,
		result:   result,
		rejects:  &rejectsFile{result: result, dir: im.options.RejectsDir, stem: stem},
		spelling: im.options.Spelling,
	}
	im.parts = append(im.parts, p)
	return p
}

// loadersInOrder follow Kinds.
func (im *Import) loadersInOrder() []loader {
	var ordered []loader
	for _, kind := range Kinds {
		if found, has := im.loaders[kind]; has {
			ordered = append(ordered, found)
		}
	}
	return ordered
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
	for _, next := range im.loadersInOrder() {
		if err := next.preview(ctx); err != nil {
			return im.result.total(), err
		}
	}
	return im.result.total(), nil
}

// Run imports the files. Ids come from the records, so after any failure it can simply be run again.
func (im *Import) Run(ctx context.Context, shop *storage.Shop) (Result, error) {
	if _, err := install.Ensure(ctx, shop, im.options.Layout); err != nil {
		return im.result, err
	}
	// It is recorded first, so that an import that is killed can be found and deleted too.
	began := time.Now().UTC()
	if err := noteInHistory(ctx, shop, im.result.historyEntry(began)); err != nil {
		return im.result, err
	}
	if err := im.load(ctx, shop); err != nil {
		err = fmt.Errorf("%w (import %s is unfinished; running it again duplicates nothing)", err, im.result.ID)
		return im.result.total(), err
	}
	entry := im.result.historyEntry(began)
	entry.Finished = true
	return im.result.total(), noteInHistory(ctx, shop, entry)
}

func (im *Import) load(ctx context.Context, shop *storage.Shop) error {
	defer im.closeRejects()
	for _, next := range im.loadersInOrder() {
		if err := next.load(ctx, shop); err != nil {
			return err
		}
	}
	if im.loaders[Orders] == nil {
		return nil
	}
	return summary.New(shop, summary.DefaultWait).Reprice(ctx)
}

func (im *Import) closeRejects() {
	for _, p := range im.parts {
		p.rejects.close()
	}
}

// noteInHistory replaces what was noted of the import before.
func noteInHistory(ctx context.Context, shop *storage.Shop, entry storage.Import) error {
	_, err := shop.Imports.Update(ctx, func(history *storage.Imports) { history.Note(entry) })
	return err
}
