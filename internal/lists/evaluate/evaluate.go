// Package evaluate measures lists on a shop's own later orders, as a shopper would have been given them.
package evaluate

import (
	"context"
	"fmt"

	"recs/internal/lists/offline"
	"recs/internal/lists/rank"
	"recs/internal/lists/recall"
	"recs/internal/lists/settings"
)

// Below enoughOrders, the interval of a recall is about as wide as the differences between rankings.
const enoughOrders = 300

// The names of the rows that are not rankings.
const (
	bestSellersRow = "best_sellers"
	plainCountsRow = "plain_counts"
	tunedRow       = "tuned"
)

// Score is how one way of making lists did.
type Score struct {
	Name       string  `json:"name"`
	Recall     float64 `json:"recall"`
	RecallLow  float64 `json:"recall_low"`
	RecallHigh float64 `json:"recall_high"`
	// Gain is the recall less that of plain counts, order by order.
	Gain     float64 `json:"gain"`
	GainLow  float64 `json:"gain_low"`
	GainHigh float64 `json:"gain_high"`

	// recalls are by order.
	recalls []float64
}

func scoreOf(name string, recalls, plain []float64) Score {
	own, gain := recall.Of(recalls), recall.GainOf(recalls, plain)
	return Score{
		Name:       name,
		Recall:     own.Mean,
		RecallLow:  own.Low,
		RecallHigh: own.High,
		Gain:       gain.Mean,
		GainLow:    gain.Low,
		GainHigh:   gain.High,
		recalls:    recalls,
	}
}

// Report is an evaluation.
type Report struct {
	TrainOrders int `json:"train_orders"`
	// TestOrders are the later orders that have two products or more.
	TestOrders int    `json:"test_orders"`
	EnoughData bool   `json:"enough_data"`
	Advice     string `json:"advice"`
	// Rows are of the lists for one product.
	Rows []Row `json:"rows"`

	Carts      Task `json:"carts"`
	KnownCarts Task `json:"carts_with_customer"`
	NextOrders Task `json:"next_orders"`
	// AutoGain is nil where the settings choose auto already.
	AutoGain *AutoGain `json:"auto_gain,omitzero"`

	// Tuned is the settings that tuning chose, and Config the same for recs.yaml.
	Tuned  *Tuned `json:"tuned,omitempty"`
	Config string `json:"config,omitempty"`
}

// AutoGain is the recall of the ranking auto less that of the ranking that the settings choose.
type AutoGain struct {
	Products recall.Estimate `json:"products"`
	Carts    recall.Estimate `json:"carts"`
}

// Run judges each ranking on the last tenth of the orders. Neither tuning nor the ranking auto sees those.
func Run(ctx context.Context, load offline.Loader, chosen settings.Settings, tune bool) (Report, error) {
	all, err := load(offline.EveryOrder)
	if err != nil {
		return Report{}, err
	}
	s, err := newSplit(load, all, chosen)
	if err != nil {
		return Report{}, err
	}
	e := evaluation{split: s, chosen: chosen, report: newReport(s)}
	if err := e.judgeBaselines(ctx); err != nil {
		return Report{}, err
	}
	for _, ranking := range rank.Rankings {
		candidate := chosen
		candidate.Ranking = ranking
		if err := e.judge(ctx, ranking, candidate); err != nil {
			return Report{}, err
		}
	}
	e.compareWithAuto()
	if !tune {
		return e.report, nil
	}

	best, err := search(ctx, load, s.train, chosen)
	if err != nil {
		return Report{}, err
	}
	e.report.Tuned = tunedOf(best)
	e.report.Config = e.report.Tuned.config()
	err = e.judge(ctx, tunedRow, best)
	return e.report, err
}

func newReport(s *split) Report {
	report := Report{
		TrainOrders: s.train.Set.WithSale(),
		TestOrders:  len(s.pairs),
		EnoughData:  len(s.pairs) >= enoughOrders,
		Advice:      "There are enough orders to compare rankings; trust a gain whose interval is above 0.",
		Carts:       newTask(s.carts()),
		KnownCarts:  newTask(s.knownCarts()),
		NextOrders:  newTask(s.nextOrders()),
	}
	if !report.EnoughData {
		report.Advice = fmt.Sprintf("Only %d of the later orders have two products or more, and about %d are needed "+
			"to compare rankings. Import more history, or keep the defaults.", len(s.pairs), enoughOrders)
	}
	return report
}

// evaluation fills a report, row by row.
type evaluation struct {
	split  *split
	chosen settings.Settings
	report Report
	// plain are the recalls of plain counts for one product.
	plain []float64
}

func (e *evaluation) tasks() []*Task {
	return []*Task{&e.report.Carts, &e.report.KnownCarts, &e.report.NextOrders}
}

func (e *evaluation) judgeBaselines(ctx context.Context) error {
	plain := e.chosen
	plain.Ranking = rank.ByCount
	plain.OncePerCustomer = false
	plain.MinCount = 1
	plain.Pins = nil
	recommender := e.split.train.Recommender(plain, e.split.at, offline.OnlyProducts)
	counts := plainCounts{recommender: recommender, purchases: e.split.purchases}
	best := newBestSellers(recommender)

	countLists, err := listsOfProducts(ctx, recommender.Offer().Products(), counts)
	if err != nil {
		return err
	}
	bestLists, err := listsOfProducts(ctx, recommender.Offer().Products(), best)
	if err != nil {
		return err
	}
	e.plain, _ = e.split.score(countLists)
	e.report.Rows = []Row{
		e.split.row(bestSellersRow, bestLists, e.plain),
		e.split.row(plainCountsRow, countLists, e.plain),
	}
	for _, task := range e.tasks() {
		if err := task.judgeBaselines(ctx, best, counts); err != nil {
			return err
		}
	}
	return nil
}

// judge scores carts and customers only under auto and the chosen ranking, since the others make no difference there
// that their lists for one product do not show.
func (e *evaluation) judge(ctx context.Context, name string, candidate settings.Settings) error {
	need := offline.OnlyProducts
	if name == rank.ByAuto || name == e.chosen.Ranking {
		need = offline.AnyList
	}
	recommender := e.split.train.Recommender(candidate, e.split.at, need)
	shown := asShown{recommender: recommender, purchases: e.split.purchases}
	lists, err := listsOfProducts(ctx, recommender.Offer().Products(), shown)
	if err != nil {
		return err
	}
	e.report.Rows = append(e.report.Rows, e.split.row(name, lists, e.plain))
	if need == offline.OnlyProducts {
		return nil
	}
	for _, task := range e.tasks() {
		if err := task.judge(ctx, name, shown); err != nil {
			return err
		}
	}
	return nil
}

func (e *evaluation) compareWithAuto() {
	if e.chosen.Ranking == rank.ByAuto {
		return
	}
	var ofProducts []Score
	for _, row := range e.report.Rows {
		ofProducts = append(ofProducts, row.Score)
	}
	gainIn := func(scores []Score) recall.Estimate {
		return recall.GainOf(recallsOf(rank.ByAuto, scores), recallsOf(e.chosen.Ranking, scores))
	}
	e.report.AutoGain = &AutoGain{Products: gainIn(ofProducts), Carts: gainIn(e.report.Carts.Rows)}
}

func recallsOf(name string, scores []Score) []float64 {
	for _, score := range scores {
		if score.Name == name {
			return score.recalls
		}
	}
	return nil
}
