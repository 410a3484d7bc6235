package syncer

import (
	"context"
	"errors"
	"fmt"
	"time"

	"recs/internal/lists/assortment"
	"recs/internal/lists/freshness"
	"recs/internal/lists/kinds"
	"recs/internal/lists/learn"
	"recs/internal/lists/publish"
	"recs/internal/lists/rank"
	"recs/internal/storage"
)

// draft is the lists of one kind, ranked and not yet published.
type draft struct {
	kind storage.ListKind
	// inputs digests all that they were made from.
	inputs string
	// basis digests what must be the same for a later sync to rank only some of them.
	basis string
	lists publish.Lists
	// only has the products whose lists may have changed, or is nil for all.
	only map[string]bool
	// events and eventsRead are as in storage.Publication.
	events     storage.EventsMark
	eventsRead int64
}

// ranked has a draft for each kind of list that may have changed.
type ranked struct {
	offer  *assortment.Offer
	drafts []draft
	// shown is the draft of "bought together", or nil. partial says that it has only the lists that may have changed.
	shown   *shownLists
	partial bool
	// counted is the number of orders that count.
	counted int64
}

func (r run) rank(ctx context.Context, choice engineChoice, in inputs, orders grouped) (ranked, error) {
	out := ranked{offer: in.products.Offer(in.choices.Settings.Choices())}
	if err := checkCatalogMatches(in); err != nil {
		return out, err
	}
	derived, err := r.rankDerived(ctx, in, out.offer)
	if err != nil {
		return out, err
	}
	out.drafts = derived.drafts

	shaper := newShaper(out.offer, in.choices)
	request := rank.Request{
		Options:    in.choices.Settings.Options,
		Length:     shaper.depth(),
		Visibility: out.offer,
		Now:        r.now,
	}
	check := recount{orders: r.shop.Orders, request: request, products: in.products, engine: choice.name}
	check.counted, err = check.fingerprint(ctx)
	if err != nil {
		return out, err
	}
	out.counted = check.counted.Count
	inputs := freshness.Digest(orders.grouping.Generation, check.counted, shaper.digest(derived.inputs))
	current, err := r.isPublished(ctx, storage.BoughtTogether, inputs)
	if err != nil {
		return out, err
	}
	if current {
		return out, r.noteMiscount(check.published(ctx, r.shop))
	}

	check.request.Only, err = r.touchedProducts(ctx, choice, in, shaper)
	if err != nil {
		return out, err
	}
	partners, err := r.rankPartners(ctx, choice.engine, check, out.offer, in.choices.Settings.Fill)
	if err != nil {
		return out, err
	}
	tables, err := r.tablesToShow(ctx, partners.Lists, derived, in.choices.Settings.Fill)
	if err != nil {
		return out, err
	}
	out.shown = shaper.show(tables)
	out.partial = partners.Only != nil
	out.drafts = append(out.drafts, draft{
		kind:   storage.BoughtTogether,
		inputs: inputs,
		basis:  freshness.Digest(orders.grouping.Generation, in.choices),
		lists:  out.shown,
		only:   partners.Only,
	})
	return out, nil
}

// touchedProducts are the only ones to rank, where nothing but some orders has changed
// since the lists were published, and a list depends on its own orders alone. Otherwise it is nil.
func (r run) touchedProducts(
	ctx context.Context, choice engineChoice, in inputs, shaper shaper,
) (touched map[string]bool, err error) {
	chosen := in.choices.Settings
	last := r.journal.checkpoint.Published[storage.BoughtTogether]
	standAlone := shaper.isPlain() && chosen.Plain() && chosen.WindowDays == 0
	if !standAlone || in.catalogChanged || last.Basis != freshness.Digest(choice.earlier, in.choices) {
		return touched, nil
	}
	intact, err := r.isPublished(ctx, storage.BoughtTogether, last.Inputs)
	if err != nil || !intact {
		return touched, err
	}
	return choice.engine.Touched(ctx)
}

// isPublished reports whether a kind's index holds what these inputs gave, and nothing that others wrote.
func (r run) isPublished(ctx context.Context, kind storage.ListKind, inputs string) (bool, error) {
	last := r.journal.checkpoint.Published[kind]
	if r.options.Full || r.journal.checkpoint.CommitPending || inputs != last.Inputs {
		return false, nil
	}
	index, err := r.shop.Lists(kind).FreshFingerprint(ctx)
	return index.Equal(last.Index), err
}

// rankPartners also gives the products their sales, what they were returned with, and their model.
func (r run) rankPartners(
	ctx context.Context, engine engine, check recount, offer *assortment.Offer, fill bool,
) (rank.Result, error) {
	result, err := learn.Rank(ctx, engine, learn.Job{
		Request: check.request,
		Offer:   offer,
		Orders:  check.counted.Count,
		Options: freshness.Digest(check.request.Options),
	})
	if err != nil {
		return result, fmt.Errorf("rank partners: %w", err)
	}
	if fill {
		check.products.SetSalesSteadily(result.Sales(), r.now)
	} else {
		check.products.SetSales(result.Sales())
	}
	check.products.SetReturnedWith(result)
	return result, r.noteMiscount(check.table(ctx, result))
}

// noteMiscount makes the next sync start afresh after a list was found to be wrong.
func (r run) noteMiscount(failure error) error {
	if _, wrong := errors.AsType[*miscountError](failure); wrong {
		r.journal.note(func(c *storage.Checkpoint) { c.Grouping.Method = "" })
	}
	return failure
}

// derivedLists are the other kinds.
type derivedLists struct {
	drafts []draft
	// tables has those that were ranked anew, and inputs every kind's.
	tables map[storage.ListKind]rank.Table
	inputs map[storage.ListKind]string
}

func (r run) rankDerived(ctx context.Context, in inputs, offer *assortment.Offer) (derivedLists, error) {
	out := derivedLists{tables: make(map[storage.ListKind]rank.Table), inputs: make(map[storage.ListKind]string)}
	for _, kind := range kinds.Derived {
		inputs, current, err := r.inputsOf(ctx, kind, in, offer)
		if err != nil {
			return out, err
		}
		if current {
			out.inputs[kind.Name] = r.journal.checkpoint.Published[kind.Name].Inputs
			continue
		}
		given := kinds.Input{Shop: r.shop, Events: inputs.events.Marked(), Offer: offer, Now: r.now}
		ranked, err := kind.Rank(ctx, given)
		if err != nil {
			return out, fmt.Errorf("rank the %s lists: %w", kind.Name, err)
		}
		out.inputs[kind.Name] = inputs.digest()
		out.tables[kind.Name] = ranked.Lists
		out.drafts = append(out.drafts, draft{
			kind:       kind.Name,
			inputs:     inputs.digest(),
			lists:      publish.Table(ranked.Lists),
			events:     inputs.events,
			eventsRead: ranked.EventsRead,
		})
	}
	return out, nil
}

// inputsOf reports whether a kind's published lists will do, and if not gives all that it is to be made from.
func (r run) inputsOf(
	ctx context.Context, kind kinds.Kind, in inputs, offer *assortment.Offer,
) (now eventInputs, current bool, err error) {
	last := r.journal.checkpoint.Published[kind.Name]
	if last.Index.Count > 0 && time.Since(last.At) < r.options.DerivedGap && !r.options.Full {
		return eventInputs{}, true, nil
	}
	now, goodEnough, err := r.eventInputsOf(ctx, last, digestOfOffer(offer, in))
	if err != nil {
		return eventInputs{}, false, err
	}
	current, err = r.isPublished(ctx, kind.Name, goodEnough)
	return now, current, err
}

func digestOfOffer(offer *assortment.Offer, in inputs) string {
	return freshness.Digest(offer.WholeDigest(), in.choices.Settings.Choices())
}

// tablesToShow are those that stored lists are made from. Filled lists need every kind.
func (r run) tablesToShow(
	ctx context.Context, partners rank.Table, derived derivedLists, fill bool,
) (map[storage.ListKind]rank.Table, error) {
	tables := map[storage.ListKind]rank.Table{storage.BoughtTogether: partners}
	if !fill {
		return tables, nil
	}
	for _, kind := range kinds.Derived {
		table, isNew := derived.tables[kind.Name]
		if !isNew {
			var err error
			table, err = r.shop.Lists(kind.Name).AllPartners(ctx)
			if err != nil {
				return nil, err
			}
		}
		tables[kind.Name] = table
	}
	return tables, nil
}
