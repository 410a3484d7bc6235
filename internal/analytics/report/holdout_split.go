package report

import (
	"context"
	"fmt"
	"time"

	"recs/internal/analytics/lift"
	"recs/internal/base/advice"
	"recs/internal/cluster"
	"recs/internal/storage"
)

// sharesReader tells what shares the servers held out.
type sharesReader interface {
	Load(ctx context.Context) (storage.HoldoutShares, error)
}

// splitEvidence is what tells whether chance alone made the groups.
type splitEvidence struct {
	groups visitorGroups
	// before and after are the visitors with lists who came before the first who was held out, and after the last.
	before, after int64
	shares        storage.HoldoutShares
	zone          *time.Location
}

// doubtSplit gives a sentence for each sign that the groups differ in more than their lists.
func doubtSplit(ctx context.Context, q *query, groups visitorGroups) ([]string, error) {
	shares, err := q.holdoutShares.Load(ctx)
	if err != nil {
		return nil, err
	}
	evidence := splitEvidence{groups: groups, shares: shares, zone: q.selection.Zone}
	if groups.heldOut.first == 0 {
		return evidence.doubts(), nil
	}
	before := cluster.Between(storage.TimeField, 0, groups.heldOut.first)
	after := cluster.Between(storage.TimeField, groups.heldOut.last+1, 0)
	outside := cluster.All(q.onlyInGroup(false), cluster.Any(before, after))
	result, err := q.visitors.Aggregate(ctx, q.selected(outside), cluster.Aggs{"before": cluster.Filter(before)})
	if err != nil {
		return nil, err
	}
	evidence.before = result.Answer("before").Count()
	evidence.after = result.Total() - evidence.before
	return evidence.doubts(), nil
}

func (e splitEvidence) doubts() []string {
	heldOut, withLists := e.groups.heldOut, e.groups.withLists
	shares := e.shares.During(e.groups.span())

	var doubts []string
	if !lift.FitsRun(e.before, heldOut.visitors, withLists.visitors) {
		doubts = append(doubts, fmt.Sprintf("%d visitors came before any was held out; give %s.",
			e.before, e.advise("since", time.UnixMilli(heldOut.first))))
	}
	if !lift.FitsRun(e.after, heldOut.visitors, withLists.visitors) {
		doubts = append(doubts, fmt.Sprintf("%d visitors came after the last was held out; give %s.",
			e.after, e.advise("until", time.UnixMilli(heldOut.last).Add(time.Second))))
	}
	if len(shares) > 1 {
		last := shares[len(shares)-1]
		doubts = append(doubts, fmt.Sprintf("The share that is held out became %d%% on the way; give %s.",
			last.Percent, e.advise("since", last.From.Add(time.Second))))
	}
	if len(doubts) > 0 || len(shares) == 0 {
		return doubts
	}
	percent := shares[0].Percent
	if lift.FitsShare(heldOut.visitors, withLists.visitors, float64(percent)/100) {
		return nil
	}
	return []string{fmt.Sprintf("%d of %d visitors were held out, which is too far from %d%% to be chance. "+
		"Check that every server holds out as many, and that pages record an empty list just as they do a full one.",
		heldOut.visitors, heldOut.visitors+withLists.visitors, percent)}
}

func (e splitEvidence) advise(option string, at time.Time) advice.Option {
	return advice.Set(option, at.In(e.zone).Format(time.RFC3339))
}
