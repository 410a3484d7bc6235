package storage

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"recs/internal/cluster"
	"recs/internal/events/event"
)

// Events is the repository of events, which has an index for each partition.
type Events struct {
	index
	names Names
}

func (r Events) read(hit *cluster.Hit, into *StoredEvent) {
	into.decode(hit.Source)
	into.ID = hit.ID
	into.Partition = r.partitionOf(hit.Index)
	into.SeqNo = hit.SeqNo
}

func (r Events) partitionOf(indexName string) string {
	return strings.TrimPrefix(indexName, r.names.EventsOf(""))
}

// Each visits the matches, as of the last refresh. The event is reused, and its strings pin a large buffer.
func (r Events) Each(ctx context.Context, query cluster.Query, visit func(*StoredEvent) error) error {
	var stored StoredEvent
	return r.client.Scan(ctx, r.name, cluster.Search{Query: query, SeqNo: true}, func(hit *cluster.Hit) error {
		r.read(hit, &stored)
		return visit(&stored)
	})
}

// Sighting is a view of a product within a visit.
type Sighting struct {
	// Visit is the key as text.
	Visit, Product string
	Public         bool
}

// EachSighting visits the matches, which must have a visit and a product, without reading their sources.
func (r Events) EachSighting(ctx context.Context, query cluster.Query, visit func(Sighting)) error {
	search := cluster.Search{
		Query:        query,
		StoredFields: "_none_",
		DocValues:    []any{EventVisit, EventProduct, EventPostedAt},
	}
	return r.client.Scan(ctx, r.name, search, func(hit *cluster.Hit) error {
		var sighting Sighting
		for key, values := range gjson.Parse(hit.Fields).ForEach {
			switch key.Str {
			case EventVisit:
				sighting.Visit = values.Raw
			case EventProduct:
				sighting.Product = values.Get("0").Str
			case EventPostedAt:
				sighting.Public = true
			}
		}
		visit(sighting)
		return nil
	})
}

// Get reads events as they are now. One that is absent is nil.
func (r Events) Get(ctx context.Context, locations []event.Location) ([]*StoredEvent, error) {
	const eachRequest = 2000
	var found []*StoredEvent
	for some := range slices.Chunk(locations, eachRequest) {
		refs := make([]cluster.Ref, len(some))
		for i, location := range some {
			refs[i] = cluster.Ref{Index: r.names.EventsOf(location.Partition), ID: location.ID}
		}
		hits, err := r.client.Get(ctx, refs...)
		if err != nil {
			return nil, err
		}
		for _, hit := range hits {
			var stored *StoredEvent
			if hit != nil {
				stored = new(StoredEvent)
				r.read(hit, stored)
			}
			found = append(found, stored)
		}
	}
	return found, nil
}

// Edit stores each match that edit changes, which it must report. It never brings back one that is deleted meanwhile.
func (r Events) Edit(ctx context.Context, query cluster.Query, edit func(*event.Event) bool) (int64, error) {
	var stored StoredEvent
	var source []byte
	stamping := cluster.BulkOptions{StampFrom: r.names.UndatedEvents()}
	return r.rewrite(ctx, query, stamping, func(hit *cluster.Hit) []byte {
		r.read(hit, &stored)
		if !edit(&stored.Event) {
			return nil
		}
		source = AppendEvent(source[:0], &stored.Event)
		return source
	})
}

// PartitionIndex is the index of one partition.
type PartitionIndex struct {
	Name, Partition string
	// Closed says that it can be neither read nor written. A search passes over it without a word.
	Closed bool
	// Blocked says that it takes no writes.
	Blocked bool
}

// Obstacle says what keeps the index from being written to, and the way out.
func (p PartitionIndex) Obstacle() error {
	switch {
	case p.Closed:
		return fmt.Errorf("the index %s is closed; open it, and run this again", p.Name)
	case p.Blocked:
		return fmt.Errorf("the index %s takes no writes; lift its block, and run this again", p.Name)
	}
	return nil
}

// Indices lists those that recs made, closed ones too.
func (r Events) Indices(ctx context.Context) ([]PartitionIndex, error) {
	var indices []PartitionIndex
	for _, state := range []string{"open", "closed"} {
		found, err := r.client.Read(ctx, "/"+r.names.Events()+"?expand_wildcards="+state)
		if err != nil {
			return nil, err
		}
		for name, definition := range found.ForEach {
			if !ParseMark(definition.Get("mappings._meta").Raw).IsOurs() {
				continue
			}
			blocks := definition.Get("settings.index.blocks.[write,read_only,read_only_allow_delete]").Array()
			indices = append(indices, PartitionIndex{
				Name:      name.Str,
				Partition: r.partitionOf(name.Str),
				Closed:    state == "closed",
				Blocked:   slices.ContainsFunc(blocks, gjson.Result.Bool),
			})
		}
	}
	slices.SortFunc(indices, func(a, b PartitionIndex) int { return strings.Compare(a.Name, b.Name) })
	return indices, nil
}

// Unwritable lists the indices that are closed or blocked.
func (r Events) Unwritable(ctx context.Context) ([]PartitionIndex, error) {
	indices, err := r.Indices(ctx)
	return slices.DeleteFunc(indices, func(index PartitionIndex) bool { return index.Obstacle() == nil }), err
}

// In matches the events of some partitions.
func (r Events) In(partitions ...string) cluster.Query {
	var names []string
	for _, partition := range partitions {
		names = append(names, r.names.EventsOf(partition))
	}
	return cluster.Terms("_index", names)
}

// Outside matches the events that are in none of some indices.
func Outside(indices []PartitionIndex) cluster.Query {
	if len(indices) == 0 {
		return cluster.Query{}
	}
	var names []string
	for _, index := range indices {
		names = append(names, index.Name)
	}
	return cluster.Not(cluster.Terms("_index", names))
}

// MayHold reports whether an index has a match, as of the last refresh. A closed one may have any.
func (r Events) MayHold(ctx context.Context, index PartitionIndex, query cluster.Query) (bool, error) {
	if index.Closed {
		return true, nil
	}
	matches, err := r.Partition(index.Partition).Count(ctx, query)
	return matches > 0, err
}

// Partitions lists those that recs made an index for.
func (r Events) Partitions(ctx context.Context) ([]string, error) {
	indices, err := r.Indices(ctx)
	var partitions []string
	for _, index := range indices {
		partitions = append(partitions, index.Partition)
	}
	return partitions, err
}

// Partition is the repository of one partition.
func (r Events) Partition(partition string) Events {
	r.name = r.names.EventsOf(partition)
	return r
}

// Drop deletes a partition's index.
func (r Events) Drop(ctx context.Context, partition string) error {
	return r.client.DeleteIndex(ctx, r.names.EventsOf(partition))
}

// StampWindows cuts the stamps [from, below) into spans of about size events, and returns where each ends.
func (r Events) StampWindows(ctx context.Context, from, below, size int64) ([]int64, error) {
	const steps = 20_000
	span := Stamped(from, below)
	result, err := r.client.Aggregate(ctx, r.name, span, cluster.Aggs{"first": cluster.Min(cluster.StampField)})
	if err != nil || result.Total() <= size {
		return []int64{below}, err
	}
	step := (below-result.Answer("first").Int())/steps + 1
	histogram := cluster.DateHistogram{Field: cluster.StampField, FixedInterval: fmt.Sprint(step, "ms"), MinDocCount: 1}
	result, err = r.client.Aggregate(ctx, r.name, span, cluster.Aggs{"stamps": {DateHistogram: &histogram}})
	if err != nil {
		return nil, err
	}

	var ends []int64
	var gathered int64
	for _, bucket := range result.Answer("stamps").Buckets() {
		if bucket.Count() > 2*size && step > 1 {
			// A big import within one step of a long history.
			inner, err := r.StampWindows(ctx, max(bucket.Start(), from), min(bucket.Start()+step, below), size)
			if err != nil {
				return nil, err
			}
			ends = append(ends, inner...)
			gathered = 0
			continue
		}
		if gathered >= size {
			ends = append(ends, bucket.Start())
			gathered = 0
		}
		gathered += bucket.Count()
	}
	return append(ends, below), nil
}
