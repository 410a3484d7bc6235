package syncer

import (
	"context"
	"iter"
	"slices"

	"recs/internal/lists/assortment"
	"recs/internal/lists/freshness"
	"recs/internal/lists/publish"
	"recs/internal/lists/rank"
	"recs/internal/lists/recommend"
	"recs/internal/lists/rules"
	"recs/internal/storage"
)

// mostSpare bounds the partners that are kept beyond a list's length, to stand in for those that rules leave out.
const mostSpare = 80

// shaper applies to stored lists what readers apply: rules, variants and, if that is asked for, filling.
type shaper struct {
	offer   *assortment.Offer
	choices freshness.Choices
	rules   rules.Index
}

func newShaper(offer *assortment.Offer, choices freshness.Choices) shaper {
	all := slices.Concat(choices.Rules, choices.Settings.PinRules())
	return shaper{offer: offer, choices: choices, rules: rules.NewIndex(all, offer)}
}

// depth is the number of partners to rank. Those that a rule leaves out are
// stored all the same, so that readers can show them as soon as the rule ends.
func (s shaper) depth() int {
	return rank.ListLength + min(s.rules.MostLeftOut(), mostSpare)
}

// isPlain says that every list is shown just as it was ranked.
func (s shaper) isPlain() bool {
	return !s.choices.Settings.Fill && s.rules.IsEmpty() && !s.offer.HasVariants()
}

// digest covers all but the orders that bears on stored lists.
func (s shaper) digest(derivedInputs map[storage.ListKind]string) string {
	switch {
	case s.choices.Settings.Fill:
		return freshness.Digest(s.choices, s.offer.WholeDigest(), derivedInputs)
	case s.rules.HasPins():
		return freshness.Digest(s.choices, s.offer.WholeDigest())
	}
	return freshness.Digest(s.choices, s.offer.Digest())
}

func (s shaper) show(tables map[storage.ListKind]rank.Table) *shownLists {
	recommender := recommend.New(recommend.Memory{Tables: tables}, s.offer, s.choices.Settings)
	return &shownLists{
		shaper:      s,
		partners:    tables[storage.BoughtTogether],
		recommender: recommender.WithRules(s.choices.Rules),
	}
}

// shownLists makes each product's document on demand, since filled ones for millions would not fit in memory.
type shownLists struct {
	shaper
	partners    rank.Table
	recommender *recommend.Recommender
}

// All implements publish.Lists. Each variant has a copy of its parent's list, by which its own document finds it.
func (l *shownLists) All() iter.Seq[storage.List] {
	if l.isPlain() {
		return publish.Table(l.partners).All()
	}
	return func(yield func(storage.List) bool) {
		for product := range l.offer.Items {
			list := l.Of(product)
			if len(list.Partners)+len(list.Shown) > 0 && !yield(list) {
				return
			}
		}
	}
}

// Of implements publish.Lists.
func (l *shownLists) Of(product string) storage.List {
	counted := l.offer.CountedAs(product)
	list := storage.List{Product: product, Partners: l.partners[counted]}
	mayHaveOthers := l.choices.Settings.Fill || l.rules.HasPins()
	if l.isPlain() || list.Partners == nil && !mayHaveOthers {
		return list
	}
	list.Partners = l.withoutSpares(counted, list.Partners)
	shown := l.entries(counted)
	isPartner := func(entry storage.ListEntry, partner rank.Entry) bool {
		partner.Weight = 0
		return entry == storage.ListEntry{Entry: partner}
	}
	if !slices.EqualFunc(shown, list.Leaders(), isPartner) {
		list.Shown = shown
	}
	return list
}

// AppendShown implements storage.ShownSource.
func (l *shownLists) AppendShown(dst []byte, product string) []byte {
	return l.Of(product).AppendShown(dst)
}

// withoutSpares cuts the partners after a whole list's worth that the rules allow.
func (l *shownLists) withoutSpares(product string, partners []rank.Entry) []rank.Entry {
	length := l.offer.Model.Length()
	if len(partners) <= length {
		return partners
	}
	allowed := 0
	for i, partner := range partners {
		if l.recommender.RulesAllow(product, partner.ID) {
			allowed++
		}
		if allowed == length {
			return partners[:i+1]
		}
	}
	return partners
}

// entries are what a reader is given. They are never nil.
func (l *shownLists) entries(product string) []storage.ListEntry {
	fill := l.choices.Settings.Fill
	items := l.ask(recommend.Request{Products: []string{product}, Limit: rank.ListLength, NoFallback: true})
	if fill && len(items) < recommend.DefaultLimit {
		items = l.ask(recommend.Request{Products: []string{product}, Limit: recommend.DefaultLimit})
	}
	entries := make([]storage.ListEntry, len(items))
	for i, item := range items {
		entries[i].Entry = rank.Entry{ID: item.ID, Count: item.Count, Score: item.Score}
		entries[i].Variant = item.Variant
		if fill || item.Source != recommend.BoughtTogether {
			entries[i].Source = item.Source
		}
	}
	return entries
}

// ask reads only memory, so it neither waits nor fails, but for a product that is unknown and has no list.
func (l *shownLists) ask(request recommend.Request) []recommend.Item {
	response, _ := l.recommender.Recommend(context.Background(), request)
	return response.Recommendations
}
