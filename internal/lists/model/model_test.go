package model_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	"recs/internal/lists/model"
	"recs/internal/lists/rank"
)

func sold(all, lately int64) rank.Sold {
	return rank.Sold{All: all, Within: [4]int64{lately, lately, lately, lately}}
}

func scorerOf(sales map[string]rank.Sold, repeats map[string]float64) *model.Scorer {
	return model.NewScorer(model.Shop{Sold: sales, Repeats: repeats, Hidden: func(string) bool { return false }})
}

func best(scorer *model.Scorer, question model.Question, blend model.Blend) []string {
	var ids []string
	for candidate := range scorer.Best(scorer.Candidates(&question), &blend) {
		ids = append(ids, candidate.ID)
	}
	return ids
}

func TestATellingProductOutweighsAStaple(t *testing.T) {
	scorer := scorerOf(map[string]rank.Sold{
		"milk": sold(5000, 50), "bread": sold(4000, 40), "nori": sold(60, 1), "sushi rice": sold(70, 1),
	}, nil)
	cart := []model.Anchor{
		{ID: "milk", Partners: []rank.Entry{rank.Counted("bread", 900), rank.Counted("nori", 9)}, Weight: 1},
		{ID: "nori", Partners: []rank.Entry{rank.Counted("sushi rice", 40), rank.Counted("bread", 10)}, Weight: 1},
	}
	assert.Equal(t, []string{"sushi rice", "bread"}, best(scorer, model.Question{Cart: cart}, model.UsualCart))
}

func TestOnlyWhatIsBoughtAgainIsOfferedAgain(t *testing.T) {
	scorer := scorerOf(map[string]rank.Sold{"beans": sold(9, 1)}, map[string]float64{"beans": 0.6})
	question := model.Question{
		Purchases: model.PurchasesIn([]model.PastOrder{
			{Time: rank.Day, Products: []string{"sofa", "beans", "wax"}},
			{Time: 9 * rank.Day, Products: []string{"wax"}},
		}),
		Hints: []model.Anchor{
			{ID: "beans", Partners: []rank.Entry{rank.Counted("sofa", 9), rank.Counted("filters", 2)}, Weight: 0.3},
		},
	}
	assert.ElementsMatch(t, []string{"beans", "wax", "filters"}, best(scorer, question, model.UsualNextOrder))
	question.OnlyNew = true
	assert.Equal(t, []string{"filters"}, best(scorer, question, model.UsualNextOrder))
}

func TestAllCandidatesComeInOrder(t *testing.T) {
	anchor := model.Anchor{ID: "A", Weight: 1}
	var want []string
	for i := range 40 {
		anchor.Partners = append(anchor.Partners, rank.Counted(fmt.Sprintf("%02d", 39-i), int64(i/2+1)))
		want = append(want, fmt.Sprintf("%02d", i))
	}
	assert.Equal(t, want, best(scorerOf(nil, nil), model.Question{Cart: []model.Anchor{anchor}}, model.UsualCart))
}

func TestRecentPurchasesAreTheStrongerHabits(t *testing.T) {
	purchases := model.PurchasesIn([]model.PastOrder{
		{Time: rank.Day, Products: []string{"old", "both"}},
		{Time: 121 * rank.Day, Products: []string{"recent", "both"}},
	})
	assert.Equal(t, []model.Purchase{
		{ID: "both", Times: 2, Last: 121 * rank.Day, Share: 0.6},
		{ID: "recent", Times: 1, Last: 121 * rank.Day, InOneDay: true, Share: 0.4},
		{ID: "old", Times: 1, Last: rank.Day, InOneDay: true, Share: 0.2},
	}, purchases)
}

func TestRecentSalesBreakTiesAndLeaveCountsAlone(t *testing.T) {
	method := model.ProductMethod{Prior: 1, Trend: 0.2}
	standings := method.Standings(map[string]rank.Sold{"faded": sold(100, 0), "rising": sold(100, 50)})
	list := []rank.Entry{rank.Counted("sure", 9), rank.Counted("faded", 2), rank.Counted("rising", 2)}
	method.Rescore(list, func(id string) model.Standing { return standings[id] })
	assert.Equal(t, rank.Counted("sure", 9), list[0])
	assert.Equal(t, "rising", list[1].ID)
	assert.EqualValues(t, 2, list[1].Count)
}
