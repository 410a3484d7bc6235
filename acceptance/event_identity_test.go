package acceptance_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestRecordsWithNeitherIDNorTimeAreEachAnEvent(t *testing.T) {
	t.Parallel()
	const airFryer = `{"query": "air fryer", "hits": 0}` + "\n"
	s := newShop(t)
	assert.Zero(t, s.load(strings.Repeat(airFryer, 500)).Get("repeats").Int())
	assert.Equal(t, "air fryer:500", s.rows("zero-results"))

	grown := s.load(strings.Repeat(airFryer, 520))
	assertFields(t, `{"imported":520,"repeats":500}`, grown)

	s.dataDir()
	web := s.serve()
	for range 50 {
		web.post(airFryer)
	}
	web.drainAndStop()
	s.ok("replay")
	assert.Equal(t, "air fryer:570", s.rows("zero-results"))
}

func TestAnIDCountsWithinItsSession(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	var log strings.Builder
	for session := range 1000 {
		for id := range 5 {
			fmt.Fprintf(&log, `{"id":%d,"session_id":"s%d","type":"cart"}`+"\n", id, session)
		}
	}
	s.load(log.String())
	assert.Equal(t, 5000, s.count(s.Events()))

	assert.Contains(t, s.run("import", s.file("again.jsonl", log.String())).stdout, "5000 were repeats")
	assert.Equal(t, 5000, s.count(s.Events()))
}

func TestReplayUnderAnotherMappingDoublesNothing(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	s.dataDir()
	web := s.serve()
	web.post(linesOf(
		`{"id":"1","sid":"a","query":"mug","at":1}`,
		`{"id":"2","sid":"a","query":"mug","at":2}`,
	))
	web.drainAndStop()
	assert.Equal(t, "mug:2", s.rows("searches"))

	s.configure("events: {fields: {session_id: sid, timestamp: at}}")
	s.ok("replay")
	assert.Equal(t, 2, s.count(s.Events()))
	assert.Equal(t, "mug:1", s.rows("searches"))
}

// purchasesWithArrays could be taken for wrappers around other events.
const purchasesWithArrays = `{"products":[{"id":"MUG-1"},{"id":"MUG-2"}],"type":"purchase"}
{"data":[],"type":"purchase"}
`

func (s *shop) eventTypes() []string {
	var types []string
	for _, source := range s.documents(s.Events()) {
		types = append(types, source.Get("type").Str)
	}
	return types
}

func TestAnImportedPurchaseWithAnArrayIsOneEvent(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	result := s.load(purchasesWithArrays + `{"events":[{"query":"mug"}],"type":"batch"}`)
	assert.Equal(t, "events", result.Get("files.0.kind").Str)
	assert.ElementsMatch(t, []string{"purchase", "purchase", "search"}, s.eventTypes())
}

func TestAPostedPurchaseWithAnArrayIsOneEvent(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	s.ok("setup")
	web := s.serve()
	for line := range strings.Lines(purchasesWithArrays) {
		require.EqualValues(t, 1, web.post(line).Get("accepted").Int(), line)
	}
	eventually(t, "both are indexed", func() bool { return s.count(s.Events()) == 2 })
	assert.Equal(t, []string{"purchase", "purchase"}, s.eventTypes())
}
