package kinds

import (
	"context"
	"strings"
	"time"

	"recs/internal/cluster"
	"recs/internal/lists/assortment"
	"recs/internal/lists/basket"
	"recs/internal/lists/rank"
	"recs/internal/storage"
)

// ViewedTogether counts each visit as a basket of the products that it viewed.
const ViewedTogether storage.ListKind = "viewed_together"

const (
	// viewDays is how far back from the newest view the visits count.
	viewDays = 30
	// leastVisits keeps one visitor's wandering out of everyone's lists.
	leastVisits = 3
	// mostProducts is more than a shopper looks at in one visit. A crawler would pair everything with everything.
	mostProducts = 200
)

var viewedTogether = Kind{
	Name:   ViewedTogether,
	Reason: "Viewed in the same visits.",
	Rank:   rankViewed,
}

func productViews() cluster.Query {
	return cluster.All(storage.Views(), cluster.Exists(storage.EventVisit), cluster.Exists(storage.EventProduct))
}

func rankViewed(ctx context.Context, in Input) (Ranked, error) {
	views := cluster.All(in.Events, productViews())
	newest, err := in.Shop.Events.LatestTime(ctx, views, in.Now)
	if err != nil {
		return Ranked{}, err
	}
	old := cluster.Between(storage.TimeField, 0, max(newest-viewDays*rank.Day, 1))
	visits := newVisitBaskets()
	if err := in.Shop.Events.EachSighting(ctx, cluster.All(views, cluster.Not(old)), visits.add); err != nil {
		return Ranked{}, err
	}
	return Ranked{Lists: visits.rank(in.Offer), EventsRead: visits.views}, nil
}

// visitBaskets gathers what each visit viewed.
type visitBaskets struct {
	set     *basket.Set
	builder *basket.Builder
	// trusted are the ids that a trusted event named.
	trusted map[string]bool
	views   int64
}

func newVisitBaskets() *visitBaskets {
	set := new(basket.Set)
	return &visitBaskets{set: set, builder: basket.NewBuilder(set), trusted: make(map[string]bool)}
}

func (v *visitBaskets) add(sighting storage.Sighting) {
	v.views++
	v.builder.Add(&basket.Line{Order: sighting.Visit, Product: sighting.Product, Quantity: 1})
	if !sighting.Public && !v.trusted[sighting.Product] {
		v.trusted[strings.Clone(sighting.Product)] = true
	}
}

// rank also tells the assortment which products have lists, since some may be known from events alone.
func (v *visitBaskets) rank(offer *assortment.Offer) rank.Table {
	v.builder.Finish(offer.Parents(), true)
	options := rank.Defaults()
	options.MinCount = leastVisits
	var counted []uint32
	for _, visit := range options.Counted(v.set, time.Time{}) {
		if len(v.set.Basket(visit)) <= mostProducts {
			counted = append(counted, visit)
		}
	}
	offer.ForgetViews()
	shape := rank.Shape{Length: rank.ListLength, Visibility: vouchedFor{offer: offer, trusted: v.trusted}}
	lists := rank.Lists(v.set, counted, options, shape)
	for id := range lists {
		offer.NoteViewed(id)
	}
	return lists
}

// vouchedFor leaves out the ids that only public events have named, since anyone can send those.
type vouchedFor struct {
	offer   *assortment.Offer
	trusted map[string]bool
}

func (v vouchedFor) isMadeUp(id string) bool {
	return !v.trusted[id] && !v.offer.Knows(id)
}

func (v vouchedFor) Hidden(id string) bool {
	return v.isMadeUp(id) || v.offer.Hidden(id)
}

func (v vouchedFor) Excluded(id string) bool {
	return v.isMadeUp(id) || v.offer.Excluded(id)
}
