package syncer

import (
	"context"
	"strings"

	"github.com/zeebo/xxh3"

	"recs/internal/cluster"
	"recs/internal/rank"
	"recs/internal/store"
)

// publisher makes an index of lists equal to an engine's, one document at a
// time, so that readers never see it empty or half built.
type publisher struct {
	store.Store
	index string
	cache cache
}

// plan is what must be written. hashes are those of all the sources once it is.
type plan struct {
	differing, gone []string
	hashes          map[string]uint64
}

func (p publisher) fingerprint(ctx context.Context) (store.Fingerprint, error) {
	if err := p.Refresh(ctx, p.index); err != nil {
		return store.Fingerprint{}, err
	}
	return p.Fingerprint(ctx, p.index, cluster.Query{})
}

func appendListSource(dst []byte, id string, list []rank.Entry) []byte {
	dst = cluster.AppendString(append(dst, `{"product_id":`...), id)
	return append(rank.AppendList(append(dst, `,"recommendation_ids":`...), list), '}')
}

// compare relies on the cluster returning a source byte for byte.
func (p publisher) compare(ctx context.Context, current store.Fingerprint, lists rank.Table) (plan, error) {
	var stored map[string]uint64
	if !p.cache.load(current, whole{&stored}) {
		stored = make(map[string]uint64, current.Count)
		err := p.Scan(ctx, p.index, cluster.Search{Size: store.ListsPage}, func(hit *cluster.Hit) error {
			stored[strings.Clone(hit.ID)] = xxh3.HashString(hit.Source)
			return nil
		})
		if err != nil {
			return plan{}, err
		}
	}
	work := plan{hashes: make(map[string]uint64, len(lists))}
	var source []byte
	for id, list := range lists {
		source = appendListSource(source[:0], id, list)
		if work.hashes[id] = xxh3.Hash(source); work.hashes[id] != stored[id] {
			work.differing = append(work.differing, id)
		}
	}
	for id := range stored {
		if lists[id] == nil {
			work.gone = append(work.gone, id)
		}
	}
	return work, nil
}

func (p publisher) apply(ctx context.Context, work plan, lists rank.Table) (store.Fingerprint, error) {
	err := p.Write(ctx, cluster.BulkOptions{Index: p.index}, func(bulk *cluster.Bulk) error {
		var source []byte
		for _, id := range work.differing {
			source = appendListSource(source[:0], id, lists[id])
			if err := bulk.Add(cluster.Item{ID: id, Source: source}); err != nil {
				return err
			}
		}
		for _, id := range work.gone {
			if err := bulk.Add(cluster.Item{Op: cluster.OpDelete, ID: id}); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return store.Fingerprint{}, err
	}
	current, err := p.fingerprint(ctx)
	if err == nil {
		p.cache.save(ctx, current, whole{&work.hashes})
	}
	return current, err
}
