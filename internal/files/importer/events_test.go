package importer_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"recs/internal/base/advice"
	"recs/internal/events/normalize"
	"recs/internal/files/importer"
	"recs/internal/files/input"
)

func prepareLog(t *testing.T, text string, options importer.Options) (*importer.Import, error) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "export.txt")
	require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
	return importer.Prepare(input.Files{{Name: path}}, options)
}

func dryRunLog(t *testing.T, text string, options importer.Options) importer.Result {
	t.Helper()
	prepared, err := prepareLog(t, text, options)
	require.NoError(t, err, text)
	result, err := prepared.DryRun(t.Context())
	require.NoError(t, err)
	return result
}

func TestTablesOfEventsNeedNoFlags(t *testing.T) {
	const at = `"@timestamp":"2026-03-02T09:00:00.000Z",`
	for _, c := range []struct{ header, row, want string }{
		{
			header: "timestamp,visitorid,event,itemid,transactionid",
			row:    "1772442000000,5,addtocart,9,",
			want:   at + `"type":"cart","product_id":"9","customer_id":"5"`,
		},
		{
			header: "session_id_hash,event_type,product_action,product_sku_hash,server_timestamp_epoch_ms",
			row:    "s,event_product,detail,A,1772442000000",
			want:   at + `"type":"view","product_id":"A","session_id":"s"`,
		},
		{
			header: "sessionId;userId;itemId;timeframe;eventdate",
			row:    "1;NA;9;526;2026-03-02",
			want:   `"@timestamp":"2026-03-02T00:00:00.000Z","type":"view","product_id":"9","session_id":"1"`,
		},
		{
			header: "event_date,event_timestamp,event_name,user_pseudo_id,ga_session_id,item_id,transaction_id",
			row:    "20260302,1772442000000000,view_item,p,7,A,(not set)",
			want:   at + `"type":"view","product_id":"A","customer_id":"p","session_id":"p.7"`,
		},
		{
			header: "Date;Time;Search term;Results",
			row:    "2 March 2026;09:00;NA;0",
			want:   at + `"type":"search","query":"na","hits":0`,
		},
	} {
		result := dryRunLog(t, c.header+"\n"+c.row, importer.Options{})
		require.Len(t, result.Files[0].Preview, 1, c.header)
		assert.JSONEq(t, "{"+c.want+"}", string(result.Files[0].Preview[0]), c.header)
	}
}

func TestOrdersAndCataloguesAreNoEvents(t *testing.T) {
	for text, want := range map[string]string{
		"order,sku,session_id,date\n1,A,s,2026-03-02":             importer.Orders,
		"order,sku,type,user_id\n1,A,purchase,7\n2,A,cart,7":      importer.Orders,
		"order,sku,event_type,session_id\n1,A,purchase,s":         importer.Orders,
		"sku,name,type\nA,Golf cart,cart":                         importer.Products,
		"sku,name,search terms,created_at\nA,Mug,cup,2026-03-02":  importer.Products,
		"sku,name,event name,event date\nA,Seat,Opera,2026-03-02": importer.Products,
	} {
		assert.Equal(t, want, dryRunLog(t, text, importer.Options{}).Files[0].Kind, text)
	}
}

func TestALogThatIsNotUnderstoodIsRefused(t *testing.T) {
	for text, want := range map[string]string{
		`{"what":{"name":"x"},"lines":[{"code":1}]}`:      `["what.name" "lines[0].code"]`,
		`{"type":"pdp","session_id":"s","ts":1772442000}`: `the actions ["pdp"]`,
		"wer,was\n1,2":                                         "--column ROLE=NAME",
		"1,2026-03-02T09:00:00.277Z,9,0\n":                     "no header",
		"query,searches,results\nmug,40,2":                     "totals",
		"event_name,event_params.key,user_pseudo_id\nview,a,p": "a row for each parameter",
	} {
		_, err := prepareLog(t, text, importer.Options{Kind: importer.Events})
		require.Error(t, err, text)
		assert.Contains(t, advice.Word(err, advice.AsFlag), want)
	}
}

func TestTheSummarySaysWhatWasUnderstood(t *testing.T) {
	const log = `cut off"}
{"type":"view","pid":"A","ts":1772442000}
{"session":1,"events":[{"type":"cart"},{"type":"zoom"},{"type":"search"}]}`
	config := normalize.Config{Fields: map[string]string{"product_id": "pid", "shop": "seller.id"}}
	result := dryRunLog(t, log, importer.Options{Kind: importer.Events, Events: config})
	assert.Equal(t, &importer.EventSummary{
		Types:           map[string]int{"view": 1, "cart": 1, "other": 1, "search": 1},
		NoTime:          3,
		NoProduct:       1,
		NoQuery:         1,
		UnknownActions:  map[string]int{"zoom": 1},
		UnmatchedFields: map[string]string{"shop": "seller.id"},
	}, result.Events)
	assert.Equal(t, 4, result.Imported)
	assert.Equal(t, 1, result.Rejected)
}
