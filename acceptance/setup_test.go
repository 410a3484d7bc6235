package acceptance_test

import (
	"fmt"
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"recs/internal/storage"
)

func TestPrintedRequestsInstallInOrder(t *testing.T) {
	t.Parallel()
	s := elasticShop(t, "transform")
	for _, request := range offlineShop(t).ok("setup", "--print", "--prefix", s.Prefix).Array() {
		body := request.Get("body").Raw
		if body == "null" {
			body = ""
		}
		s.do(request.Get("method").Str, request.Get("path").Str, body)
	}
	assert.Empty(t, s.ok("setup").Get("created").Array())
	s.load(baskets(1, "A B"), "--sync")
	assert.Equal(t, "B:1", s.lists()["A"])
}

// printedBody is what `setup --print` would send to a path.
func (s *shop) printedBody(path string) string {
	s.t.Helper()
	request := s.ok("setup", "--print").Get(fmt.Sprintf("#(path==%q)", path))
	require.True(s.t, request.Exists(), path)
	return request.Get("body").Raw
}

// installedBy is the version of recs that an index's mark names.
type installedBy struct {
	format, revision int
}

func (s *shop) markIndex(index string, version installedBy) {
	const mark = `{"_meta":{"managed_by":"recs","format":%d,"revision":%d}}`
	s.do("PUT", "/"+index+"/_mapping", fmt.Sprintf(mark, version.format, version.revision))
}

func TestSetupUpgradesInPlaceAndNeverDownwards(t *testing.T) {
	t.Parallel()
	s := elasticShop(t, "transform")
	s.load(baskets(1, "A B"), "--sync")
	lists := s.ListsOf(storage.BoughtTogether)
	pivot := "_transform/" + s.BasketsTransform()
	oldPolicy := s.Named("recommendations-00000000")

	// These are an older recs's pivot, policy and mapping.
	oldPivot := regexp.MustCompile(`"revision":\d+`).ReplaceAllString(s.printedBody("/"+pivot), `"revision":0`)
	require.NoError(t, s.Transform(s.BasketsTransform()).Delete(t.Context()))
	s.do("PUT", "/"+pivot, oldPivot)
	const policy = `{"match":{"indices":[%q],"match_field":"product_id","enrich_fields":["x"]}}`
	s.do("PUT", "/_enrich/policy/"+oldPolicy, fmt.Sprintf(policy, lists))
	s.markIndex(lists, installedBy{format: 1, revision: 0})

	assert.ElementsMatch(t, []any{lists, pivot}, s.ok("setup").Get("upgraded").Value())
	assert.Equal(t, "B:1", s.lists()["A"])
	assert.NotContains(t, s.do("GET", "/_enrich/policy", "").Raw, oldPolicy)
	s.load(baskets(2, "A B"), "--sync")
	assert.Equal(t, "B:2", s.lists()["A"])

	s.markIndex(lists, installedBy{format: 1, revision: 99})
	assert.Contains(t, s.fails(exitFailed, "setup"), "newer recs")
	s.markIndex(lists, installedBy{format: storage.Format + 1, revision: 1})
	for _, command := range []string{"setup", "sync", "teardown"} {
		assert.Contains(t, s.fails(exitFailed, command), "upgrade recs")
	}

	// The test's own teardown would be refused too.
	s.markIndex(lists, installedBy{format: 1, revision: 1})
}

func TestSetupAndTeardownLeaveOthersAlone(t *testing.T) {
	bothEngines(t, func(t *testing.T, s *shop) {
		s.do("PUT", "/"+s.Orders(), "")
		assert.Contains(t, s.fails(exitFailed, "setup"), "did not make it")
		s.ok("teardown", "--yes")
		s.do("DELETE", "/"+s.Orders(), "")

		s.ok("setup")
		assert.Empty(t, s.ok("setup").Get("created").Array())
		own := s.ownIndex("", fmt.Sprintf(`{"settings":{"default_pipeline":%q}}`, s.Products()))
		assert.Contains(t, s.fails(exitFailed, "teardown", "--yes"), own)

		s.do("PUT", "/"+own+"/_settings", `{"default_pipeline":null}`)
		assert.Contains(t, s.fails(exitFailed, "teardown"), s.OrderItems(), "it lists what it would delete")
		s.ok("status")
		assert.Zero(t, s.runWith(t.Context(), "y\n", "teardown").code)
		assert.Empty(t, s.ok("teardown").Get("deleted").Array())
		assert.Zero(t, s.count(own))
	})
}
