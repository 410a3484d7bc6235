package recommend

import (
	"context"
	"fmt"
	"math"
	"slices"

	"recs/internal/lists/model"
	"recs/internal/lists/rank"
	"recs/internal/storage"
)

// BoughtBefore is the source of what a customer has bought, and may buy again.
const BoughtBefore = "bought_before"

const (
	// viewsAsked is the number of a customer's latest views that lead to their partners.
	viewsAsked = 5
	// Each view says less than the one after it, and beside a cart all say less.
	earlierView = 0.7
	besideCart  = 0.3
)

// Customer is what is known of one. It is zero for a stranger.
type Customer struct {
	// Purchases are as model.PurchasesIn gives them, of the orders that count.
	Purchases []model.Purchase
	// Viewed are the products that they have looked at lately, the latest first.
	Viewed []string
}

// Customers is where customers are read from. What it gives must not be changed.
type Customers interface {
	Customer(ctx context.Context, id string) (Customer, error)
}

// boughtBefore only explains. Its entries compete with the others of offerBlend.
var boughtBefore = source{
	name:       BoughtBefore,
	candidates: func(*query, func(Item) bool) {},
	reason:     whyBoughtBefore,
}

func prepareBlend(ctx context.Context, q *query) error {
	if q.request.Customer != "" {
		if err := q.askAbout(ctx, q.request.Customer); err != nil {
			return err
		}
	}
	q.chooseBlend()
	return nil
}

// askAbout gives a query its customer's purchases, and the products that hint at what they want.
func (q *query) askAbout(ctx context.Context, id string) error {
	if q.customers == nil {
		return nil
	}
	customer, err := q.customers.Customer(ctx, id)
	if err != nil {
		return err
	}
	q.question.Purchases = customer.Purchases
	q.question.OnlyNew = q.request.ExcludeBought
	q.hintViews(customer.Viewed)
	q.viewsHinted = len(q.question.Hints)
	if len(q.anchors) == 0 {
		for _, habit := range customer.Purchases[:min(len(customer.Purchases), model.HabitsAsked)] {
			q.hint(habit.ID, habit.Share)
		}
	}
	return q.readHints(ctx)
}

func (q *query) hintViews(viewed []string) {
	weight := 1.0
	if len(q.anchors) > 0 {
		weight = besideCart
	}
	for _, id := range viewed {
		if len(q.question.Hints) < viewsAsked && q.hint(q.offer.CountedAs(id), weight) {
			weight *= earlierView
		}
	}
}

// hint reports whether a product was taken, as one is that the shop knows and that leads to nothing else yet.
func (q *query) hint(id string, weight float64) bool {
	isAnchor := slices.ContainsFunc(q.anchors, func(a anchor) bool { return a.id == id })
	isHint := slices.ContainsFunc(q.question.Hints, func(a model.Anchor) bool { return a.ID == id })
	if isAnchor || isHint || !q.offer.Knows(id) || q.offer.Excluded(id) {
		return false
	}
	q.question.Hints = append(q.question.Hints, model.Anchor{ID: id, Weight: weight})
	return true
}

func (q *query) readHints(ctx context.Context) error {
	hints := q.question.Hints
	if len(hints) == 0 {
		return nil
	}
	ids := make([]string, len(hints))
	for i, hint := range hints {
		ids[i] = hint.ID
	}
	lists, err := q.reader.Lists(ctx, ids)
	if err != nil {
		return err
	}
	for i, id := range ids {
		hints[i].Partners = lists[i].Of(storage.BoughtTogether)
		q.hints = append(q.hints, q.anchorOf(id, lists[i]))
	}
	return nil
}

// chooseBlend leaves the blend nil where the list is one product's, or a sum of such lists.
func (q *query) chooseBlend() {
	if len(q.anchors) < 2 && q.request.Customer == "" {
		return
	}
	for _, a := range q.anchors {
		cart := model.Anchor{ID: a.id, Partners: a.lists.Of(storage.BoughtTogether), Weight: 1}
		q.question.Cart = append(q.question.Cart, cart)
	}
	q.blend = q.offer.Model.BlendFor(&q.question)
}

// unwanted are the customer's purchases that no source may offer them.
func (q *query) unwanted(yield func(string) bool) {
	for i := range q.question.Purchases {
		purchase := &q.question.Purchases[i]
		if (q.question.OnlyNew || !q.scorer().IsBoughtAgain(purchase)) && !yield(purchase.ID) {
			return
		}
	}
}

// isBlockedByHint holds a customer's list to the blocks of the products that it is drawn from.
// Pins and the customer's own purchases are not drawn from those.
func (q *query) isBlockedByHint(id, source string) bool {
	if source == Pinned || source == BoughtBefore {
		return false
	}
	return slices.ContainsFunc(q.hints, func(hint anchor) bool { return q.rules.Blocks(hint.id, id) })
}

// offerBlend scores each entry by its chance, as a share of the first one's.
func offerBlend(q *query, yield func(Item) bool) {
	q.candidates = q.scorer().Candidates(&q.question)
	best := math.Inf(-1)
	for candidate := range q.scorer().Best(q.candidates, q.blend) {
		item := Item{ID: candidate.ID, Count: candidate.Count, Source: sourceOf(candidate)}
		if item.Source == BestSeller && q.request.NoFallback {
			continue
		}
		best = max(best, candidate.Score)
		item.Score = rank.Significant(math.Exp(candidate.Score - best))
		if !yield(item) {
			return
		}
	}
}

func sourceOf(candidate *model.Candidate) string {
	switch {
	case candidate.Purchase != nil:
		return BoughtBefore
	case candidate.With != nil:
		return BoughtTogether
	}
	return BestSeller
}

func (q *query) candidate(id string) *model.Candidate {
	place := slices.IndexFunc(q.candidates, func(c model.Candidate) bool { return c.ID == id })
	return &q.candidates[place]
}

func whyBoughtBefore(q *query, item Item) string {
	purchase := q.candidate(item.ID).Purchase
	if purchase.Times > 1 {
		return fmt.Sprintf("The customer has bought it in %d orders.", purchase.Times)
	}
	return "The customer has bought it once, and the shop's customers buy such things again."
}

// whyHinted is empty for an entry that the cart leads to more than any hint does.
func (q *query) whyHinted(item Item, orders string) string {
	with := q.candidate(item.ID).With
	for i := range q.question.Hints {
		if with != &q.question.Hints[i] {
			continue
		}
		did := "bought"
		if i < q.viewsHinted {
			did = "viewed"
		}
		return fmt.Sprintf("Bought with %s, which the customer has %s, in %s.", with.ID, did, orders)
	}
	return ""
}
