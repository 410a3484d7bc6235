package syncer

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"recs/internal/lists/rank"
)

func TestRemovingMostListsIsRefusedAboveTwenty(t *testing.T) {
	assert.NoError(t, checkRemoval(20, 20))
	assert.NoError(t, checkRemoval(21, 42))
	assert.ErrorContains(t, checkRemoval(21, 41), "21 of 41 lists")
	assert.ErrorContains(t, checkRemoval(900, 900), "--force")
}

func TestKeptLengthsUnderADayAreRefusedWhereTheyApply(t *testing.T) {
	const sixMinutes = 6.0 / (24 * 60)
	assert.NoError(t, checkKeptLengths(rank.Defaults()))
	assert.NoError(t, checkKeptLengths(rank.Options{WindowDays: 1}))
	assert.NoError(t, checkKeptLengths(rank.Options{Ranking: rank.ByCount, HalfLifeDays: sixMinutes}))
	assert.ErrorContains(t, checkKeptLengths(rank.Options{WindowDays: sixMinutes}), "is 6m0s")

	weighted := rank.Options{Ranking: rank.ByWeight, HalfLifeDays: sixMinutes}
	assert.ErrorContains(t, checkKeptLengths(weighted), "--half-life 12mo")
}
