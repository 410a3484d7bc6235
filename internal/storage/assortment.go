package storage

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/klauspost/compress/s2"
	"github.com/zeebo/xxh3"
	"golang.org/x/sync/errgroup"

	"recs/internal/base/advice"
	"recs/internal/cluster"
	"recs/internal/lists/assortment"
	"recs/internal/lists/basket"
	"recs/internal/lists/model"
)

const (
	// partBytes of items make a document that passes a proxy which takes 1 MiB, even if they cannot be compressed.
	partBytes = 400 << 10
	// itemOverhead is about what an item's numbers and punctuation take.
	itemOverhead = 100
	// partsAtOnce are read with one request.
	partsAtOnce = 32
)

// assortmentHead is the state document that lists the parts of the assortment. A part is named for its content
// and never changed, so a reader finds either all the parts that a head lists, or a newer head.
type assortmentHead struct {
	Parts []string `json:"parts"`
	// Garbage are parts that may exist although no reader needs them.
	Garbage         []string            `json:"garbage,omitempty"`
	Items           int                 `json:"items"`
	Coverage        assortment.Coverage `json:"coverage"`
	PopularitySince int64               `json:"popularity_since"`
	Today           int64               `json:"today"`
	Model           model.Model         `json:"model"`
}

func (h assortmentHead) saysTheSame(other assortmentHead) bool {
	h.Garbage = other.Garbage
	// A head is plain data.
	own, _ := json.Marshal(h)
	others, _ := json.Marshal(other)
	return bytes.Equal(own, others)
}

// assortmentPart is a state document with some items, as itemColumns in JSON, compressed with S2.
type assortmentPart struct {
	Columns []byte `json:"columns"`
}

// itemColumns has each field of some items as an array, which is several times quicker to read than objects.
type itemColumns struct {
	ID         []string `json:"id"`
	Name       []string `json:"name"`
	Category   []string `json:"category"`
	Seller     []string `json:"seller"`
	Parent     []string `json:"parent"`
	LastSeller []string `json:"last_seller"`
	LastSale   []int64  `json:"last_sale"`
	Sales      []int64  `json:"sales"`
	Popularity []int64  `json:"popularity"`
	Flags      []byte   `json:"flags"`

	// Learnt is what appendLearnt gives for each item, end to end.
	Learnt []byte `json:"learnt"`
	// ReturnedWith is by id, since few items have any.
	ReturnedWith map[string][]string `json:"returned_with,omitempty"`
}

// The bits of itemColumns.Flags. They are stored, so they keep their values.
const (
	flagListed      = 1
	flagInTarget    = 2
	flagUnavailable = 4
	flagCharge      = 8
	flagOrdered     = 16
	flagViewed      = 32
	flagShares      = 64
)

func flagIf(set bool, flag byte) byte {
	if set {
		return flag
	}
	return 0
}

func encodePart(items []*assortment.Item) (assortmentPart, error) {
	c := itemColumns{ReturnedWith: make(map[string][]string)}
	for _, item := range items {
		if len(item.ReturnedWith) > 0 {
			c.ReturnedWith[item.ID] = item.ReturnedWith
		}
		c.ID = append(c.ID, item.ID)
		c.Name = append(c.Name, item.Name)
		c.Category = append(c.Category, item.Category)
		c.Seller = append(c.Seller, item.Seller)
		c.Parent = append(c.Parent, item.Parent)
		c.LastSeller = append(c.LastSeller, item.LastSale.Seller)
		c.LastSale = append(c.LastSale, item.LastSale.Time)
		c.Learnt = appendLearnt(c.Learnt, item)
		c.Sales = append(c.Sales, item.Sales)
		c.Popularity = append(c.Popularity, item.Popularity)
		c.Flags = append(c.Flags, flagIf(item.Listed, flagListed)|flagIf(item.InTarget, flagInTarget)|
			flagIf(item.Unavailable, flagUnavailable)|flagIf(item.Charge, flagCharge)|
			flagIf(item.Ordered, flagOrdered)|flagIf(item.Viewed, flagViewed)|flagIf(item.SharesDocument, flagShares))
	}
	encoded, err := json.Marshal(c, json.Deterministic(true))
	return assortmentPart{Columns: s2.Encode(nil, encoded)}, err
}

// ErrDamagedAssortment means that the stored assortment cannot be read.
var ErrDamagedAssortment = fmt.Errorf("the stored digest of the products is damaged; run %s",
	advice.Run("sync", advice.Named("full")))

func (p assortmentPart) decode() ([]assortment.Item, error) {
	encoded, err := s2.Decode(nil, p.Columns)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrDamagedAssortment, err)
	}
	var c itemColumns
	if err := json.Unmarshal(encoded, &c); err != nil {
		return nil, fmt.Errorf("%w: %w", ErrDamagedAssortment, err)
	}
	shortest := min(len(c.Category), len(c.Seller), len(c.Parent), len(c.LastSeller),
		len(c.LastSale), len(c.Sales), len(c.Popularity), len(c.Flags))
	if shortest < len(c.ID) {
		return nil, ErrDamagedAssortment
	}
	items := make([]assortment.Item, len(c.ID))
	for i, flags := range c.Flags[:len(items)] {
		items[i] = assortment.Item{
			ID:          c.ID[i],
			Category:    c.Category[i],
			Seller:      c.Seller[i],
			Parent:      c.Parent[i],
			Listed:      flags&flagListed != 0,
			InTarget:    flags&flagInTarget != 0,
			Unavailable: flags&flagUnavailable != 0,
			Charge:      flags&flagCharge != 0,
			Ordered:     flags&flagOrdered != 0,
			Viewed:      flags&flagViewed != 0,
			LastSale:    basket.Sale{Seller: c.LastSeller[i], Time: c.LastSale[i]},
			Sales:       c.Sales[i],
			Popularity:  c.Popularity[i],
		}
		if i < len(c.Name) {
			items[i].Name = c.Name[i]
		}
		items[i].SharesDocument = flags&flagShares != 0
		items[i].ReturnedWith = c.ReturnedWith[c.ID[i]]
		c.Learnt = readLearnt(c.Learnt, &items[i])
	}
	return items, nil
}

// Assortments is the repository of a shop's one assortment, which only the holder of the sync's lease saves.
type Assortments struct {
	state stateIndex
	head  Document[assortmentHead]
}

// Load reads the assortment, which is empty before the first sync.
func (r Assortments) Load(ctx context.Context) (*assortment.Assortment, error) {
	var lastTried cluster.Version
	for {
		head, version, err := r.head.LoadVersion(ctx)
		if err != nil {
			return nil, err
		}
		loaded, err := r.loadParts(ctx, head)
		// A sync may have replaced the head meanwhile, and deleted its parts.
		if !errors.Is(err, ErrDamagedAssortment) || version == lastTried {
			return loaded, err
		}
		lastTried = version
	}
}

func (r Assortments) loadParts(ctx context.Context, head assortmentHead) (*assortment.Assortment, error) {
	loaded := &assortment.Assortment{
		Items:           make(map[string]*assortment.Item, head.Items),
		Coverage:        head.Coverage,
		PopularitySince: head.PopularitySince,
		Today:           head.Today,
		Model:           head.Model,
	}
	for names := range slices.Chunk(head.Parts, partsAtOnce) {
		hits, err := r.state.client.Get(ctx, cluster.Refs(r.state.name, names)...)
		if err != nil {
			return nil, err
		}
		parts, err := inParallel(hits, decodePartOf)
		if err != nil {
			return nil, err
		}
		for _, items := range parts {
			for i := range items {
				loaded.Items[items[i].ID] = &items[i]
			}
		}
	}
	return loaded, nil
}

func decodePartOf(hit *cluster.Hit) ([]assortment.Item, error) {
	var part assortmentPart
	if hit == nil || hit.Decode(&part) != nil {
		return nil, ErrDamagedAssortment
	}
	return part.decode()
}

// inParallel applies a function to each input, on all cores.
func inParallel[In, Out any](inputs []In, apply func(In) (Out, error)) ([]Out, error) {
	outputs := make([]Out, len(inputs))
	var workers errgroup.Group
	workers.SetLimit(runtime.GOMAXPROCS(0))
	for i, input := range inputs {
		workers.Go(func() (err error) {
			outputs[i], err = apply(input)
			return err
		})
	}
	return outputs, workers.Wait()
}

// cutIntoParts cuts sorted items into runs of about partBytes.
func cutIntoParts(items []*assortment.Item) [][]*assortment.Item {
	var parts [][]*assortment.Item
	start, bytes := 0, 0
	for i, item := range items {
		bytes += itemOverhead + len(item.ID) + len(item.Category) + len(item.Seller) + len(item.Parent) +
			len(item.LastSale.Seller) + len(item.Name)
		for _, id := range item.ReturnedWith {
			bytes += len(id) + len(`"",`)
		}
		if bytes >= partBytes || i+1 == len(items) {
			parts = append(parts, items[start:i+1])
			start, bytes = i+1, 0
		}
	}
	return parts
}

// Save writes the parts that differ from those stored, or all with rewrite, and reports whether any did.
func (r Assortments) Save(ctx context.Context, saved *assortment.Assortment, rewrite bool) (changed bool, err error) {
	parts, err := inParallel(cutIntoParts(saved.Sorted()), encodePart)
	if err != nil {
		return false, fmt.Errorf("encode the assortment: %w", err)
	}
	head := assortmentHead{
		Items:           len(saved.Items),
		Coverage:        saved.Coverage,
		PopularitySince: saved.PopularitySince,
		Today:           saved.Today,
		Model:           saved.Model,
	}
	for _, part := range parts {
		head.Parts = append(head.Parts, fmt.Sprintf("assortment-%016x", xxh3.Hash(part.Columns)))
	}
	old, err := r.head.Load(ctx)
	if err != nil {
		return false, err
	}
	if old.saysTheSame(head) && !rewrite {
		return false, nil
	}

	// The new parts are noted as garbage first, so that a crash leaves none behind unknown.
	old.Garbage = slices.Compact(slices.Sorted(slices.Values(slices.Concat(old.Garbage, head.Parts))))
	if err := r.head.Save(ctx, old); err != nil {
		return false, err
	}
	stored := old.Parts
	if rewrite {
		stored = nil
	}
	if err := r.writeParts(ctx, head.Parts, parts, stored); err != nil {
		return false, err
	}
	head.Garbage = slices.DeleteFunc(slices.Concat(old.Garbage, old.Parts), func(name string) bool {
		return slices.Contains(head.Parts, name)
	})
	if err := r.head.Save(ctx, head); err != nil {
		return false, err
	}
	return true, r.collectGarbage(ctx, head)
}

func (r Assortments) writeParts(ctx context.Context, names []string, parts []assortmentPart, stored []string) error {
	return r.state.client.Write(ctx, cluster.BulkOptions{Index: r.state.name}, func(bulk *cluster.Bulk) error {
		for i, name := range names {
			if slices.Contains(stored, name) {
				continue
			}
			if err := bulk.Encode(cluster.Item{ID: name}, parts[i]); err != nil {
				return err
			}
		}
		return nil
	})
}

func (r Assortments) collectGarbage(ctx context.Context, head assortmentHead) error {
	if len(head.Garbage) == 0 {
		return nil
	}
	if err := r.state.delete(ctx, head.Garbage...); err != nil {
		return err
	}
	head.Garbage = nil
	return r.head.Save(ctx, head)
}
