package acceptance_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestSalesByProductCategorySellerAndTime(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	s.load(linesOf(
		"order,sku,qty,price,currency,seller,date,item status",
		"1,TEE-S,2,10,EUR,,2026-01-31T23:30:00Z,",
		"1,TEE-L,1,10,EUR,,2026-01-31T23:30:00Z,",
		"1,SHIPPING,1,4,EUR,,2026-01-31T23:30:00Z,",
		"2,MUG,4,5,EUR,own,2026-03-02T10:00:00Z,",
		"2,TEE-S,1,10,EUR,,2026-03-02T10:00:00Z,returned",
		"2,TEE-L,9,10,EUR,,2026-03-02T10:00:00Z,cancelled",
		"3,MUG,-1,5,EUR,own,2026-03-05T10:00:00Z,",
		"4,MUG,1,700,JPY,,2026-03-05T10:00:00Z,",
		"5,MUG,1,5,EUR,,,",
	))
	s.load("sku,name,category,seller,parent\nTEE,Tee,wear,7,\nTEE-S,,,,TEE\nTEE-L,,,,TEE\nMUG,Mug,home,8,\n")
	s.ok("sync")
	sales := func(flags string, columns ...string) string {
		return spelt(s.report(strings.Fields("sales "+flags)...).Get("rows"), columns...)
	}

	assert.Equal(t, "EUR:3:54:18 JPY:1:700:700", sales("", "key", "count", "revenue", "order_value"))
	assert.Equal(t, "TEE:EUR:1:30:0.25 MUG:EUR:2:20:0.2 SHIPPING:EUR:1:4: MUG:JPY:1:700:0",
		sales("--by product", "key", "currency", "count", "revenue", "return_rate"))
	assert.Equal(t, "TEE-S:20 TEE-L:10", sales("--by product --where product=TEE", "key", "revenue"))
	assert.Equal(t, "wear:1:30 home:2:20 (none):1:4", sales("--by category --limit 3", "name", "count", "revenue"))
	assert.Equal(t, "7:1:30 own:1:15 8:1:5 :1:4", sales("--by seller --where currency=EUR", "key", "count", "revenue"))

	const monthly = "--interval month --where currency=EUR"
	assert.Equal(t, "2026-01-01:1:34 2026-02-01:0:0 2026-03-01:1:15", sales(monthly, "key", "count", "revenue"))
	const march = " --since 2026-03-01 --until 2026-04-01 --timezone Europe/Athens --compare"
	assert.Equal(t, "2026-03-01:1:1", sales(monthly+march, "key", "count", "previous"))
	assert.Equal(t, "home:1:0 wear:0:1", sales("--by category --where currency=EUR"+march, "key", "count", "previous"))

	assert.Equal(t, "EUR:1:30", sales("--where product=TEE", "key", "count", "revenue"), "a parent has its variants")
	assert.Empty(t, sales("--where currency=", "key"))

	// So many days are counted in one pass over the orders, and months one by one.
	days := s.report("sales", "--interval", "auto", "--where", "currency=EUR").Get("rows")
	assert.Len(t, days.Array(), 34)
	assert.Equal(t, "2026-01-31:1:34 2026-03-02:1:20", spelt(days.Get("#(count>0)#"), "key", "count", "revenue"))

	returns := s.report("returns").Get("rows")
	assert.Equal(t, "MUG:1:1:6 TEE:1:1:4", spelt(returns, "key", "count", "units_returned", "units_sold"))

	hourly := s.report("sales", "--interval", "hour")
	assert.Equal(t, "EUR:34 EUR:20 JPY:700", spelt(hourly.Get("rows.#(count==1)#"), "currency", "revenue"))
	assert.Contains(t, hourly.Get("note").Str, "without a date are left out: 1")
	assert.Contains(t, s.refused("report sales --by product --interval day"), "not both")
}
