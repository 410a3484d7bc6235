// Package publish makes an index of lists equal to those that a sync has ranked.
// It writes one document at a time, so that readers never see the index empty or half built.
package publish

import (
	"context"
	"iter"
	"maps"

	"recs/internal/lists/diskcache"
	"recs/internal/lists/rank"
	"recs/internal/storage"
)

// Lists are those to publish. They may be made on demand, but are the same each time.
type Lists interface {
	All() iter.Seq[storage.List]
	// Of is the list of a product that All gave.
	Of(product string) storage.List
}

// Table is Lists that are shown just as they were ranked.
type Table rank.Table

// All implements Lists.
func (t Table) All() iter.Seq[storage.List] {
	return func(yield func(storage.List) bool) {
		for product, partners := range t {
			if !yield(storage.List{Product: product, Partners: partners}) {
				return
			}
		}
	}
}

// Of implements Lists.
func (t Table) Of(product string) storage.List {
	return storage.List{Product: product, Partners: t[product]}
}

// Index is where one kind of list is stored.
type Index interface {
	FreshFingerprint(ctx context.Context) (storage.Fingerprint, error)
	Digests(ctx context.Context) (map[string]storage.ListDigest, error)
	Write(ctx context.Context, lists func(yield func(storage.List) bool), gone []string) error
}

// Publisher publishes one kind of list.
type Publisher struct {
	Index Index
	Cache diskcache.File
}

// Plan is what must be written.
type Plan struct {
	// Differing are the products whose lists are new or changed, and Gone those that no longer have one.
	Differing, Gone []string
	// PairedBefore and Paired count the lists that hold a real partner, and Unpaired those that cease to.
	PairedBefore, Paired, Unpaired int

	lists   Lists
	digests map[string]storage.ListDigest
}

// Changes is the number of documents to write or delete.
func (p Plan) Changes() int {
	return len(p.Differing) + len(p.Gone)
}

// Products are all that will have a list.
func (p Plan) Products() iter.Seq[string] {
	return maps.Keys(p.digests)
}

// Compare writes nothing. current is the key of the index as it is.
// only is nil, or else has the products that lists speaks for: all others keep what is stored.
func (p Publisher) Compare(
	ctx context.Context, current diskcache.Key, lists Lists, only map[string]bool,
) (Plan, error) {
	stored, err := p.storedDigests(ctx, current)
	if err != nil {
		return Plan{}, err
	}
	plan := Plan{lists: lists, digests: make(map[string]storage.ListDigest, len(stored))}
	if only != nil {
		maps.Copy(plan.digests, stored)
		for product := range only {
			delete(plan.digests, product)
		}
	}
	var document []byte
	for list := range lists.All() {
		document = storage.AppendList(document[:0], list)
		digest := storage.DigestOfList(document)
		plan.digests[list.Product] = digest
		if digest != stored[list.Product] {
			plan.Differing = append(plan.Differing, list.Product)
		}
	}
	for _, digest := range plan.digests {
		if digest.Paired() {
			plan.Paired++
		}
	}
	for product, before := range stored {
		plan.compareStored(product, before)
	}
	return plan, nil
}

func (p *Plan) compareStored(product string, before storage.ListDigest) {
	after, stays := p.digests[product]
	if !stays {
		p.Gone = append(p.Gone, product)
	}
	if before.Paired() {
		p.PairedBefore++
	}
	if before.Paired() && !after.Paired() {
		p.Unpaired++
	}
}

func (p Publisher) storedDigests(ctx context.Context, current diskcache.Key) (map[string]storage.ListDigest, error) {
	var digests map[string]storage.ListDigest
	if current.Index.Count == 0 || p.Cache.Load(current, diskcache.Whole(&digests)) {
		return digests, nil
	}
	return p.Index.Digests(ctx)
}

// Apply carries out a plan, and returns the fingerprint of the index, which then has the given generation.
func (p Publisher) Apply(ctx context.Context, plan Plan, generation string) (storage.Fingerprint, error) {
	differing := func(yield func(storage.List) bool) {
		for _, product := range plan.Differing {
			if !yield(plan.lists.Of(product)) {
				return
			}
		}
	}
	if err := p.Index.Write(ctx, differing, plan.Gone); err != nil {
		return storage.Fingerprint{}, err
	}
	fingerprint, err := p.Index.FreshFingerprint(ctx)
	if err != nil {
		return storage.Fingerprint{}, err
	}
	p.Cache.Save(ctx, diskcache.Key{Index: fingerprint, Generation: generation}, diskcache.Whole(&plan.digests))
	return fingerprint, nil
}
