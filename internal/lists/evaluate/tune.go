package evaluate

import (
	"context"
	"fmt"
	"slices"

	"recs/internal/lists/offline"
	"recs/internal/lists/rank"
	"recs/internal/lists/recall"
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
	return &Tuned{
		Ranking:         s.Ranking,
		HalfLife:        fmt.Sprint(s.HalfLifeDays, "d"),
		SizePenalty:     s.SizePenalty,
		TrendBoost:      s.TrendBoost,
		OncePerCustomer: s.OncePerCustomer,
	}
}

func (t *Tuned) config() string {
	return fmt.Sprintf("ranking: %s\nhalf-life: %s\nsize-penalty: %g\ntrend-boost: %g\nonce-per-customer: %t\n",
		t.Ranking, t.HalfLife, t.SizePenalty, t.TrendBoost, t.OncePerCustomer)
}

// knob is a setting, and the values to try for it.
type knob struct {
	values []float64
	set    func(*settings.Settings, float64)
}

var knobs = []knob{
	{values: []float64{0, 15, 30, 60, 120}, set: func(s *settings.Settings, v float64) { s.HalfLifeDays = v }},
	{values: []float64{0, 0.5, 0.75, 1, 1.25}, set: func(s *settings.Settings, v float64) { s.SizePenalty = v }},
	{values: []float64{0, 0.25, 0.5, 1}, set: func(s *settings.Settings, v float64) { s.TrendBoost = v }},
	{values: []float64{0, 1}, set: func(s *settings.Settings, v float64) { s.OncePerCustomer = v == 1 }},
}

// tuning keeps the best settings so far.
type tuning struct {
	validation *split
	tried      map[Tuned]bool
	best       settings.Settings
	bestRecall float64
}

// try takes a candidate whose recall, multiplied by a favour, beats the best.
func (t *tuning) try(ctx context.Context, candidate settings.Settings, favour float64) error {
	key := *tunedOf(candidate)
	if t.tried[key] {
		return nil
	}
	t.tried[key] = true
	recommender := t.validation.train.Recommender(candidate, t.validation.at, offline.OnlyProducts)
	lists, err := listsOfProducts(ctx, recommender.Offer().Products(), asShown{recommender: recommender})
	if err != nil {
		return err
	}
	recalls, _ := t.validation.score(lists)
	if mean := recall.Of(recalls).Mean; favour*mean > t.bestRecall || favour > 1 && mean == t.bestRecall {
		t.best = candidate
		t.bestRecall = mean
	}
	return nil
}

func (t *tuning) turn(ctx context.Context, k knob) error {
	for _, value := range k.values {
		candidate := t.best
		k.set(&candidate, value)
		if err := t.try(ctx, candidate, 1); err != nil {
			return err
		}
	}
	return nil
}

// search tries one setting at a time, twice over, on the last tenth of the training orders.
func search(
	ctx context.Context, load offline.Loader, train *offline.Shop, chosen settings.Settings,
) (settings.Settings, error) {
	validation, err := newSplit(load, train, chosen)
	if err != nil {
		return chosen, err
	}
	rankedBy := func(ranking string) settings.Settings {
		candidate := chosen
		candidate.Ranking = ranking
		return candidate
	}
	t := tuning{validation: validation, tried: make(map[Tuned]bool), best: rankedBy(rank.ByWeight)}
	if err := t.try(ctx, t.best, 1); err != nil {
		return chosen, err
	}
	for _, k := range slices.Concat(knobs, knobs) {
		if err := t.turn(ctx, k); err != nil {
			return chosen, err
		}
	}
	if err := t.try(ctx, rankedBy(rank.ByLikelihood), 1); err != nil {
		return chosen, err
	}
	// Plain counts run in the cluster and are easy to explain, so a rival must beat them by more than a hair.
	const favour = 1.01
	err = t.try(ctx, rankedBy(rank.ByCount), favour)
	return t.best, err
}
