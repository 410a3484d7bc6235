package importer

import (
	"os"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"recs/internal/base/advice"
	"recs/internal/events/delivery"
	"recs/internal/files/input"
	"recs/internal/storage"
)

func TestPrepareRefusesWithTheWayOut(t *testing.T) {
	const sale = "order,sku,price,note\n1,A,2,x"
	for _, c := range []struct {
		options Options
		text    string
		want    string
	}{
		{
			text: "ticket,sku,email\n1,A,a@example.org",
			want: "name it with --column order=NAME, or if these are no orders, name the kind, " +
				"as in `recs import products FILE`",
		},
		{options: Options{Kind: Orders}, text: "sku,name\nA,Mug", want: "name it with --column order=NAME"},
		{
			options: Options{Keep: []string{"gift"}},
			text:    sale,
			want:    `--keep names "gift", but the columns are ["order" "sku" "price" "note"]`,
		},
		{
			options: Options{Keep: []string{"price"}},
			text:    sale,
			want:    "--keep price is a field that recs writes itself; leave it out",
		},
		{
			options: Options{Replace: true},
			text:    `{"query":"mug"}`,
			want:    "--replace is for orders and catalogues; take events out with `recs delete`",
		},
	} {
		_, err := Prepare(filesOf(t, c.text), c.options)
		message := advice.Word(err, advice.AsFlag)
		assert.True(t, strings.HasSuffix(message, c.want), message)
	}
}

func TestADryRunShowsTheFirstDocumentsAndWritesNoRejects(t *testing.T) {
	text := "order,sku,Gift.Note,email,status\n1,,,,\n" + strings.Repeat("1,A,hello,a@example.org,odd\n", 7)
	im := prepare(t, Options{Keep: []string{"gift note", "Gift.Note"}}, text)
	result, err := im.DryRun(t.Context())
	require.NoError(t, err)

	file := result.Files[0]
	assert.Equal(t, storage.ImportCounts{Read: 8, Imported: 7, Rejected: 1}, file.ImportCounts)
	assert.Equal(t, map[string]int{"odd": 7}, file.UnknownStatuses)
	require.Len(t, file.Preview, previewRecords)
	assert.JSONEq(t, `{"order_id":"1","product_id":"A","quantity":1,"Gift_Note":"hello"}`, string(file.Preview[0]))
	written, err := os.ReadDir(im.options.RejectsDir)
	require.NoError(t, err)
	assert.Empty(t, written)
}

func TestAFileStopsOnceMostOfItsRowsAreBad(t *testing.T) {
	bad := strings.Repeat("1,A,never\n", hopelessRows)
	good := strings.Repeat("1,A,2026-01-01\n", hopelessRows)

	_, err := prepare(t, Options{}, "order,sku,date\n"+good+bad).DryRun(t.Context())
	require.NoError(t, err)

	_, err = prepare(t, Options{}, "order,sku,date\n"+bad+good).DryRun(t.Context())
	assert.Contains(t, advice.Word(err, advice.AsFlag),
		`stopped, as 1000 of the first 1000 rows are bad; on line 2, "never" is not a date that recs can read; `+
			"mend it, or give its spelling with --date-format; see how the file is read with --dry-run")
}

func TestTheReasonsForRejectsNameOptionsAsTheFrontDoorDoes(t *testing.T) {
	asLabel := func(option advice.Option) string { return "the field " + option.Name }
	for want, spelling := range map[string]advice.Spelling{"--date-format": nil, "the field date-format": asLabel} {
		im := prepare(t, Options{Spelling: spelling}, "order,sku,date\n1,A,never", `{"query":"mug"}`)
		_, err := write(t, im, destination{repository: newFakeRepository()})
		require.NoError(t, err)
		_, badTime := input.NewDates(input.Options{}).Parse("never", "")
		require.NoError(t, im.loaders[Events].(*eventLoader).Keep(t.Context(), []delivery.Refusal{{Reason: badTime}}))
		im.parts[1].rejects.close()

		for _, file := range im.Files() {
			assert.Contains(t, file.FirstRejects[0].Reason, want)
			rejects, err := os.ReadFile(file.RejectsFile)
			require.NoError(t, err)
			assert.Contains(t, string(rejects), want)
		}
	}
}

func TestKindsAreReadSoThatEventsFindTheirCatalogue(t *testing.T) {
	var order []*input.File
	options := Options{OnFile: func(file *input.File) { order = append(order, file) }}
	im := prepare(t, options, `{"query":"mug"}`, "order,sku\n1,A", "sku,name\nA,Mug", "order,sku\n2,A")
	_, err := im.DryRun(t.Context())
	require.NoError(t, err)
	assert.Equal(t, []*input.File{im.parts[2].file, im.parts[1].file, im.parts[3].file, im.parts[0].file}, order)

	entry := im.result.historyEntry(time.Now())
	assert.Equal(t, []string{Events, Orders, Products}, entry.Kinds)
	assert.Len(t, entry.Files, namedFiles)
	assert.Equal(t, 4, entry.Imported)
}
