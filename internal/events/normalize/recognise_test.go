package normalize_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"recs/internal/events/event"
	"recs/internal/events/normalize"
	"recs/internal/files/input"
)

func recordsOf(t *testing.T, text string) []string {
	t.Helper()
	config := normalize.Config{
		Fields: map[string]string{"type": "what.name", "product_id": "pid"},
		Types:  map[string]string{"checkout": event.Purchase},
	}
	var records []string
	isRecord := normalize.New(config, input.Options{}).IsRecord
	require.NoError(t, input.ParseRecords(text, isRecord, func(record input.Record) error {
		records = append(records, record.JSON)
		return record.Err
	}))
	return records
}

func TestAnEventWithAnArrayIsNoWrapper(t *testing.T) {
	for _, text := range []string{
		`{"products":[{"id":"MUG-1"}],"type":"purchase"}`,
		`{"data":[],"type":"purchase"}`,
		`{"Orders":[{"type":"view"}]}`,
		`{"events":[{"type":"view"}],"action":"Add to cart"}`,
		`{"rows":[{"id":1}],"query":"mug"}`,
		`{"rows":[{"id":1}],"user_query":""}`,
		`{"data":[{"id":1}],"action_name":"impression"}`,
		`{"data":[{"id":1}],"sku":"MUG-1"}`,
		`{"data":[{"id":1}],"what":{"name":"checkout"}}`,
		`{"data":[{"id":1}],"pid":7}`,
		`{"data":[],"type":"page_ping"}`,
		`{"session_id":"s","data":[{"x":1}]}`,
		`{"type":"order_completed","session_id":"s","data":[{"sku":"MUG-1","qty":1},{"sku":"TEA"}]}`,
		`{"event":"refund","customer_id":7,"rows":[{"id":"MUG-1"}]}`,
	} {
		assert.Equal(t, []string{text}, recordsOf(t, text))
	}
}

func TestWrappersOfEventsUnwrap(t *testing.T) {
	const view = `{"pid":"MUG-1"}`
	for _, text := range []string{
		`{"events":[` + view + `]}`,
		`{"data":[` + view + `],"total":2}`,
		`{"events":[` + view + `],"type":"batch"}`,
		`{"type":"batch","id":"b1","records":[` + view + `]}`,
		`{"data":[` + view + `],"query":{"size":10}}`,
		`{"events":[` + view + `],"products":[{"id":"MUG-1"}]}`,
	} {
		assert.Equal(t, []string{view}, recordsOf(t, text), text)
	}
	const dated = `{"pid":"MUG-1","timestamp":"2026-03-02"}`
	assert.Equal(t, []string{dated}, recordsOf(t, `{"type":"batch","session_id":"s","data":[`+dated+`]}`))
	assert.Empty(t, recordsOf(t, `{"events":[]}`))
	assert.Empty(t, recordsOf(t, `{"data":[],"total":0}`))
}
