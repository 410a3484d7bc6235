package delivery_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"recs/internal/base/advice"
	"recs/internal/base/rawjson"
	"recs/internal/events/archive"
	"recs/internal/events/delivery"
	"recs/internal/files/input"
	"recs/internal/storage"
)

func prepare(record string) (delivery.Prepared, error) {
	return delivery.NewPreparer(delivery.Options{}).Prepare(input.Record{JSON: record})
}

func source(t *testing.T, record string) string {
	t.Helper()
	prepared, err := prepare(record)
	require.NoError(t, err)
	return string(storage.AppendEvent(nil, prepared.Event))
}

// formats have a record in each format, and the document that it becomes.
var formats = []struct {
	record, want string
}{
	{
		record: `{"EventId":"1","QueryString":" Red  MUG","PageNumber":0,"TotalHits":0,
			"CreatedTimeStampInMillis":1772442000000,"ClickedDocId":null,"Favourite":true,
			"filters":[{"code":"color","value":"Blue"}]}`,
		want: `{"type":"search","event_id":"1","@timestamp":"2026-03-02T09:00:00.000Z","query":"red mug",
			"filters":["color=Blue"],"page":1,"hits":0}`,
	},
	{
		record: `{"headers":{"timestamp":"1772442000000"},
			"body":"{\"clickeddocid\":41,\"favourite\":true,\"customerid\":0}"}`,
		want: `{"type":"favourite","@timestamp":"2026-03-02T09:00:00.000Z","product_id":"41","customer_id":"0"}`,
	},
	{
		record: `{"user_query":"ＴＶ Straße","query":"{\"size\":0}","query_id":"q","client_id":"c",
			"query_response_hit_ids":[]}`,
		want: `{"type":"search","query":"tv strasse","query_id":"q","customer_id":"c","hits":0}`,
	},
	{
		record: `{"action_name":"click","user_id":"","client_id":"c",
			"event_attributes":{"object":{"object_id":7},"position":{"ordinal":{"index":3}}}}`,
		want: `{"type":"view","product_id":"7","customer_id":"c","position":3}`,
	},
	{
		record: `{"action_name":"impression","user_id":"u","client_id":"c","timestamp":1772442000}`,
		want:   `{"type":"other","@timestamp":"2026-03-02T09:00:00.000Z","customer_id":"u"}`,
	},
	{
		record: `{"type":"Add to cart","timestamp":1,
			"url":"/s?page=2&sort_by=price&filter[size]=M%20L&token=secret#x"}`,
		want: `{"type":"cart","page":2,"sort":"price","filters":["size=M L"]}`,
	},
}

func TestFormats(t *testing.T) {
	for _, c := range formats {
		shown := rawjson.NewObject(nil)
		shown.CopyFields(source(t, c.record), func(field string) bool {
			return field != "sample" && field != "visit" && field != "search"
		})
		assert.JSONEq(t, c.want, string(shown.Close()))
	}
	for record, want := range map[string]string{
		`{"foo":1}`:                "events.fields",
		`{"id":1,"time":"3/4/26"}`: "--date-format",
		`{"id":"` + strings.Repeat("x", 513) + `"}`: "limit",
		`{"recs":3,"event":{}}`:                     "upgrade recs",
	} {
		_, err := prepare(record)
		assert.Contains(t, advice.Word(err, advice.AsFlag), want)
	}
}

func TestCrawlersAreNotIndexed(t *testing.T) {
	for agent, want := range map[string]delivery.Verdict{
		"Mozilla/5.0 (compatible; Googlebot/2.1)":                       delivery.NotIndexed,
		"Mozilla/5.0 AppleWebKit/537.36 (compatible; GPTBot/1.1)":       delivery.NotIndexed,
		"Mozilla/5.0 (compatible; Baiduspider/2.0)":                     delivery.NotIndexed,
		"Mozilla/5.0 (Linux; Android 7.0;) (compatible; PetalBot;)":     delivery.NotIndexed,
		"Mozilla/5.0 (Linux; Android 11; CUBOT X30) Chrome/120":         delivery.Store,
		"Mozilla/5.0 (Linux; Android 6.0; CUBOT_NOTE_S Build/MRA58K)":   delivery.Store,
		"Mozilla/5.0 (X11; Linux x86_64) HeadlessChrome/156 Safari/537": delivery.Store,
		"curl/8.5.0": delivery.Store,
	} {
		prepared, err := prepare(`{"query":"mug","user_agent":"` + agent + `"}`)
		require.NoError(t, err)
		assert.Equal(t, want, prepared.Verdict, agent)
	}
}

func TestARejectedRecordStaysTheEventThatItWas(t *testing.T) {
	original := input.Record{JSON: `{"query":"mug"}`, Prefix: 77}
	refusal := delivery.Refusal{Record: delivery.Record{Record: original}, Reason: errors.New("blocked")}
	line := strings.TrimSpace(string(delivery.AppendRejectLine(nil, refusal, "clicks.log")))

	first, err := delivery.NewPreparer(delivery.Options{}).Prepare(original)
	require.NoError(t, err)
	second, err := prepare(line)
	require.NoError(t, err)
	assert.Equal(t, first.Location, second.Location)
}

func TestARejectsReasonNamesFlags(t *testing.T) {
	refusal := delivery.Refusal{Reason: advice.Errorf("give %s", advice.Named("date-format"))}
	assert.Contains(t, string(delivery.AppendRejectLine(nil, refusal, "clicks.log")), "give --date-format")
}

func TestKeys(t *testing.T) {
	key := func(name, record string) string { return gjson.Get(source(t, record), name).Raw }
	const (
		morning = `{"customer_id":1,"query":"a","time":"2026-03-02 01:00"}`
		evening = `{"customer_id":1,"query":"A","time":"2026-03-02 23:00"}`
		nextDay = `{"customer_id":1,"query":"a","time":"2026-03-03 01:00"}`
	)
	assert.Equal(t, key("search", morning), key("search", evening))
	assert.NotEqual(t, key("visit", morning), key("visit", nextDay))
	assert.Empty(t, key("visit", `{"user_query":"a","client_id":"c"}`))
	assert.Empty(t, key("search", `{"session_id":"s","query":" "}`))
}

func FuzzNormalizer(f *testing.F) {
	for _, c := range formats {
		f.Add(c.record)
	}
	f.Fuzz(func(t *testing.T, record string) {
		if input.CheckObject(record) != nil || delivery.IsOwnLine(record) {
			return
		}
		direct, err := prepare(record)
		if err != nil {
			return
		}
		require.True(t, jsontext.Value(storage.AppendEvent(nil, direct.Event)).IsValid())

		// What is archived must say the same when it is delivered.
		entry := archive.Entry{Received: 1, Trust: archive.Trusted, Location: direct.Location, Event: record}
		archived, err := prepare(string(archive.AppendLine(nil, &entry)))
		require.NoError(t, err)
		require.Equal(t, direct.Location, archived.Location)
		require.Equal(t, direct.Query, archived.Query)
	})
}
