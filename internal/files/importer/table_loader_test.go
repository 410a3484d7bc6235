package importer

import (
	"context"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"
	"pgregory.net/rapid"

	"recs/internal/cluster"
	"recs/internal/storage"
	"recs/internal/testkit/seeded"
)

func TestTheLastRowWithAnIDWinsInWhateverOrderWritesLand(t *testing.T) {
	seeded.Check(t, func(draws *rapid.T) {
		idsByFile := rapid.SliceOfN(rapid.SliceOfN(rapid.StringMatching(`[A-D]`), 1, 6), 1, 2).Draw(draws, "ids")
		var texts []string
		lastName := make(map[string]string)
		rows := 0
		for _, ids := range idsByFile {
			text := "sku,name\n"
			for _, id := range ids {
				rows++
				lastName[id] = fmt.Sprint("row ", rows)
				text += id + "," + lastName[id] + "\n"
			}
			texts = append(texts, text)
		}
		repository := newFakeRepository()
		result, err := write(t, prepare(t, Options{Kind: Products}, texts...), destination{repository: repository})
		require.NoError(draws, err)

		storedName := make(map[string]string)
		for id, source := range repository.stored {
			storedName[id] = gjson.Get(source, storage.ProductName).Str
		}
		assert.Equal(draws, lastName, storedName)
		assert.Equal(draws, rows, result.Imported)
		assert.Equal(draws, rows-len(lastName), result.Repeats)
	})
}

func TestARowThatTheClusterRefusesIsRejectedAtItsLine(t *testing.T) {
	im := prepare(t, Options{}, "order,sku\n1,A\n1,\n1,B", "order,sku\n,A\n2,refused\n2,C")
	repository := newFakeRepository()
	result, err := write(t, im, destination{repository: repository})
	require.NoError(t, err)

	assert.Equal(t, []string{"A", "B", "C"}, repository.values(storage.LineProduct))
	assert.Equal(t, storage.ImportCounts{Read: 6, Imported: 3, Rejected: 3}, result.ImportCounts)
	assert.Equal(t, []Reject{
		{Line: 2, Reason: "the order id is empty"},
		{Line: 3, Reason: "the cluster refused it: bad field"},
	}, result.Files[1].FirstRejects)
}

func TestARefusalThatIsNotTheRowsFaultEndsTheImport(t *testing.T) {
	repository := newFakeRepository()
	repository.refusal = &cluster.Error{Status: http.StatusForbidden}
	_, err := write(t, prepare(t, Options{}, "order,sku\n1,refused"), destination{repository: repository})
	assert.ErrorIs(t, err, repository.refusal)
}

func TestAMendedRejectsFileGivesTheLinesThatTheMendedExportWould(t *testing.T) {
	const export = "order;sku;qty\n1;A;1\n1;A;two\n1;A;3\n2;=B;two\n"
	mend := strings.NewReplacer(";two", ";2")
	inTwoSteps := newFakeRepository()
	result, err := write(t, prepare(t, Options{}, export), destination{repository: inTwoSteps})
	require.NoError(t, err)
	rejects, err := os.ReadFile(result.Files[0].RejectsFile)
	require.NoError(t, err)
	assert.Contains(t, string(rejects), ";'=B;", "a spreadsheet must not run the cell")
	_, err = write(t, prepare(t, Options{}, mend.Replace(string(rejects))), destination{repository: inTwoSteps})
	require.NoError(t, err)

	atOnce := newFakeRepository()
	_, err = write(t, prepare(t, Options{}, mend.Replace(export)), destination{repository: atOnce})
	require.NoError(t, err)
	require.Len(t, inTwoSteps.stored, 4)
	for id, source := range atOnce.stored {
		const sale = "[order_id,product_id,quantity]"
		assert.Equal(t, gjson.Get(source, sale).Raw, gjson.Get(inTwoSteps.stored[id], sale).Raw)
	}
}

func TestRejectsGoToTheTemporaryFolderIfTheirOwnCannotBeMade(t *testing.T) {
	files := filesOf(t, "order,sku\n1,A\n1,")
	temporary := t.TempDir()
	t.Setenv("TMPDIR", temporary)
	im, err := Prepare(files, Options{RejectsDir: filepath.Join(files[0].Name, "under a file")})
	require.NoError(t, err)
	result, err := write(t, im, destination{repository: newFakeRepository()})
	require.NoError(t, err)

	assert.Equal(t, 1, result.Imported)
	assert.NotEmpty(t, result.Files[0].RejectsTrouble)
	assert.Equal(t, temporary, filepath.Dir(result.Files[0].RejectsFile))
}

// waitingErasure waits for every row, and notes how many documents were stored at each confirmation.
type waitingErasure struct {
	repository *fakeRepository
	stored     []int
}

func (e *waitingErasure) Outdated() bool { return true }

func (e *waitingErasure) Confirm(context.Context) error {
	e.stored = append(e.stored, len(e.repository.stored))
	return nil
}

func TestAnErasureIsConfirmedOnlyWithNothingInFlight(t *testing.T) {
	repository := newFakeRepository()
	erasure := &waitingErasure{repository: repository}
	im := prepare(t, Options{}, "order,sku\n1,A\n1,B")
	_, err := write(t, im, destination{repository: repository, guard: erasure})
	require.NoError(t, err)
	assert.Equal(t, []int{1, 2}, erasure.stored)
}
