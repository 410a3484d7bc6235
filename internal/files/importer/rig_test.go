package importer

import (
	"context"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"recs/internal/cluster"
	"recs/internal/files/input"
	"recs/internal/storage"
)

// filesOf writes each text to a file of its own.
func filesOf(t *testing.T, texts ...string) input.Files {
	t.Helper()
	var files input.Files
	for _, text := range texts {
		path := filepath.Join(t.TempDir(), "export")
		require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
		files = append(files, &input.File{Name: path})
	}
	return files
}

func prepare(t *testing.T, options Options, texts ...string) *Import {
	t.Helper()
	options.RejectsDir = t.TempDir()
	im, err := Prepare(filesOf(t, texts...), options)
	require.NoError(t, err)
	return im
}

// write runs the writing of an import whose files are all tables of one kind.
func write(t *testing.T, im *Import, to destination) (Result, error) {
	t.Helper()
	defer im.closeRejects()
	tables, ok := im.loaders[im.Files()[0].Kind].(*tableLoader)
	require.True(t, ok)
	err := tables.write(t.Context(), to)
	return im.result.total(), err
}

type document struct {
	id, source string
	tag        int64
}

// fakeRepository lands the documents of each flush last first, the order that most endangers a repeat.
type fakeRepository struct {
	stored map[string]string
	// refusal is the answer to a document that holds the word "refused".
	refusal *cluster.Error

	outcomes storage.Outcomes
	inFlight []document
}

func newFakeRepository() *fakeRepository {
	return &fakeRepository{
		stored:  make(map[string]string),
		refusal: &cluster.Error{Status: http.StatusBadRequest, Type: "mapper_parsing_exception", Reason: "bad field"},
	}
}

func (r *fakeRepository) NewWriter(_ context.Context, outcomes storage.Outcomes) storage.DocumentWriter {
	r.outcomes = outcomes
	return r
}

func (r *fakeRepository) Put(id string, source []byte, tag int64) error {
	r.inFlight = append(r.inFlight, document{id: id, source: string(source), tag: tag})
	return nil
}

func (r *fakeRepository) Flush() error {
	landing := r.inFlight
	r.inFlight = nil
	for _, doc := range slices.Backward(landing) {
		if strings.Contains(doc.source, "refused") {
			if err := r.outcomes.OnRefusal(cluster.Outcome{Tag: doc.tag, Err: r.refusal}); err != nil {
				return err
			}
			continue
		}
		_, existed := r.stored[doc.id]
		r.stored[doc.id] = doc.source
		r.outcomes.OnSuccess(cluster.Outcome{Tag: doc.tag, Existed: existed})
	}
	return nil
}

func (r *fakeRepository) Close() {
	r.inFlight = nil
}

// values lists a field of every stored document, sorted.
func (r *fakeRepository) values(field string) []string {
	var values []string
	for _, source := range r.stored {
		values = append(values, gjson.Get(source, field).String())
	}
	slices.Sort(values)
	return values
}
