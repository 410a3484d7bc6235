package evaluate

import (
	"context"
	"fmt"

	"recs/internal/lists/offline"
	"recs/internal/lists/rank"
	"recs/internal/lists/settings"
)

// Tuned is the settings that tuning varies, under the names of their flags.
type Tuned struct {
	Ranking         string  `json:"ranking"`
	HalfLife        string  `json:"half-life"`
	SizePenalty     float64 `json:"size-penalty"`
	TrendBoost      float64 `json:"trend-boost"`
	OncePerCustomer bool    `json:"once-per-customer"`
}

func tunedOf(s settings.Settings) *Tuned {
	return &Tuned{s.Ranking, fmt.Sprint(s.HalfLifeDays, "d"), s.SizePenalty, s.TrendBoost, s.OncePerCustomer}
}

func (t *Tuned) config() string {
	return fmt.Sprintf("ranking: %s\nhalf-life: %s\nsize-penalty: %g\ntrend-boost: %g\nonce-per-customer: %t\n",
		t.Ranking, t.HalfLife, t.SizePenalty, t.TrendBoost, t.OncePerCustomer)
}

// knobs are the values to try for each setting.
var knobs = []struct {
	values []float64
	set    func(*settings.Settings, float64)
}{
	{[]float64{0, 15, 30, 60, 120}, func(s *settings.Settings, v float64) { s.HalfLifeDays = v }},
	{[]float64{0, 0.5, 0.75, 1, 1.25}, func(s *settings.Settings, v float64) { s.SizePenalty = v }},
	{[]float64{0, 0.25, 0.5, 1}, func(s *settings.Settings, v float64) { s.TrendBoost = v }},
	{[]float64{0, 1}, func(s *settings.Settings, v float64) { s.OncePerCustomer = v == 1 }},
}

// search tries one setting at a time, twice over, on the last tenth of the training orders.
func search(
	ctx context.Context, load offline.Loader, train *offline.Shop, rules settings.Settings,
) (settings.Settings, error) {
	validation, err := newSplit(load, train, rules)
	if err != nil {
		return rules, err
	}
	tried := make(map[Tuned]float64)
	recall := func(candidate settings.Settings) float64 {
		key := *tunedOf(candidate)
		if _, known := tried[key]; !known && err == nil {
			var lists map[string][]string
			lists, err = validation.lists(ctx, candidate, false)
			recalls, _ := validation.score(lists)
			tried[key], _, _ = estimate(recalls, 0)
		}
		return tried[key]
	}
	best := rules
	best.Ranking = rank.ByWeight
	for range 2 {
		for _, knob := range knobs {
			for _, value := range knob.values {
				candidate := best
				knob.set(&candidate, value)
				if recall(candidate) > recall(best) {
					best = candidate
				}
			}
		}
	}
	// Plain counts run in the cluster and are easy to explain, so a rival must beat them by more than a hair.
	const margin = 1.01
	for _, ranking := range []string{rank.ByLikelihood, rank.ByCount} {
		candidate := rules
		candidate.Ranking = ranking
		if ranking == rank.ByCount && margin*recall(candidate) >= recall(best) || recall(candidate) > recall(best) {
			best = candidate
		}
	}
	return best, err
}
