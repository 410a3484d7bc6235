package acceptance_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
)

const strictProductsIndex = `{
	"settings": {"number_of_shards": 2},
	"mappings": {
		"dynamic": "strict",
		"properties": {"sku": {"type": "keyword"}, "title": {"type": "text"}, "stock": {"type": "long"}}
	}
}`

// buildStrictIndex has a routed document, and a number that a float would round.
func (s *shop) buildStrictIndex(suffix string) string {
	index := s.ownIndex(suffix, strictProductsIndex)
	s.do("PUT", "/"+index+"/_doc/1?routing=r", `{"sku":"A","title":"Mug","stock":9007199254740993}`)
	s.do("PUT", "/"+index+"/_doc/2", `{"sku":"B","title":"Tea"}`)
	return index
}

func TestAShopsOwnIndexGetsOneFieldAndNothingElse(t *testing.T) {
	bothEngines(t, func(t *testing.T, s *shop) {
		alias := "own-" + s.Prefix
		first := s.buildStrictIndex("-1")
		s.do("PUT", "/"+first+"/_alias/"+alias, "")
		s.load(baskets(1, "A B C"))
		assert.Contains(t, s.fails(exitFailed, "sync", "--products-index", alias+"x"), "no index")
		assert.Contains(t, s.fails(exitFailed, "sync", "--products-index", alias), "--products-id-field")

		synced := s.ok("sync", "--products-index", alias, "--products-id-field", "sku")
		assert.EqualValues(t, 2, synced.Get("matched").Int())
		assert.Equal(t, map[string]string{"1": "B:1", "2": "A:1"}, s.listsIn(alias))
		assert.Equal(t, "9007199254740993", s.documents(alias)["1"].Get("stock").Raw)
		assert.Equal(t, 2, s.count(alias))
		assert.Zero(t, s.ok("sync").Get("patched").Int())
		assert.Equal(t, "B:Tea", spelt(s.recommended("A"), "id", "name"))

		s.do("PUT", "/"+alias+"/_doc/2", `{"sku":"B","title":"Green tea"}`)
		assert.EqualValues(t, 1, s.ok("sync").Get("patched").Int())

		second := s.buildStrictIndex("-2")
		const swap = `{"actions":[{"remove":{"index":%q,"alias":%q}},{"add":{"index":%q,"alias":%q}}]}`
		s.do("POST", "/_aliases", fmt.Sprintf(swap, first, alias, second, alias))
		assert.Zero(t, s.ok("sync", "--no-patch").Get("patched").Int())
		s.ok("sync", "--no-patch=false")
		assert.Len(t, s.listsIn(second), 2)

		lossy := s.ownIndex("-3", `{"mappings":{"_source":{"excludes":["vector"]}}}`)
		s.do("PUT", "/"+lossy+"/_doc/1", `{"sku":"A","vector":"kept only in the index"}`)
		assert.Contains(t, s.fails(exitFailed, "sync", "--products-index", lossy), "would lose fields")
		assert.Empty(t, s.listsIn(lossy))
	})
}
