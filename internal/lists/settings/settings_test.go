package settings_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"

	"recs/internal/lists/settings"
)

func TestAMergeKeepsWhatSomeoneElseChanged(t *testing.T) {
	base := settings.Defaults()
	ours, theirs := base, base
	ours.WindowDays = 30
	ours.MinCount = 2
	theirs.Hide = []string{"A"}
	theirs.MinCount = 5

	merged := settings.Merge(base, ours, theirs)
	assert.InDelta(t, 30, merged.WindowDays, 0)
	assert.Equal(t, []string{"A"}, merged.Hide)
	assert.Equal(t, 5, merged.MinCount, "the later of two changes stands")
}

func TestAnEmptyListIsNoList(t *testing.T) {
	cleared := settings.Defaults()
	cleared.Hide = []string{}
	assert.True(t, cleared.Equal(settings.Defaults()))
	cleared.Fill = true
	assert.False(t, cleared.Equal(settings.Defaults()))
}

func TestAChangeIsChecked(t *testing.T) {
	for want, change := range map[string]settings.Change{
		"engine":       func(s *settings.Settings) { s.Engine = "spark" },
		"ranking":      func(s *settings.Settings) { s.Ranking = "best" },
		"min-count":    func(s *settings.Settings) { s.MinCount = 0 },
		"size-penalty": func(s *settings.Settings) { s.SizePenalty = math.NaN() },
		"pins":         func(s *settings.Settings) { s.Pins = []settings.Pin{{For: "A"}} },
	} {
		_, err := settings.Defaults().With(change)
		assert.ErrorContains(t, err, want)
	}
}
