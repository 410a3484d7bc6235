package delivery_test

import (
	"context"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"recs/internal/cluster"
	"recs/internal/events/delivery"
	"recs/internal/events/event"
	"recs/internal/files/input"
	"recs/internal/storage"
)

// store is an EventStore and its writer, which keeps each event's product.
type store struct {
	products map[event.Location]string
	// refusals are the answers for the events of some products.
	refusals map[string]*cluster.Error
	outcomes storage.Outcomes
}

func newStore() *store {
	return &store{products: make(map[event.Location]string)}
}

func (s *store) NewWriter(_ context.Context, outcomes storage.Outcomes) storage.EventWriter {
	s.outcomes = outcomes
	return s
}

func (s *store) Put(e *event.Event, tag int64) error {
	if refusal := s.refusals[e.ProductID]; refusal != nil {
		return s.outcomes.OnRefusal(cluster.Outcome{Tag: tag, Err: refusal})
	}
	_, existed := s.products[e.Location]
	s.products[e.Location] = e.ProductID
	s.outcomes.OnSuccess(cluster.Outcome{Tag: tag, Existed: existed})
	return nil
}

func (s *store) Create(e *event.Event, tag int64) error {
	if _, exists := s.products[e.Location]; exists {
		return s.outcomes.OnRefusal(cluster.Outcome{Tag: tag, Err: &cluster.Error{Status: http.StatusConflict}})
	}
	return s.Put(e, tag)
}

func (s *store) Get(context.Context, []event.Location) ([]*storage.StoredEvent, error) {
	return nil, nil
}
func (s *store) Remove(event.Location, int64) error { return nil }
func (s *store) Flush() error                       { return nil }
func (s *store) Close()                             {}

// annForgotten is a guard whose tombstones never change.
type annForgotten struct{}

func (annForgotten) Tombstones() *storage.Tombstones {
	tombstones := new(storage.Tombstones)
	tombstones.Forget("ann", false)
	return tombstones
}

func (annForgotten) Outdated() bool                { return false }
func (annForgotten) Confirm(context.Context) error { return nil }
func (annForgotten) Leave(context.Context) error   { return nil }
func (annForgotten) Close(context.Context)         {}

type noCatalog struct{}

func (noCatalog) Place(string) (category, shop string) { return "", "" }
func (noCatalog) Refresh(context.Context) error        { return nil }

// lines is all that a source needs to be.
type lines struct {
	text string
	kept []delivery.Refusal
}

func (l *lines) Feed(ctx context.Context, sink delivery.Sink) error {
	return input.ParseRecords(l.text, func(string, string) bool { return true }, func(record input.Record) error {
		return sink.Add(ctx, delivery.Record{Record: record})
	})
}

func (l *lines) Keep(_ context.Context, refusals []delivery.Refusal) error {
	l.kept = append(l.kept, refusals...)
	return nil
}

func deliver(t *testing.T, into *store, records ...string) (delivery.Counts, []delivery.Refusal, error) {
	t.Helper()
	from := &lines{text: strings.Join(records, "\n")}
	deliverer := delivery.New(into, annForgotten{}, noCatalog{}, delivery.Options{})
	err := deliverer.Deliver(t.Context(), from)
	return deliverer.Counts(), from.kept, err
}

func TestEveryRecordIsStoredLeftOutOrGivenBack(t *testing.T) {
	into := newStore()
	into.refusals = map[string]*cluster.Error{
		"BAD":     {Status: http.StatusBadRequest, Type: "mapper_parsing_exception"},
		"BLOCKED": {Status: http.StatusForbidden, Type: "cluster_block_exception"},
	}
	counts, kept, err := deliver(t, into,
		`{"sku":"BLOCKED"}`,
		`{"id":1,"sku":"MUG"}`,
		`{"id":1,"sku":"MUG"}`,
		`{"sku":"MUG","customer_id":"ann"}`,
		`{"sku":"BAD"}`,
		`{"headers":{},"body":"{"}`,
	)
	require.NoError(t, err)
	assert.Equal(t, delivery.Counts{Read: 6, Stored: 2, Repeats: 1, NotIndexed: 1, Rejected: 2, Blocked: 1}, counts)
	assert.Len(t, into.products, 1)

	require.Len(t, kept, 3)
	assert.True(t, kept[0].Blocked)
	assert.Equal(t, 5, kept[1].Line)
	assert.EqualError(t, kept[2].Reason, "in the Flume body, the record is not valid JSON")
}

func TestAPublicEventReplacesNoStoredOne(t *testing.T) {
	line := func(trust, product string) string {
		return `{"recs":2,"received":"2026-03-02T09:00:00Z","trust":"` + trust +
			`","id":"a","partition":"undated","event":{"sku":"` + product + `"}}`
	}
	for trust, want := range map[string]string{"public": "MUG", "trusted": "TEA"} {
		into := newStore()
		_, _, err := deliver(t, into, line("public", "MUG"), line(trust, "TEA"))
		require.NoError(t, err)
		assert.Equal(t, want, into.products[event.Location{ID: "a", Partition: event.Undated}], trust)
	}
}

func TestAFaultThatIsNoRecordsEndsTheDelivery(t *testing.T) {
	into := newStore()
	into.refusals = map[string]*cluster.Error{"MUG": {Status: http.StatusForbidden, Type: "security_exception"}}
	for want, record := range map[string]string{"denied": `{"sku":"MUG"}`, "upgrade recs": `{"recs":3,"event":{}}`} {
		counts, kept, err := deliver(t, into, record)
		require.ErrorContains(t, err, want)
		assert.Zero(t, counts)
		assert.Empty(t, kept)
	}
}
