// Package learn fits a shop's model to its own orders, and ranks by it.
//
// Rank is what a sync and a file both call. Where the model is due it is brought up to date from a sample of the
// latest orders (sample.go): what is bought again (repeats.go), and under the ranking auto, which methods win on the
// last tenth of the sample (products.go, blends.go). Half of that tenth picks a method, and the other half judges it.
package learn

import (
	"context"
	"maps"
	"math"
	"runtime"
	"slices"
	"sync"
	"time"

	"recs/internal/lists/assortment"
	"recs/internal/lists/basket"
	"recs/internal/lists/model"
	"recs/internal/lists/rank"
)

const (
	// choiceLasts keeps a shop's lists from changing their nature from one day to the next.
	choiceLasts = 7 * 24 * time.Hour
	// The rest of a model is renewed once orders or variants have changed by this share, or after a week of orders.
	// Until then it stands still, since renewing it may rewrite every list.
	notableChange = 0.1
	// A shop of fewer orders is renewed by every sync, unless that would rewrite its lists.
	fewOrders = 2000
)

// Engine is where the orders are.
type Engine interface {
	// Latest gives the orders that count, or at least the latest so many of them and all others of their days.
	Latest(ctx context.Context, request rank.Request, most int) (set *basket.Set, orders []uint32, err error)
	Rank(ctx context.Context, request rank.Request) (rank.Result, error)
}

// Job asks for every product's list.
type Job struct {
	// Request has the Length of plain lists, which a model may make longer. A renewal overrules its Only.
	Request rank.Request
	// Offer is the request's Visibility. It is given the model, and all that is learnt of each product.
	Offer *assortment.Offer
	// Orders is the number of those that count, and Options a digest of the request's.
	Orders  int64
	Options string
	// OnlyProducts spares the fitting that only carts and customers need.
	OnlyProducts bool
}

// Rank gives the same lists for the same orders, whichever the engine.
func Rank(ctx context.Context, engine Engine, job Job) (rank.Result, error) {
	learnt := &job.Offer.Model
	renews := job.isDue()
	if renews {
		set, orders, err := engine.Latest(ctx, job.Request, sampleOrders)
		if err != nil {
			return rank.Result{}, err
		}
		job.renew(sampleOf(set, orders))
	}

	method := learnt.Choice.Products
	request := job.Request
	request.Weighing = method.Weighing
	if renews {
		request.Only = nil
	}
	request.Length += learnt.Length() - rank.ListLength
	result, err := engine.Rank(ctx, request)
	if err != nil {
		return rank.Result{}, err
	}
	job.Offer.SetSold(result.Sold, result.Today)
	if renews {
		job.Offer.SetStandings(method.Standings(result.Sold))
	}
	if !method.IsPlain() {
		rescore(result.Lists, method, job.Offer.StandingOf)
	}
	return result, ctx.Err()
}

func rescore(lists rank.Table, method model.ProductMethod, standingOf func(string) model.Standing) {
	all := slices.Collect(maps.Values(lists))
	var workers sync.WaitGroup
	for some := range slices.Chunk(all, len(all)/runtime.GOMAXPROCS(0)+1) {
		workers.Go(func() {
			for _, list := range some {
				method.Rescore(list, standingOf)
			}
		})
	}
	workers.Wait()
}

func (j *Job) isDue() bool {
	learnt := &j.Offer.Model
	basis := learnt.Basis
	switch {
	case basis.Options != j.Options:
		return true
	case j.Orders < fewOrders && learnt.Choice.Products.IsPlain():
		return true
	case differsNotably(j.Orders, basis.Orders):
		return true
	case differsNotably(j.Offer.VariantCount(), basis.Variants):
		// What was learnt of variants says nothing of the parents that they now count as.
		return true
	}
	ordersMovedOn := j.Offer.Today-basis.Today >= choiceLasts.Milliseconds()
	return ordersMovedOn || j.Orders != basis.Orders && j.Request.Now.Sub(basis.At) >= choiceLasts
}

func differsNotably(now, before int64) bool {
	return math.Abs(float64(now-before)) > notableChange*float64(before)
}

func (j *Job) renew(latest sample) {
	learnt := &j.Offer.Model
	now := j.Request.Now
	if learnt.Basis.Options != j.Options {
		*learnt = model.Model{}
	}
	mayChoose := learnt.Choice.At.IsZero() || now.Sub(learnt.Choice.At) >= choiceLasts
	if mayChoose && (j.isAuto() || !j.OnlyProducts) {
		*learnt = j.choose(latest)
	}
	today := latest.today()
	learnt.Choice.Products.Weighing.Today = today
	learnt.Basis = model.Basis{
		Options:  j.Options,
		Orders:   j.Orders,
		Variants: j.Offer.VariantCount(),
		Today:    today,
		At:       now,
	}
	if !j.OnlyProducts {
		j.Offer.SetRepeats(repeatsIn(latest, j.Offer))
	}
}

func (j *Job) isAuto() bool {
	return j.Request.Options.Ranking == rank.ByAuto && !j.Request.Options.OncePerCustomer
}

// choose fits only customers' blends under a ranking that the shop has named.
// It leaves Choice.At zero where too few orders can be judged on.
func (j *Job) choose(latest sample) model.Model {
	t := newTrial(latest.forTuning(), j.Request.Options, j.Offer)
	if len(t.judging) < leastToJudge {
		return model.Model{}
	}
	var learnt model.Model
	learnt.Choice.At = j.Request.Now
	if j.isAuto() {
		t.chooseForProducts(&learnt.Choice)
	}
	if j.OnlyProducts {
		return learnt
	}
	b := t.blender(learnt.Choice.Products)
	if j.isAuto() {
		b.chooseForCarts(&learnt.Choice)
	}
	b.fitCustomers(&learnt)
	return learnt
}

// Memory is an Engine that holds every order.
type Memory struct {
	Set *basket.Set
}

// Latest implements Engine.
func (m Memory) Latest(_ context.Context, request rank.Request, _ int) (*basket.Set, []uint32, error) {
	return m.Set, request.Options.Counted(m.Set, request.Now), nil
}

// Rank implements Engine.
func (m Memory) Rank(_ context.Context, request rank.Request) (rank.Result, error) {
	return rank.All(m.Set, request), nil
}
