package rules_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"recs/internal/lists/rules"
)

var now = time.Date(2026, 3, 2, 12, 0, 0, 0, time.UTC)

func TestRulesThatMakeNoSenseAreRefused(t *testing.T) {
	for want, rule := range map[string]rules.Rule{
		"pin, hide or block":  {Kind: "boost", Product: "A"},
		"needs a product":     {Kind: rules.Hide},
		"block it":            {Kind: rules.Hide, Product: "A", For: "B"},
		"hide it":             {Kind: rules.Block, Product: "A", For: rules.EveryList},
		"its own list":        {Kind: rules.Pin, Product: "A", For: "A"},
		"would never apply":   {Kind: rules.Hide, Product: "A", Until: now},
		"its note may have 2": {Kind: rules.Hide, Product: "A", Note: strings.Repeat("x", rules.MaxNoteBytes+1)},
	} {
		err := rule.Check(now)
		require.ErrorIs(t, err, rules.ErrInvalid)
		assert.ErrorContains(t, err, want)
	}
	assert.NoError(t, rules.Rule{Kind: rules.Block, Product: "A", For: "B"}.Check(now))
}

func TestARuleAppliesFromItsStartUntilBeforeItsEnd(t *testing.T) {
	rule := rules.Rule{From: now, Until: now.Add(time.Hour)}
	assert.False(t, rule.AppliesAt(now.Add(-time.Nanosecond)))
	assert.True(t, rule.AppliesAt(now))
	assert.False(t, rule.AppliesAt(now.Add(time.Hour)))
	assert.True(t, rules.Rule{}.AppliesAt(now))
}

func TestChangesToABookCanBeRepeated(t *testing.T) {
	var book rules.Book
	for range 2 {
		book.Add(rules.Rule{ID: "a"})
		book.Add(rules.Rule{ID: "b"})
	}
	for range 2 {
		book.Remove("a", now)
	}
	assert.Equal(t, rules.Book{Rules: []rules.Rule{{ID: "b"}}, History: []rules.Rule{{ID: "a", RemovedAt: now}}}, book)
}

func TestABookAndItsHistoryAreBounded(t *testing.T) {
	var book rules.Book
	for id := range rules.MaxRules + 1 {
		book.Add(rules.Rule{ID: fmt.Sprint(id)})
	}
	assert.False(t, book.Has(fmt.Sprint(rules.MaxRules)))
	for id := range rules.MaxRules {
		book.Remove(fmt.Sprint(id), now)
	}
	assert.Len(t, book.History, 500)
	assert.Equal(t, fmt.Sprint(rules.MaxRules-1), book.History[0].ID)
}

// sizes counts each id as what stands before its dash.
type sizes struct{}

func (sizes) CountedAs(id string) string { return strings.Split(id, "-")[0] }
func (sizes) Meant(id string) string     { return id }

func TestAnIndexTakesAVariantsListForItsParents(t *testing.T) {
	index := rules.NewIndex([]rules.Rule{
		{Kind: rules.Hide, Product: "CAP-S"},
		{Kind: rules.Pin, Product: "MUG", For: "TEE-S"},
		{Kind: rules.Block, Product: "CAP-M", For: "TEE-M"},
	}, sizes{})

	assert.Equal(t, []rules.Placed{{Product: "MUG", Order: 1}}, index.Pins("TEE"))
	assert.True(t, index.Blocks("TEE", "CAP"))
	assert.True(t, index.Hides("CAP-S"))
	assert.False(t, index.Hides("CAP"))
	assert.Equal(t, 2, index.MostLeftOut())
}
