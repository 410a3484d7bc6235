package event_test

import (
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"recs/internal/cluster"
	"recs/internal/events/archive"
	"recs/internal/events/event"
	"recs/internal/input"
)

func parse(record string) error {
	return event.NewNormalizer(event.Config{}, input.Options{}).Parse(record, new(event.Event))
}

func source(t *testing.T, record string) string {
	t.Helper()
	var e event.Event
	require.NoError(t, event.NewNormalizer(event.Config{}, input.Options{}).Parse(record, &e))
	return string(e.AppendSource(nil, "", true))
}

var formats = map[string]string{
	`{"EventId":"1","QueryString":" Red  MUG","PageNumber":0,"TotalHits":0,"CreatedTimeStampInMillis":1772442000000,"ClickedDocId":null,"Favourite":true,"filters":[{"code":"color","value":"Blue"}]}`: `{"type":"search","@timestamp":"2026-03-02T09:00:00.000Z","query":"red mug","filters":["color=Blue"],"page":1,"hits":0}`,
	`{"headers":{"timestamp":"1772442000000"},"body":"{\"clickeddocid\":41,\"favourite\":true,\"customerid\":0}"}`:                                                                                     `{"type":"favourite","@timestamp":"2026-03-02T09:00:00.000Z","product_id":"41","customer_id":"0"}`,
	`{"user_query":"ＴＶ Straße","query":"{\"size\":0}","query_id":"q","client_id":"c","query_response_hit_ids":[]}`:                                                                                     `{"type":"search","query":"tv strasse","query_id":"q","customer_id":"c","hits":0}`,
	`{"action_name":"click","user_id":"","client_id":"c","event_attributes":{"object":{"object_id":7},"position":{"ordinal":{"index":3}}}}`:                                                            `{"type":"view","product_id":"7","customer_id":"c","position":3}`,
	`{"action_name":"impression","user_id":"u","client_id":"c","timestamp":1772442000}`:                                                                                                                `{"type":"other","@timestamp":"2026-03-02T09:00:00.000Z","customer_id":"u"}`,
	`{"type":"Add to cart","timestamp":1,"url":"/s?page=2&sort_by=price&filter[size]=M%20L&token=secret#x"}`:                                                                                           `{"type":"cart","page":2,"sort":"price","filters":["size=M L"]}`,
}

func TestFormats(t *testing.T) {
	for record, want := range formats {
		assert.JSONEq(t, want, string(cluster.AppendWithout(nil, source(t, record), "sample", "visit", "search")))
	}
	for record, want := range map[string]string{`{"foo":1}`: "events.fields", `{"id":1,"time":"3/4/26"}`: "--date-format", `{"id":"` + strings.Repeat("x", 513) + `"}`: "limit", `{"recs":2,"event":{}}`: "upgrade recs"} {
		assert.ErrorContains(t, parse(record), want)
	}
}

func TestKeys(t *testing.T) {
	key := func(name, record string) string { return gjson.Get(source(t, record), name).Raw }
	morning, evening, nextDay := `{"customer_id":1,"query":"a","time":"2026-03-02 01:00"}`, `{"customer_id":1,"query":"A","time":"2026-03-02 23:00"}`, `{"customer_id":1,"query":"a","time":"2026-03-03 01:00"}`
	assert.Equal(t, key("search", morning), key("search", evening))
	assert.NotEqual(t, key("visit", morning), key("visit", nextDay))
	assert.Empty(t, key("visit", `{"user_query":"a","client_id":"c"}`))
	assert.Empty(t, key("search", `{"session_id":"s","query":" "}`))
}

func FuzzNormalizer(f *testing.F) {
	for record := range formats {
		f.Add(record)
	}
	f.Fuzz(func(t *testing.T, record string) {
		var direct, archived event.Event
		normalizer := event.NewNormalizer(event.Config{}, input.Options{})
		if input.CheckObject(record) != nil || event.Wrapped(record) || normalizer.Parse(record, &direct) != nil {
			return
		}
		require.True(t, jsontext.Value(direct.AppendSource(nil, "", true)).IsValid())
		// The collector and an import must agree on where an event goes.
		line := archive.AppendLine(nil, archive.Opening(1772442000000, "agent"), record)
		require.NoError(t, normalizer.Parse(string(line), &archived))
		require.Equal(t, direct.ID+direct.Partition(), archived.ID+archived.Partition())
	})
}
