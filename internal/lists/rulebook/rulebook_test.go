package rulebook

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"recs/internal/lists/rules"
)

var now = time.Date(2026, 3, 2, 12, 0, 0, 0, time.UTC)

func TestADraftIsReadAsPeopleTypeIt(t *testing.T) {
	draft := Draft{Kind: "Pin", Product: " TEA ", From: "2026-12-01", Until: "2026-12-24T18:00:00Z"}
	rule, err := draft.rule(time.FixedZone("", 3600), now)
	require.NoError(t, err)

	assert.Equal(t, rules.Rule{
		ID:      rule.ID,
		Kind:    rules.Pin,
		Product: "TEA",
		For:     rules.EveryList,
		From:    time.Date(2026, 11, 30, 23, 0, 0, 0, time.UTC),
		Until:   time.Date(2026, 12, 24, 18, 0, 0, 0, time.UTC),
		AddedAt: now,
	}, rule)
}

func TestADateThatCouldMeanTwoThingsIsRefused(t *testing.T) {
	for _, date := range []string{"7d", "01/12/2026"} {
		_, err := Draft{Kind: "hide", Product: "TEA", Until: date}.rule(time.UTC, now)
		assert.ErrorIs(t, err, rules.ErrInvalid, date)
	}
}
