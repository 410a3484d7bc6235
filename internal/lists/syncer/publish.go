package syncer

import (
	"context"
	"crypto/rand"
	"fmt"

	"recs/internal/lists/diskcache"
	"recs/internal/lists/publish"
	"recs/internal/storage"
)

// published says that the drafts are in their indices.
type published struct {
	publications map[storage.ListKind]storage.Publication
	// bought is what was done to the "bought together" lists.
	bought publish.Plan
	// changed says that readers have something new to read.
	changed bool
	// patchAll says that product documents may differ from lists that this sync did not change.
	patchAll bool
}

// pendingWrite is a draft that was compared with its index.
type pendingWrite struct {
	draft
	publisher publish.Publisher
	plan      publish.Plan
	// foreign says that someone else, or a sync that crashed, has written to the index.
	foreign bool
}

func (w pendingWrite) changes() bool {
	return w.foreign || w.plan.Changes() > 0
}

// publish compares every draft before it writes any, so that a sync that is refused has changed no list.
func (r run) publish(ctx context.Context, drafts []draft) (published, error) {
	out := published{
		publications: make(map[storage.ListKind]storage.Publication),
		patchAll:     r.journal.checkpoint.PatchPending,
	}
	var writes []pendingWrite
	for _, draft := range drafts {
		write, err := r.compare(ctx, draft)
		if err != nil {
			return out, err
		}
		writes = append(writes, write)
	}
	for _, write := range writes {
		publication, err := r.apply(ctx, write)
		if err != nil {
			return out, fmt.Errorf("publish the %s lists: %w", write.kind, err)
		}
		out.publications[write.kind] = publication
		out.changed = out.changed || write.changes()
		if write.kind == storage.BoughtTogether {
			out.bought = write.plan
			out.patchAll = out.patchAll || write.foreign
		}
	}
	return out, nil
}

func (r run) compare(ctx context.Context, draft draft) (pendingWrite, error) {
	index := r.shop.Lists(draft.kind)
	write := pendingWrite{
		draft:     draft,
		publisher: publish.Publisher{Index: index, Cache: r.cache.File(string(draft.kind))},
	}
	fingerprint, err := index.FreshFingerprint(ctx)
	if err != nil {
		return write, err
	}
	last := r.journal.checkpoint.Published[draft.kind]
	write.foreign = fingerprint.Count > 0 && !fingerprint.Equal(last.Index)
	current := diskcache.Key{Index: fingerprint, Generation: last.Generation}
	write.plan, err = write.publisher.Compare(ctx, current, draft.lists, draft.only)
	if err != nil || draft.kind != storage.BoughtTogether || r.options.Force {
		return write, err
	}
	return write, checkRemoval(write.plan.Unpaired, write.plan.PairedBefore)
}

func (r run) apply(ctx context.Context, write pendingWrite) (storage.Publication, error) {
	if write.changes() {
		err := r.journal.writeAhead(ctx, func(c *storage.Checkpoint) {
			c.Published[write.kind] = storage.Publication{Generation: rand.Text(), At: c.Published[write.kind].At}
			c.CommitPending = true
			if write.kind == storage.BoughtTogether {
				c.PolicyPending = r.installed.Policy != ""
				c.PatchPending = true
			}
		})
		if err != nil {
			return storage.Publication{}, err
		}
	}
	generation := r.journal.checkpoint.Published[write.kind].Generation
	index, err := write.publisher.Apply(ctx, write.plan, generation)
	return storage.Publication{
		Inputs:     write.inputs,
		Basis:      write.basis,
		Index:      index,
		Generation: generation,
		Paired:     write.plan.Paired,
		At:         r.now,
		Events:     write.events,
		EventsRead: write.eventsRead,
	}, err
}
