package report

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"recs/internal/analytics/lift"
	"recs/internal/storage"
)

// inSeptember is a group that came all through the first half of the month, and whose buyers each spent 50 EUR.
func inSeptember(visitors, buyers int64) visitorGroup {
	group := visitorGroup{
		visitors: visitors,
		buyers:   buyers,
		first:    midnight(time.September, 1).UnixMilli(),
		last:     midnight(time.September, 15).UnixMilli(),
	}
	if buyers > 0 {
		spent := lift.Group{Buyers: buyers, Sum: 50 * float64(buyers), Squares: 2500 * float64(buyers)}
		group.revenue = map[string]lift.Group{"EUR": spent}
	}
	return group
}

func TestTheHoldoutHasARowForEachMeasure(t *testing.T) {
	groups := visitorGroups{withLists: inSeptember(9000, 540), heldOut: inSeptember(1000, 30), inBoth: 3}
	groups.withLists.revenue["CHF"] = lift.Group{Buyers: 1, Sum: 9, Squares: 81}
	table := groups.table(nil)
	table.Definition = holdoutReport

	const want = `key,name,count,with_lists,held_out,lift,lift_low,lift_high,more_visitors,verdict
visitors,visitors,10000,9000,1000,,,,,
buyers,buyers,570,540,30,,,,,
conversion_rate,conversion_rate,570,0.06,0.03,1,0.3223,2.025,,higher
revenue_per_visitor:EUR,revenue_per_visitor:EUR,570,3,1.5,1,0.3223,2.025,,higher
revenue_per_visitor:CHF,revenue_per_visitor:CHF,1,0.001,0,,,,120000000,too early
in_both_groups,in_both_groups,3,,,,,,,
`
	assert.Equal(t, want, asCSV(Result{Table: table}))
	assert.NotContains(t, table.Note, "CHF")

	unfair := groups.table([]string{"A doubt."})
	unfair.Definition = holdoutReport
	assert.NotContains(t, asCSV(Result{Table: unfair})+unfair.Note, "higher")
	assert.Contains(t, unfair.Note, "A doubt.")
	assert.Equal(t, unfair.Note, unfair.Caveat)
	assert.Empty(t, table.Caveat, "the rows tell all that the note does")
}

func TestTheHoldoutSaysItsFindingInWords(t *testing.T) {
	tenth := inSeptember(1000, 30)
	for want, groups := range map[string]visitorGroups{
		"No held-out visitor":               {},
		"Every visitor was held out":        {heldOut: tenth},
		"none of these visitors has bought": {withLists: inSeptember(90, 0), heldOut: inSeptember(10, 0)},
		"needs 10 buyers, and one has 0":    {withLists: inSeptember(90, 4), heldOut: inSeptember(10, 0)},
		"visitors to show a lift of +20%":   {withLists: inSeptember(9000, 324), heldOut: tenth},
		"in EUR is 100.0% higher":           {withLists: inSeptember(9000, 540), heldOut: tenth},
		"Conversion is 50.0% lower":         {withLists: inSeptember(9000, 135), heldOut: tenth},
		"about the same":                    {withLists: inSeptember(9e5, 27_000), heldOut: inSeptember(1e5, 3000)},
		"80 are enough to tilt":             {withLists: inSeptember(9000, 324), heldOut: tenth, inBoth: 80},
	} {
		assert.Contains(t, groups.table(nil).Note, want)
	}
}

func TestAnUnfairSplitIsDoubtedWithTheWayOut(t *testing.T) {
	fair := visitorGroups{withLists: inSeptember(9000, 0), heldOut: inSeptember(1000, 0)}
	lopsided := visitorGroups{withLists: inSeptember(9000, 0), heldOut: inSeptember(1300, 0)}
	tenthThenFifth := func(changed time.Time) storage.HoldoutShares {
		return storage.HoldoutShares{Changes: []storage.HoldoutShare{
			{Percent: 10, From: midnight(time.August, 1)},
			{Percent: 20, From: changed},
		}}
	}
	tenth := tenthThenFifth(midnight(time.October, 1))
	raised := tenthThenFifth(midnight(time.September, 9))
	doubts := func(evidence splitEvidence) string {
		evidence.zone = time.UTC
		return strings.Join(evidence.doubts(), " ")
	}

	assert.Empty(t, doubts(splitEvidence{groups: fair, shares: tenth, before: 20, after: 20}))
	assert.Empty(t, doubts(splitEvidence{groups: lopsided}), "the share is not known")
	assert.Empty(t, doubts(splitEvidence{shares: tenth}))
	assert.Contains(t, doubts(splitEvidence{groups: lopsided, shares: tenth}), "too far from 10%")
	assert.Contains(t, doubts(splitEvidence{groups: fair, before: 500}), "2026-09-01T00:00:00Z")
	assert.Contains(t, doubts(splitEvidence{groups: fair, after: 500}), "2026-09-15T00:00:01Z")
	assert.Contains(t, doubts(splitEvidence{groups: fair, shares: raised}), "became 20%")
}
