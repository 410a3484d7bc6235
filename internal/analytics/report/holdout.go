package report

import (
	"cmp"
	"context"
	"math"
	"slices"

	"recs/internal/analytics/lift"
	"recs/internal/analytics/scope"
)

// HoldoutName is that of the report whose rows are measures, and rank nothing.
const HoldoutName = "holdout"

var holdoutReport = Definition{
	Name:    HoldoutName,
	About:   "Whether lists raise conversion and revenue, against visitors who were held out",
	Key:     "measure",
	Counts:  "visitors",
	columns: holdoutColumns{},
	answer:  answerHoldout,
}

// holdoutColumns are left out where a row has nothing to say.
type holdoutColumns struct {
	WithLists *float64 `json:"with_lists,omitzero"`
	HeldOut   *float64 `json:"held_out,omitzero"`
	Lift      *float64 `json:"lift,omitzero"`
	LiftLow   *float64 `json:"lift_low,omitzero"`
	LiftHigh  *float64 `json:"lift_high,omitzero"`
	// MoreVisitors is about how many more it would take to tell.
	MoreVisitors *int64       `json:"more_visitors,omitzero"`
	Verdict      lift.Verdict `json:"verdict,omitzero"`
}

// unfairSplit stands in place of every verdict while the groups cannot be compared.
const unfairSplit lift.Verdict = "unfair split"

// finding is one measure of the two groups, and what follows from it.
type finding struct {
	// key is its row's, and subject its name at the start of a sentence.
	key, subject string
	measure      lift.Measure
	estimate     lift.Estimate
}

func answerHoldout(ctx context.Context, q *query) (Result, error) {
	if len(q.selection.Conditions) > 0 {
		return Result{}, scope.BadRequestf("holdout takes no conditions: lists change what visitors do, " +
			"so those who meet one would not be alike in both groups")
	}
	if q.request.Compare != "" {
		return Result{}, scope.BadRequestf("holdout compares two groups in one period; ask for each period by itself")
	}
	var groups visitorGroups
	backlog, err := q.summaries.BacklogDuring(ctx, func() (err error) {
		groups, err = countGroups(ctx, q)
		return err
	})
	if err != nil {
		return Result{}, err
	}
	doubts, err := doubtSplit(ctx, q, groups)
	if err != nil {
		return Result{}, err
	}
	table := groups.table(doubts)
	table.Definition = q.definition
	if !backlog.IsEmpty() {
		table.addCaveat("The figures have yet to catch up with the newest events or deletions.")
	}
	return Result{Table: table}, nil
}

// table gives no verdict if there are doubts about the split.
func (g visitorGroups) table(doubts []string) *Table {
	table := &Table{Rows: []Row{}, Total: g.withLists.visitors + g.heldOut.visitors}
	findings := g.findings()
	g.explain(table, findings, doubts)
	if table.Total+g.inBoth == 0 {
		return table
	}
	table.Rows = append(table.Rows,
		countsRow("visitors", g.withLists.visitors, g.heldOut.visitors),
		countsRow("buyers", g.withLists.buyers, g.heldOut.buyers),
	)
	for _, f := range findings {
		if len(doubts) > 0 {
			f.estimate = lift.Estimate{Interval: f.estimate.Interval, Verdict: unfairSplit}
		}
		table.Rows = append(table.Rows, f.row())
	}
	table.Rows = append(table.Rows, Row{Key: "in_both_groups", Name: "in_both_groups", Count: g.inBoth})
	return table
}

// findings are conversion, and then revenue in each currency, from the one with the most buyers.
func (g visitorGroups) findings() []finding {
	var revenues []finding
	for _, currency := range g.currencies() {
		revenues = append(revenues, revenueFinding(currency, lift.Measure{
			WithLists: g.withLists.revenueIn(currency),
			HeldOut:   g.heldOut.revenueIn(currency),
		}))
	}
	slices.SortStableFunc(revenues, func(a, b finding) int {
		return cmp.Compare(b.measure.Buyers(), a.measure.Buyers())
	})
	conversion := finding{key: "conversion_rate", subject: "Conversion", measure: lift.Measure{
		WithLists: lift.Converted(g.withLists.visitors, g.withLists.buyers),
		HeldOut:   lift.Converted(g.heldOut.visitors, g.heldOut.buyers),
	}}
	findings := append([]finding{conversion}, revenues...)

	var measures []lift.Measure
	for _, f := range findings {
		measures = append(measures, f.measure)
	}
	for i, estimate := range lift.Compare(measures) {
		findings[i].estimate = estimate
	}
	return findings
}

func revenueFinding(currency string, measure lift.Measure) finding {
	f := finding{key: "revenue_per_visitor", subject: "Revenue per visitor", measure: measure}
	if currency != "" {
		f.key += ":" + currency
		f.subject += " in " + currency
	}
	return f
}

func countsRow(key string, withLists, heldOut int64) Row {
	columns := holdoutColumns{WithLists: new(float64(withLists)), HeldOut: new(float64(heldOut))}
	return Row{Key: key, Name: key, Count: withLists + heldOut, Columns: columns}
}

// row counts the buyers on whom the finding rests.
func (f finding) row() Row {
	columns := holdoutColumns{
		WithLists: meanOf(f.measure.WithLists),
		HeldOut:   meanOf(f.measure.HeldOut),
		Verdict:   f.estimate.Verdict,
	}
	if interval := f.estimate.Interval; interval != nil {
		columns.Lift = toFourPlaces(interval.Lift)
		columns.LiftLow = toFourPlaces(interval.Low)
		columns.LiftHigh = toFourPlaces(interval.High)
	}
	if f.estimate.MoreVisitors > 0 {
		columns.MoreVisitors = new(f.estimate.MoreVisitors)
	}
	return Row{Key: f.key, Name: f.key, Count: f.measure.Buyers(), Columns: columns}
}

func meanOf(group lift.Group) *float64 {
	if group.Visitors == 0 {
		return nil
	}
	return toFourPlaces(group.Mean())
}

func toFourPlaces(number float64) *float64 {
	const places = 1e4
	return new(math.Round(number*places) / places)
}
