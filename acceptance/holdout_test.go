package acceptance_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
)

func metList(visitor string, day int, heldOut bool) string {
	const layout = `{"type":"shown","placement":"home","items":[],"visitor":%q,"holdout":%t,` +
		`"timestamp":"2026-03-%02dT10:00:00Z"}`
	return fmt.Sprintf(layout, visitor, heldOut, day)
}

// visitorBought gives the visitor's id to the customer too.
func visitorBought(visitor string, day int, order string, total int, currency string) string {
	const layout = `{"type":"purchase","visitor":%[1]q,"customer_id":%[1]q,"order_id":%q,"total":%d,"currency":%q,` +
		`"timestamp":"2026-03-%02dT11:00:00Z"}`
	return fmt.Sprintf(layout, visitor, order, total, currency, day)
}

func TestTheHoldoutFollowsLateRepeatedAndForgottenEvents(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	measures := func(flags ...string) string {
		return spelt(s.report(with([]string{"holdout"}, flags...)...).Get("rows"), "key", "with_lists", "held_out")
	}
	s.load(linesOf(
		visitorBought("ann", 1, "too-soon", 99, "EUR"),
		visitorBought("ann", 3, "1", 10, "EUR"),
		visitorBought("ann", 4, "1", 10, "EUR"),
		visitorBought("ann", 8, "2", 30, "EUR"),
		visitorBought("cat", 3, "3", 6, "EUR"),
		visitorBought("dan", 9, "4", 8, ""),
		visitorBought("met-no-list", 3, "5", 99, "EUR"),
	))
	assert.Empty(t, measures())

	s.load(linesOf(
		metList("ann", 2, false), metList("ann", 7, false), metList("bob", 2, false),
		metList("cat", 2, true), metList("dan", 3, true),
		metList("eve", 2, true), metList("eve", 7, false),
	))
	assert.Equal(t, "visitors:2:2 buyers:1:2 conversion_rate:0.5:1 revenue_per_visitor:EUR:20:3 "+
		"revenue_per_visitor:0:4 in_both_groups::", measures())
	assert.Equal(t, "visitors:2:3 buyers:1:1 conversion_rate:0.5:0.3333 revenue_per_visitor:EUR:5:2 in_both_groups::",
		measures("--until", "2026-03-06"), "what came later changes nothing")
	assert.Contains(t, measures("--since", "2026-03-03"), "visitors:0:1 ")
	assert.Contains(t, s.rows("holdout"), "in_both_groups:1")
	assert.Contains(t, s.run("report", "holdout").stdout, "50.00%")
	assert.Contains(t, s.fails(exitUsage, "report", "holdout", "--where", "type=view"), "no conditions")
	assert.Contains(t, s.fails(exitUsage, "report", "holdout", "--since", "7d", "--compare"), "one period")

	s.ok("forget", "ann")
	assert.Contains(t, measures(), "visitors:2:2 buyers:0:2 ")
}

func TestTheHoldoutNoticesAPageThatRecordsNoEmptyList(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	s.load(baskets(1, "MUG TEA", "MUG TEA"))
	s.ok("sync")
	assert.Contains(t, s.fails(exitUsage, "serve", "--holdout", "101"), "percentage")
	server := s.serve("--holdout", "50")

	var shown []string
	for i := range 60 {
		reply := server.get(fmt.Sprintf("/v1/recommendations?product=MUG&visitor=v%d", i))
		assert.Equal(t, reply.Get("holdout").Bool(), reply.Get("recommendations.#").Int() == 0)
		if !reply.Get("holdout").Bool() {
			shown = append(shown, fmt.Sprintf(`{"type":"shown","placement":"home","visitor":"v%d"}`, i))
		}
	}
	server.post(linesOf(shown...))
	server.drainAndStop()

	note := s.report("holdout").Get("note").Str
	assert.Contains(t, note, fmt.Sprintf("0 of %d visitors were held out, which is too far from 50%%", len(shown)))
}
