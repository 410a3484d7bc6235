package report

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"recs/internal/storage"
)

func TestALossHasACauseAndIsToldFromChance(t *testing.T) {
	shop := outcomes{searches: 10_000, zeroResults: 500, noClicks: 3000, farDown: 500}
	for name, test := range map[string]struct {
		query outcomes
		want  loss
	}{
		"one search that found nothing": {
			query: outcomes{searches: 1, zeroResults: 1},
			want:  loss{searches: 0.6, cause: causeNothingFound, beyondChance: true},
		},
		"one search without a click": {
			query: outcomes{searches: 1, noClicks: 1},
			want:  loss{searches: 0.6, cause: causeNothingClicked},
		},
		"seldom clicked": {
			query: outcomes{searches: 10, noClicks: 9},
			want:  loss{searches: 5, cause: causeNothingClicked, beyondChance: true},
		},
		"popular, and a little unlucky": {
			query: outcomes{searches: 1000, zeroResults: 50, noClicks: 315, farDown: 50},
			want:  loss{searches: 15, cause: causeNothingClicked},
		},
		"the commonest failure is not the unusual one": {
			query: outcomes{searches: 100, noClicks: 35, farDown: 30},
			want:  loss{searches: 25, cause: causeFarDown, beyondChance: true},
		},
		"better than the shop": {
			query: outcomes{searches: 10, zeroResults: 1},
			want:  loss{searches: -3},
		},
	} {
		got := test.query.lossAgainst(shop)
		got.searches = roundToHundredths(got.searches)
		assert.Equal(t, test.want, got, name)
	}
}

func TestOnlyTheSameShoppersPromptRetriesFollowASearch(t *testing.T) {
	starts := []storage.SearchStep{
		{Text: "mgu", Time: 1000, Session: "s", Customer: "c"},
		{Text: "mgu", Time: 1000, Customer: "d"},
		{Text: "mgu", Time: 1000, Session: "slow"},
	}
	steps := []storage.SearchStep{
		{Text: "tea", Time: 5000, Session: "s", Clicked: []string{"TEA"}},
		{Text: "red mug", Time: 4000, Session: "s", Clicked: []string{"MUG"}},
		{Text: "mug", Time: 3000, Session: "s"},
		{Text: "mgu", Time: 2000, Session: "s"},
		{Text: "before", Time: 500, Session: "s"},
		{Text: "elsewhere", Time: 1500, Session: "other", Customer: "c"},
		{Text: "cup", Time: 2000, Session: "any", Customer: "d"},
		{Text: "late", Time: 1001 + sequelWindow.Milliseconds(), Session: "slow"},
	}
	want := sequel{followed: 3, searched: tally{"mug": 1, "cup": 1}, clicked: tally{"MUG": 1}}
	assert.Equal(t, map[string]sequel{"mgu": want}, follow(starts, steps))
}

func TestQueriesThatWereNotWeighedAreOwnedUpTo(t *testing.T) {
	average := yardstick{shop: outcomes{searches: 10, noClicks: 5}, hasClicks: true}
	shown := []weighedQuery{{loss: loss{searches: 3}}}
	assert.Empty(t, suspects{otherFailures: 6}.note(shown, 1, average))
	assert.Contains(t, suspects{otherFailures: 8}.note(shown, 1, average), "no other loses more than 4 searches")
	assert.NotEmpty(t, suspects{otherFailures: 6}.note(shown, 2, average))
}
