package report

import (
	"fmt"
	"strings"

	"recs/internal/analytics/lift"
	"recs/internal/base/advice"
)

const (
	// findingsInWords are conversion, and revenue in the main currency.
	findingsInWords = 2
	// manyInBoth is the share of the held-out group's size from which those who are left out may tilt the result.
	manyInBoth = 0.05
)

// explain notes what a merchandiser should take from the figures.
func (g visitorGroups) explain(table *Table, findings []finding, doubts []string) {
	table.addCaveat(g.whyNoVerdict(doubts))
	if table.Caveat == "" {
		for _, f := range findings[:min(len(findings), findingsInWords)] {
			table.Note = joinNotes(table.Note, f.inWords())
		}
	}
	if float64(g.inBoth) > manyInBoth*float64(g.heldOut.visitors) {
		table.addCaveat(fmt.Sprintf("Visitors seen in both groups are left out, and %d are enough "+
			"to tilt the result. Check that every list is asked for with its visitor.", g.inBoth))
	}
}

// whyNoVerdict is empty if the groups can be compared.
func (g visitorGroups) whyNoVerdict(doubts []string) string {
	switch {
	case len(doubts) > 0:
		return "The split is unfair, so the lift cannot be trusted. " + strings.Join(doubts, " ")
	case g.heldOut.visitors == 0:
		return fmt.Sprintf("No held-out visitor has met a list's place. That takes %s, "+
			"and pages that name their visitor and record what they show.",
			advice.Run("serve", advice.Set("holdout", "10")))
	case g.withLists.visitors == 0:
		return "Every visitor was held out, so there is nobody to compare them with."
	case g.withLists.buyers+g.heldOut.buyers == 0:
		return "It is too early to tell: none of these visitors has bought. " +
			"A purchase counts only if it names the same visitor as the lists."
	}
	return ""
}

func (t *Table) addCaveat(caveat string) {
	t.Note = joinNotes(t.Note, caveat)
	t.Caveat = joinNotes(t.Caveat, caveat)
}

func (f finding) inWords() string {
	interval := f.estimate.Interval
	switch f.estimate.Verdict {
	case lift.Higher:
		return fmt.Sprintf("%s is %.1f%% higher with lists (%s).", f.subject, 100*interval.Lift, spellBounds(interval))
	case lift.Lower:
		return fmt.Sprintf("%s is %.1f%% lower with lists (%s).", f.subject, -100*interval.Lift, spellBounds(interval))
	case lift.NoDifference:
		return fmt.Sprintf("%s is about the same with lists as without (%s).", f.subject, spellBounds(interval))
	}
	reason := fmt.Sprintf("each group needs %d buyers, and one has %d", lift.MinBuyers, f.measure.FewestBuyers())
	if f.measure.FewestBuyers() >= lift.MinBuyers {
		reason = "the lift may be anything " + spellBounds(interval)
	}
	return fmt.Sprintf("%s: too early to tell, as %s. It would take about %d more visitors to show a lift of %+.0f%%.",
		f.subject, reason, f.estimate.MoreVisitors, 100*f.estimate.PlannedLift)
}

func spellBounds(interval *lift.Interval) string {
	return fmt.Sprintf("from %+.1f%% to %+.1f%%", 100*interval.Low, 100*interval.High)
}
