package acceptance_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
)

func TestFixFirstRanksPatternsAndShowsWhatCameNext(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	start := time.Date(2026, time.March, 2, 9, 0, 0, 0, time.UTC)
	var events []string
	add := func(session string, second int, fields string) {
		at := start.Add(time.Duration(second) * time.Second).UnixMilli()
		events = append(events, fmt.Sprintf(`{"session_id":%q,"timestamp":%d,%s}`, session, at, fields))
	}
	for i := range 30 {
		session := fmt.Sprint("m", i)
		add(session, 10, `"query":"mug","hits":9`)
		add(session, 20, `"query":"mug","product_id":"MUG","position":2`)
	}
	for i := range 8 {
		add(fmt.Sprint("p", i), 0, `"query":"pot","product_id":"POT","position":14`)
	}
	for i := range 3 {
		add(fmt.Sprint("m", i), 0, `"query":"mgu","hits":0`)
	}
	add("once", 0, `"query":"unlucky","hits":4`)
	add("m0", 30, `"type":"purchase","product_id":"MUG"`)
	add("m1", 5, `"type":"purchase","product_id":"TEA"`)
	s.load(linesOf(events...), "--shards", "2")
	s.load("sku,name\nMUG,Red mug\n")

	rows := s.report("fix-first").Get("rows")
	assert.Equal(t, "pot:5.71:clicked far down mgu:2.14:nothing found", spelt(rows, "key", "lost", "cause"))
	assert.Equal(t, "mug:3", spelt(rows.Get("1.searched_next"), "key", "count"))
	assert.Equal(t, "Red mug:3", spelt(rows.Get("1.clicked_next"), "name", "count"))
	asked := s.report("fix-first", "--where", "query=mug").Get("rows")
	assert.Equal(t, "mug:0:30", spelt(asked, "key", "lost", "followed"))
	assert.Equal(t, "Red mug:30", spelt(asked.Get("0.clicked"), "name", "count"))
	compared := s.report("fix-first", "--since", "2026-03-02", "--until", "2026-03-03", "--compare").Get("rows")
	assert.Equal(t, "pot:0 mgu:0", spelt(compared, "key", "previous"))

	searches := s.report("searches", "--limit", "3").Get("rows")
	assert.Equal(t, "mug:1:0:2 pot:1::14 mgu:0:1:",
		spelt(searches, "key", "click_through_rate", "zero_result_rate", "mean_position"))
	assert.InDelta(t, 1.0/30, searches.Get("0.conversion_rate").Float(), 1e-9, "one purchase came before its search")
	assert.InDelta(t, 2.0/3, searches.Get("2.conversion_rate").Float(), 1e-9)
	assert.EqualValues(t, 3, s.report("trend", "--interval", "year").Get("rows.0.zero_results").Int())

	s.ok("delete", "--yes", "--import", s.load(linesOf(events[:2]...)).Get("id").Str)
	after := s.report("fix-first", "--where", "query=mgu").Get("rows.0.searched_next")
	assert.Equal(t, "mug:2", spelt(after, "key", "count"))
}
