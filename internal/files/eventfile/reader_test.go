package eventfile_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"recs/internal/base/advice"
	"recs/internal/events/normalize"
	"recs/internal/files/eventfile"
	"recs/internal/files/input"
)

func eventsOf(t *testing.T, text string, config normalize.Config) []normalize.Parsed {
	t.Helper()
	path := filepath.Join(t.TempDir(), "log.csv")
	require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
	file, err := eventfile.Open(&input.File{Name: path}, input.Options{}, config)
	require.NoError(t, err)
	normalizer := normalize.New(config, input.Options{})
	var events []normalize.Parsed
	require.NoError(t, file.Each(func(_ *input.Row, record input.Record) error {
		require.NoError(t, record.Err)
		var parsed normalize.Parsed
		require.NoError(t, normalizer.Parse(record.JSON, &parsed))
		parsed.Identity.Occurrence = record.Prefix
		events = append(events, parsed)
		return nil
	}))
	return events
}

func TestWhenTwoRowsAreOneEvent(t *testing.T) {
	for text, same := range map[string]bool{
		"time,query\n2026-03-02 09:00,mug\n2026-03-02 09:00,mug":          true,
		"time,query,host\n2026-03-02 09:00,mug,a\n2026-03-02 09:00,mug,b": false,
		"date,query\n2026-03-02,mug\n2026-03-02,mug":                      false,
		"query,hits\nmug,1\nmug,1":                                        false,
		"event_id,sku,host\ne,A,a\ne,A,b":                                 true,
		"event_id,sku\ne,A\ne,B":                                          false,
	} {
		events := eventsOf(t, text, normalize.Config{})
		assert.Equal(t, same, events[0].Identity.DocumentID() == events[1].Identity.DocumentID(), text)
	}
}

func TestTheShopsFieldsNameColumns(t *testing.T) {
	config := normalize.Config{
		Fields: map[string]string{"product_id": "query", "query": "words"},
		Keep:   []string{"device.type"},
	}
	event := eventsOf(t, "query;words;hits;page;Device type\nA;mug;1 200;/search;phone", config)[0]
	assert.Equal(t, "A", event.ProductID)
	assert.Equal(t, "mug", event.Query)
	assert.EqualValues(t, 1200, event.Hits)
	require.Len(t, event.Extra, 1)
	assert.Equal(t, "phone", event.Extra[0].Value)
}

func TestAShoppersNameIsNoCustomerID(t *testing.T) {
	assert.Empty(t, eventsOf(t, "event,customer,sku\nview,Ann Lee,A", normalize.Config{})[0].CustomerID)
	assert.Equal(t, "c7", eventsOf(t, "event,customer,sku\nview,c7,A", normalize.Config{})[0].CustomerID)
}

func TestActionsUnderAnUnknownNameAreNotAllViews(t *testing.T) {
	path := filepath.Join(t.TempDir(), "log.csv")
	require.NoError(t, os.WriteFile(path, []byte("session,step,sku\ns,view,A\ns,add_to_cart,A"), 0o600))
	_, err := eventfile.Open(&input.File{Name: path}, input.Options{}, normalize.Config{})
	require.Error(t, err)
	assert.Contains(t, advice.Word(err, advice.AsFlag), "--column type=step, or --column type= ")

	for _, column := range []string{"step", ""} {
		options := input.Options{Columns: map[string]string{"type": column}}
		_, err = eventfile.Open(&input.File{Name: path}, options, normalize.Config{})
		require.NoError(t, err, column)
	}

	const snowplow = "domain_sessionid,ecommerce_action_type,product_id\ns,add_to_cart,A"
	assert.Equal(t, "cart", eventsOf(t, snowplow, normalize.Config{})[0].Type)
}

func TestATableGivesListClicksAndMoney(t *testing.T) {
	events := eventsOf(t, "event;sku;placement;source;transaction_id;currency;qty;each\n"+
		"view;TEA;home;pinned;;;;on request\n"+
		"purchase;TEA;;;T1;eur;2;4,50", normalize.Config{Fields: map[string]string{"price": "each"}})
	assert.Equal(t, "home pinned", events[0].Placement+" "+events[0].Source)
	assert.Equal(t, "T1 EUR", events[1].OrderID+" "+events[1].Currency)
	assert.InDelta(t, 9, events[1].Revenue(), 0)
}
