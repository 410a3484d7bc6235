package storage

import (
	"bytes"
	"context"
	"encoding/gob"
	"fmt"

	"github.com/go-json-experiment/json"
	"github.com/tidwall/gjson"

	"recs/internal/cluster"
)

const (
	blockField       = "block"
	blockEventsField = "events"
)

// Traffic is the counts of a span of time. A visit or a search counts where it began.
type Traffic struct {
	Events int64
	Views  int64

	Visits    int64
	Bounced   int64
	Purchased int64

	Searches int64
	SearchOutcomes
}

// Add takes in the counts of another span.
func (t *Traffic) Add(other Traffic) {
	t.Events += other.Events
	t.Views += other.Views
	t.Visits += other.Visits
	t.Bounced += other.Bounced
	t.Purchased += other.Purchased
	t.Searches += other.Searches
	t.SearchOutcomes.Add(other.SearchOutcomes)
}

// Interval is the traffic from Start, in epoch milliseconds, to the next interval's.
type Interval struct {
	Start int64
	Traffic
}

// Tally is the documents that have one value in a field. Only searches have more than a Count.
type Tally struct {
	Key   string
	Count int64
	SearchOutcomes
	// Positions is the number of the positions that were clicked, each once for a search.
	Positions   int64
	PositionSum int64
}

// Add takes in the tally of other documents.
func (t *Tally) Add(other Tally) {
	t.Count += other.Count
	t.SearchOutcomes.Add(other.SearchOutcomes)
	t.Positions += other.Positions
	t.PositionSum += other.PositionSum
}

// Leaders are the commonest values of a field, in order.
type Leaders struct {
	Tallies []Tally
	// Cutoff is the most that any other value is counted. It is 0 if there is no other.
	Cutoff int64
	// Total covers the other values too.
	Total int64
}

// Rollup is a block's share of some reports. It has its Traffic, or the Leaders of a field.
type Rollup struct {
	Block Block
	// Events is how many events the block had when it was rolled up.
	Events  int64
	Traffic []Interval
	Leaders Leaders
}

// rollupDocument is the stored form.
type rollupDocument struct {
	Block  Block `json:"block"`
	Events int64 `json:"events"`
	// Content is the rollup as a gob, which is several times quicker to read than JSON.
	Content []byte `json:"content"`
}

func (r Rollup) document() (rollupDocument, error) {
	var content bytes.Buffer
	err := gob.NewEncoder(&content).Encode(r)
	return rollupDocument{Block: r.Block, Events: r.Events, Content: content.Bytes()}, err
}

func decodeRollup(source string) (rollup Rollup, err error) {
	var document rollupDocument
	if err := json.Unmarshal([]byte(source), &document); err != nil {
		return rollup, err
	}
	err = gob.NewDecoder(bytes.NewReader(document.Content)).Decode(&rollup)
	return rollup, err
}

// Rollups is the repository of rollups. A block has one under each of several names.
type Rollups struct {
	index
}

func rollupID(name string, block Block) string {
	return name + "-" + string(block)
}

// Write stores rollups, by their names.
func (r Rollups) Write(ctx context.Context, rollups map[string]Rollup) error {
	return r.client.Write(ctx, cluster.BulkOptions{Index: r.name}, func(bulk *cluster.Bulk) error {
		for name, rollup := range rollups {
			document, err := rollup.document()
			if err != nil {
				return err
			}
			if err := bulk.Encode(cluster.Item{ID: rollupID(name, rollup.Block)}, document); err != nil {
				return err
			}
		}
		return nil
	})
}

// Drop deletes those that some blocks have under some names, if any.
func (r Rollups) Drop(ctx context.Context, names []string, blocks []Block) error {
	return r.client.Write(ctx, cluster.BulkOptions{Index: r.name}, func(bulk *cluster.Bulk) error {
		for _, block := range blocks {
			for _, name := range names {
				if err := bulk.Add(cluster.Item{Op: cluster.OpDelete, ID: rollupID(name, block)}); err != nil {
					return err
				}
			}
		}
		return nil
	})
}

// Read gives, as they are now, the rollups of the blocks that were stored with as many events as they are given.
func (r Rollups) Read(ctx context.Context, name string, events map[Block]int64) ([]Rollup, error) {
	var ids []string
	for block := range events {
		ids = append(ids, rollupID(name, block))
	}
	hits, err := r.client.Get(ctx, cluster.Refs(r.name, ids)...)
	if err != nil {
		return nil, err
	}
	var rollups []Rollup
	for _, hit := range hits {
		if hit == nil {
			continue
		}
		rollup, err := decodeRollup(hit.Source)
		if err != nil {
			return nil, fmt.Errorf("read the rollup %s: %w", hit.ID, err)
		}
		if rollup.Events == events[rollup.Block] {
			rollups = append(rollups, rollup)
		}
	}
	return rollups, nil
}

// Counts refreshes the rollups, and gives the number of events that each of a block's was stored with.
func (r Rollups) Counts(ctx context.Context) (map[Block][]int64, error) {
	if err := r.Refresh(ctx); err != nil {
		return nil, err
	}
	counts := make(map[Block][]int64)
	search := cluster.Search{StoredFields: "_none_", DocValues: []any{blockField, blockEventsField}}
	err := r.client.Scan(ctx, r.name, search, func(hit *cluster.Hit) error {
		block := Block(gjson.Get(hit.Fields, blockField+".0").Str)
		counts[block] = append(counts[block], gjson.Get(hit.Fields, blockEventsField+".0").Int())
		return nil
	})
	return counts, err
}
