package normalize

import (
	"fmt"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"recs/internal/events/event"
	"recs/internal/files/input"
)

// spell has what an event says, less what it lacks.
func spell(p *Parsed) string {
	products := []string{p.ProductID}
	for _, item := range p.Items[min(1, len(p.Items)):] {
		products = append(products, item.ProductID)
	}
	words := []string{p.Type, strings.Join(products, "+"), p.Query}
	if p.Hits != event.Absent {
		words = append(words, fmt.Sprintf("hits=%d", p.Hits))
	}
	if p.CustomerID != "" {
		words = append(words, "by "+p.CustomerID)
	}
	if p.SessionID != "" {
		words = append(words, "in "+p.SessionID)
	}
	if p.Identity.Time != 1772442000000 {
		words = append(words, fmt.Sprintf("at %d", p.Identity.Time))
	}
	return strings.Join(strings.Fields(strings.Join(words, " ")), " ")
}

func spellAll(t *testing.T, config Config, text string) string {
	t.Helper()
	n := New(config, input.Options{})
	var events []string
	var p, alone Parsed
	require.NoError(t, input.ParseRecords(text, n.IsRecord, func(record input.Record) error {
		require.NoError(t, record.Err)
		assert.True(t, n.Resembles(record.JSON), record.JSON)
		return n.Each(record.JSON, &p, func(part Part) error {
			require.NoError(t, part.Err, text)
			require.NoError(t, n.Parse(part.JSON, &alone))
			assert.Equal(t, spell(&p), spell(&alone), "the archive has the part alone")
			events = append(events, spell(&p))
			return nil
		})
	}))
	return strings.Join(events, "; ")
}

const (
	nine        = `"2026-03-02T09:00:00Z"`
	plainSearch = `{"type":"search","query":"mug","session_id":"s"}`
)

var trackerRecords = map[string]string{
	`{"event_name":"purchase","event_timestamp":1772442000000000,"user_pseudo_id":"p","user_id":null,
		"event_params":[{"key":"ga_session_id","value":{"string_value":null,"int_value":"5"}}],
		"items":[{"item_id":"A"},{"item_id":"(not set)"},{"item_id":"B"}]}`: "purchase A+B by p in p.5",
	`{"event_name":"click","event_timestamp":"1772442000000000","user_pseudo_id":"p"}`:       "other by p",
	`{"client_id":"p","events":[{"name":"view_item","params":{"items":[{"item_id":"A"}]}}]}`: "view A by p at 0",

	`{"batch":[{"type":"track","event":"Order Completed","anonymousId":"a","timestamp":` + nine + `,
		"properties":{"products":[{"product_id":"A"},{"sku":"B"}]}},
		{"type":"identify","userId":"u","messageId":"m","sentAt":` + nine + `}]}`: "purchase A+B by a; other by u",

	`{"event":"unstruct","derived_tstamp":"2026-03-02 09:00:00.000","domain_userid":"d","domain_sessionid":"s",
		"unstruct_event_com_snowplowanalytics_snowplow_site_search_1_0_0":
		{"terms":["a","b"],"total_results":2}}`: "search a b hits=2 by d in s",
	`{"event":"transaction_item","collector_tstamp":` + nine + `,"ti_sku":"A"}`: "purchase A",

	`{"events":[{"eventType":"conversion","eventSubtype":"addToCart","userToken":"t","authenticatedUserToken":"u",
		"objectIDs":["A","B"],"timestamp":1772442000000}]}`: "cart A+B by u",
	`{"eventType":"view","eventName":"Hits Viewed","userToken":"t","objectIDs":["A"]}`: "other A by t at 0",
	`{"eventType":"click","userToken":"t","filters":["brand:x"]}`:                      "other by t at 0",

	`{"eventType":"search","visitorId":"v","eventTime":` + nine + `,"searchQuery":"mug",
		"productDetails":[{"product":{"id":"A"}}]}`: "search mug hits=1 by v",
	`{"eventType":"search","visitorId":"v","pageCategories":["Mugs"]}`:                         "other by v at 0",
	`{"eventType":"detail-page-view","visitorId":"v","productDetails":{"product":{"id":"A"}}}`: "view A by v at 0",
	`{"event_type":"purchase-complete","visitor_id":"v","user_info":{"user_id":"u"},
		"product_details":[{"product":{"id":"A"}},{"product":{"id":"B"}}]}`: "purchase A+B by u at 0",

	`{"index":{}}` + "\n" + `{"user_query":"x","query_response_object_ids":[]}`: "search x hits=0 at 0",
	`{"_id":"1","_source":` + plainSearch + `}`:                                 "search mug in s at 0",

	`{"session":3,"user_id":"u","events":[{"aid":1,"type":"orders","ts":1772442000,"session_id":null},
		{"aid":2,"type":"clicks","ts":1772442000,"user_id":"w"}]}`: "purchase 1 by u in 3; view 2 by w in 3",

	`{"@timestamp":` + nine + `,"type":"logs","message":` + strconv.Quote(plainSearch) + `}`: "search mug in s",
	`{"date":1772442000.0,"log":` + strconv.Quote(plainSearch+"\n") + `}`:                    "search mug in s",
	`{"@timestamp":` + nine + `,"log":{"offset":0},"json":` + plainSearch + `}`:              "search mug in s",
	`{"type":"view","sku":"A","message":"{\"a\":1}"}`:                                        "view A at 0",

	`{"event_time":"2026-03-02 09:00:00 UTC","event_type":"cart","item_id":7,"user_session":"s"}`: "cart 7 in s",
	`{"query":"mug","query_time":12}`: "search mug at 0",
}

func TestTrackers(t *testing.T) {
	for record, want := range trackerRecords {
		assert.Equal(t, want, spellAll(t, Config{}, strings.ReplaceAll(record, "\n\t\t", "")), record)
	}
}

func TestAPathMayLeadIntoAnArray(t *testing.T) {
	const record = `{"type":"cart","ts":1772442000,"lines":[{"code":"A"},{"code":"B"}]}`
	for path, want := range map[string]string{
		"lines[1].code": "cart B", "lines.0.code": "cart A", "lines[*].code": "cart A+B", "lines[2].code": "cart",
	} {
		assert.Equal(t, want, spellAll(t, Config{Fields: map[string]string{"product_id": path}}, record), path)
	}
}

func TestATrackerThatWasMappedByHandKeepsItsIdentity(t *testing.T) {
	const record = `{"type":"track","event":"Product Viewed","messageId":"m","timestamp":` + nine +
		`,"properties":{"product_id":"A","session_id":"s"}}`
	var p Parsed
	require.NoError(t, New(Config{Fields: map[string]string{"type": "event"}}, input.Options{}).Parse(record, &p))
	assert.Equal(t, event.Identity{Time: 1772442000000, Record: record}, p.Identity)
}

func TestAnOrderWithASessionIsNoEvent(t *testing.T) {
	n := New(Config{}, input.Options{})
	for _, record := range []string{
		`{"order_id":1,"sku":"A","session_id":"s","type":"order"}`,
		`{"_source":{"order_id":1,"sku":"A"}}`,
		`{"order_id":1,"sku":"A","type":"simple","properties":{}}`,
		`{"order_id":1,"customer_id":2,"events":[{"type":"paid"}]}`,
	} {
		assert.False(t, n.Resembles(record), record)
	}
}

func TestUnescapeKeepsWhatItCannotDecode(t *testing.T) {
	for escaped, want := range map[string]string{
		"100%+cotton": "100% cotton", "caf%E9": "caf%E9", "caf%C3%A9+%": "café %", "50%25%2": "50%%2", "a%2Bb": "a+b",
	} {
		assert.Equal(t, want, unescape(escaped))
	}
}

func FuzzTrackers(f *testing.F) {
	for record := range trackerRecords {
		f.Add(record)
	}
	f.Add(`{"url":"/?q=100%+caf%E9#/s?page=2"}`)
	n := New(Config{URL: URLConfig{Query: []string{"q"}}}, input.Options{})
	f.Fuzz(func(t *testing.T, record string) {
		if input.CheckObject(record) != nil {
			return
		}
		n.Resembles(record)
		var p, alone Parsed
		require.NoError(t, n.Each(record, &p, func(part Part) error {
			if part.Err == nil {
				require.NoError(t, n.Parse(part.JSON, &alone))
				assert.Equal(t, spell(&p), spell(&alone))
			}
			return nil
		}))
	})
}
