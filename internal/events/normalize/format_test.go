package normalize

import (
	"fmt"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"recs/internal/events/event"
	"recs/internal/files/input"
)

// These made-up formats have the shapes that trackers and shippers use.
var (
	// shipper has a record as text.
	shipper = format{
		keys:        []string{"shipper", "message"},
		recognises:  func(r *record) bool { return r.hasOwn("shipper") && r.hasOwn("message") },
		unwrap:      unwrapShipper,
		contentKey:  "message",
		contentName: "the shipper's message",
	}
	// session holds its events, which do not name it.
	session = format{
		keys:       []string{"visit", "events"},
		recognises: func(r *record) bool { return r.hasOwn("visit") && r.own("events").IsArray() },
		unwrap:     unwrapSession,
		contentKey: "events",
	}
	// instruction stands between events, and is none.
	instruction = format{
		keys:       []string{"index"},
		recognises: func(r *record) bool { return r.own("index").IsObject() },
		unwrap:     func(*record) contents { return contents{isBatch: true} },
	}
	// tracker nests its fields, and gives a plain key another meaning.
	tracker = format{
		keys:       []string{"event", "properties"},
		recognises: func(r *record) bool { return r.hasOwn("event") && r.hasOwn("properties") },
		mapFields: func(r *record) {
			r.fields[fieldType] = r.own("event")
			r.fill(fieldProduct, r.own("properties").Get("item"))
			r.fill(fieldTime, r.own("properties").Get("at"))
		},
		actions: map[string]string{"productadded": event.Cart, "productliked": event.Cart, "productkept": event.Cart},
	}
)

func unwrapShipper(r *record) contents {
	return contents{record: r.own("message").Str, time: r.fields[fieldTime]}
}

func unwrapSession(r *record) contents {
	within := contents{isBatch: true}
	for _, member := range r.own("events").Array() {
		within.batch = append(within.batch, `{"session_id":`+r.own("visit").Raw+","+member.Raw[1:])
	}
	return within
}

func withMadeUpFormats() *Normalizer {
	n := New(Config{Types: map[string]string{"Product Liked": event.Favourite}}, input.Options{})
	n.formats = newRegistry([]*format{&flume, &ubi, &tracker, &shipper, &session, &instruction})
	return n
}

// eventsOf describes each event of a file's text, or its error.
func eventsOf(t *testing.T, n *Normalizer, text string) []string {
	t.Helper()
	var events []string
	var p Parsed
	require.NoError(t, input.ParseRecords(text, n.IsRecord, func(record input.Record) error {
		assert.True(t, n.Resembles(record.JSON), record.JSON)
		return n.Each(record.JSON, &p, func(part Part) error {
			events = append(events, describe(part, &p))
			return nil
		})
	}))
	return events
}

func describe(part Part, p *Parsed) string {
	if part.Err != nil {
		return part.Err.Error()
	}
	return fmt.Sprintf("%s %s in %q at %d", p.Type, p.ProductID, p.SessionID, p.Identity.Time)
}

func shipped(record string) string {
	return `{"shipper":1,"@timestamp":1772442000000,"message":` + strconv.Quote(record) + `}`
}

func inFlume(record string) string {
	return `{"headers":{},"body":` + record + `}`
}

func TestAFormatUnwrapsARecordOrMapsItsFields(t *testing.T) {
	const added = `{"type":"track","event":"Product Added","properties":{"item":"MUG"}}`
	const twoEvents = `{"visit":7,"events":[{"sku":"MUG"},{"sku":"TEA","type":"cart"}]}`
	for _, c := range []struct {
		name, text string
		want       []string
	}{
		{name: "mapped", text: added, want: []string{`cart MUG in "" at 0`}},
		{
			name: "the shop's types go first",
			text: `{"event":"Product Liked","properties":{"item":"MUG"}}`,
			want: []string{`favourite MUG in "" at 0`},
		},
		{
			name: "a plain record keeps its meaning",
			text: `{"event":"Product Kept","sku":"MUG","session_id":"s"}`,
			want: []string{`other MUG in "s" at 0`},
		},
		{name: "wrapped twice", text: shipped(inFlume(added)), want: []string{`cart MUG in "" at 1772442000000`}},
		{name: "the other way", text: inFlume(shipped(added)), want: []string{`cart MUG in "" at 1772442000000`}},
		{
			name: "a mapped time beats the wrapper's",
			text: shipped(`{"event":"view","properties":{"item":"MUG","at":1772442000001}}`),
			want: []string{`view MUG in "" at 1772442000001`},
		},
		{name: "a format is opened once", text: inFlume(inFlume(added)), want: []string{ErrUnknownFormat.Error()}},
		{
			name: "bad contents",
			text: shipped("{"),
			want: []string{"in the shipper's message, the record is not valid JSON"},
		},
		{name: "a batch", text: twoEvents, want: []string{`view MUG in "7" at 0`, `cart TEA in "7" at 0`}},
		{
			name: "a bad member spoils no other",
			text: inFlume(`{"visit":7,"events":[5,{"sku":"TEA"}]}`),
			want: []string{"the record is not valid JSON", `view TEA in "7" at 0`},
		},
		{name: "no event", text: `{"index":{"_id":"1"}}` + "\n" + added, want: []string{`cart MUG in "" at 0`}},
	} {
		assert.Equal(t, c.want, eventsOf(t, withMadeUpFormats(), c.text), c.name)
	}
}

func TestEachPartIsTheSameEventWhenItIsReadAlone(t *testing.T) {
	n := withMadeUpFormats()
	var inBatch, alone Parsed
	var places []int
	const batch = `{"visit":7,"events":[{"sku":"MUG","ts":1772442000},{"sku":"TEA"}]}`
	err := n.Each(batch, &inBatch, func(part Part) error {
		require.NoError(t, n.Parse(part.JSON, &alone))
		assert.Equal(t, alone, inBatch)
		places = append(places, part.Place)
		return part.Err
	})
	require.NoError(t, err)
	assert.Equal(t, []int{0, 1}, places)
}

func TestAPlainRecordIsShownToNoFormat(t *testing.T) {
	n := New(Config{}, input.Options{})
	asked := func(*record) bool {
		t.Error("a format was asked")
		return false
	}
	n.formats = newRegistry([]*format{
		{keys: []string{"a"}, recognises: asked, unwrap: unwrapFlume},
		{keys: []string{"b"}, recognises: asked, mapFields: mapUBI},
	})
	var p Parsed
	require.NoError(t, n.Parse(`{"type":"view","sku":"MUG","c":1}`, &p))
}

func TestEveryFormatIsWellFormed(t *testing.T) {
	for _, f := range formats {
		require.NotEmpty(t, f.keys)
		assert.NotNil(t, f.recognises, f.keys)
		assert.NotEqual(t, f.unwrap == nil, f.mapFields == nil, "%v: set one of unwrap and mapFields", f.keys)
		for _, name := range f.keys {
			assert.Equal(t, string(appendPlain(nil, name)), name, "a key in another spelling is never found")
		}
		for action, kind := range f.actions {
			assert.Equal(t, string(appendPlain(nil, action)), action, "an action in another spelling is never found")
			assert.Contains(t, event.Types, kind)
		}
		if f.contentKey != "" {
			assert.Contains(t, f.keys, f.contentKey)
		}
	}
}
