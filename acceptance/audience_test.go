package acceptance_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	"recs/internal/base/period"
	"recs/internal/events/event"
	"recs/internal/storage"
)

func viewBy(customer, timestamp string) string {
	return fmt.Sprintf(`{"type":"view","product_id":"A","customer_id":%q,"timestamp":%q}`, customer, timestamp)
}

func (s *shop) customers(flags ...string) int64 {
	s.t.Helper()
	return s.report(append([]string{"overview"}, flags...)...).Get("customers").Int()
}

// storedCustomers are the keys in the stored days, whatever the events are now.
func (s *shop) storedCustomers() []event.Key {
	s.t.Helper()
	days := s.Shop().CustomerDays
	counts, err := days.Counts(s.t.Context())
	assert.NoError(s.t, err)
	var keys []event.Key
	keep := func(key event.Key) { keys = append(keys, key) }
	_, err = days.EachCustomer(s.t.Context(), counts, period.Period{}, keep)
	assert.NoError(s.t, err)
	return keys
}

func TestCustomersAreCountedOnceAcrossStoredDaysAndTheirEdges(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	s.load(linesOf(
		viewBy("early", "2026-06-01T08:00:00Z"),
		viewBy("often", "2026-06-01T20:00:00Z"),
		viewBy("often", "2026-06-02T12:00:00Z"),
		viewBy("once", "2026-06-02T23:59:59.999Z"),
		viewBy("often", "2026-06-04T01:00:00Z"),
		viewBy("late", "2026-06-04T22:00:00Z"),
		`{"type":"view","product_id":"A","customer_id":"undated"}`,
	))
	assert.Len(t, s.storedCustomers(), 6)
	assert.EqualValues(t, 5, s.customers())
	assert.EqualValues(t, 2, s.customers("--since", "2026-06-01T12:00:00Z", "--until", "2026-06-04T12:00:00Z"))
	assert.EqualValues(t, 1, s.customers("--since", "2026-06-02T01:00:00Z", "--until", "2026-06-02T13:00:00Z"))

	s.load(viewBy("overdue", "2026-06-02T13:00:00Z"))
	assert.Contains(t, s.storedCustomers(), event.CustomerKey("overdue"))
	s.ok("forget", "once")
	assert.NotContains(t, s.storedCustomers(), event.CustomerKey("once"))
	assert.EqualValues(t, 5, s.customers())

	unannounced := fmt.Sprintf(`{"query":{"term":{%q:"overdue"}}}`, storage.EventCustomer)
	s.do("POST", s.Events()+"/_delete_by_query?refresh=true", unannounced)
	assert.EqualValues(t, 4, s.customers(), "a stored day is not believed once its events have changed")
}
