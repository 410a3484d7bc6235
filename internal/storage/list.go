package storage

import (
	"bytes"
	"context"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
	"github.com/zeebo/xxh3"

	"recs/internal/base/rawjson"
	"recs/internal/cluster"
	"recs/internal/lists/rank"
)

// The fields of a list's document.
const (
	ListProduct = "product_id"
	// ListField holds the list as it is shown, here and in a product's own document.
	ListField = "recommendation_ids"
	// listPartners holds the real partners, where they are more than the list, or rules or filling change that.
	listPartners = "partners"
	// listWeights has each real partner's rank.Entry.Weight, where they have any.
	listWeights = "weights"
)

// The keys of an entry.
const (
	entryID      = "id"
	entryCount   = "count"
	entryScore   = "score"
	entrySource  = "source"
	entryVariant = "variant"
)

// listsPage keeps a page of whole lists to a few megabytes, and a request for some under one.
const listsPage = 1500

// ListKind names a kind of list.
type ListKind string

// BoughtTogether is the kind of list that product documents get.
const BoughtTogether ListKind = "bought_together"

// ListEntry is an entry as it is shown.
type ListEntry struct {
	rank.Entry
	// Source is empty for a real partner, unless lists are filled.
	Source string
	// Variant is one that can be bought, where the entry is a parent.
	Variant string
}

// List is one product's.
type List struct {
	Product  string
	Partners []rank.Entry
	// Shown is nil where it is just the leaders of the partners.
	Shown []ListEntry
}

// AppendList appends a list's document. Equal lists give equal bytes.
func AppendList(dst []byte, list List) []byte {
	source := rawjson.NewObject(dst)
	source.String(ListProduct, list.Product)
	if len(list.Partners) > 0 && list.Partners[0].Weight != 0 {
		source.Append(listWeights, list.appendWeights)
	}
	source.Append(ListField, list.AppendShown)
	if list.Shown != nil || len(list.Partners) > rank.ListLength {
		source.Append(listPartners, func(dst []byte) []byte { return appendPartners(dst, list.Partners) })
	}
	return source.Close()
}

// Leaders are the partners that a list has room for.
func (l List) Leaders() []rank.Entry {
	return l.Partners[:min(len(l.Partners), rank.ListLength)]
}

func (l List) appendWeights(dst []byte) []byte {
	separator := byte('[')
	for i := range l.Partners {
		dst = rawjson.AppendFloat(append(dst, separator), l.Partners[i].Weight)
		separator = ','
	}
	return append(dst, ']')
}

func appendPartners(dst []byte, partners []rank.Entry) []byte {
	dst = append(dst, '[')
	for i, partner := range partners {
		dst = appendEntry(dst, i, &ListEntry{Entry: partner})
	}
	return append(dst, ']')
}

// AppendShown appends the value of ListField.
func (l List) AppendShown(dst []byte) []byte {
	if l.Shown == nil {
		return appendPartners(dst, l.Leaders())
	}
	dst = append(dst, '[')
	for i := range l.Shown {
		dst = appendEntry(dst, i, &l.Shown[i])
	}
	return append(dst, ']')
}

func appendEntry(dst []byte, place int, entry *ListEntry) []byte {
	if place > 0 {
		dst = append(dst, ',')
	}
	object := rawjson.NewObject(dst)
	object.String(entryID, entry.ID)
	object.Int(entryCount, entry.Count)
	object.Float(entryScore, entry.Score)
	object.OptionalString(entrySource, entry.Source)
	object.OptionalString(entryVariant, entry.Variant)
	return object.Close()
}

// decodeEntry takes the keys in any order, as a pipeline leaves them. Its strings share the document's memory.
func decodeEntry(object gjson.Result) ListEntry {
	var entry ListEntry
	for key, value := range object.ForEach {
		switch key.Str {
		case entryID:
			entry.ID = value.Str
		case entryCount:
			entry.Count = value.Int()
		case entryScore:
			entry.Score = value.Num
		case entrySource:
			entry.Source = value.Str
		case entryVariant:
			entry.Variant = value.Str
		}
	}
	return entry
}

// DecodeShown reads ListField from the document of a list or of a product. It shares the document's memory.
func DecodeShown(source string) []ListEntry {
	var entries []ListEntry
	for _, object := range gjson.Get(source, ListField).ForEach {
		if entry := decodeEntry(object); entry.ID != "" {
			entries = append(entries, entry)
		}
	}
	return entries
}

// decodePartners copies the ids.
func decodePartners(source string) []rank.Entry {
	var stored, weights gjson.Result
	for key, value := range gjson.Parse(source).ForEach {
		if key.Str == listPartners || key.Str == ListField && !stored.Exists() {
			stored = value
		} else if key.Str == listWeights {
			weights = value
		}
	}
	var partners []rank.Entry
	for _, object := range stored.ForEach {
		if entry := decodeEntry(object).Entry; entry.ID != "" {
			entry.ID = strings.Clone(entry.ID)
			partners = append(partners, entry)
		}
	}
	place := 0
	for _, weight := range weights.ForEach {
		if place < len(partners) {
			partners[place].Weight = weight.Num
		}
		place++
	}
	return partners
}

// Lists is the repository of one kind of list.
type Lists struct {
	index
}

// Lists is the repository of a kind.
func (s *Shop) Lists(kind ListKind) Lists {
	return Lists{index{client: s.client, name: s.Names.ListsOf(kind)}}
}

// Staging is the repository of the lists that the second pivot wrote.
func (s *Shop) Staging() Lists {
	return Lists{index{client: s.client, name: s.Names.Staging()}}
}

// ProductLists are the lists that one product has, of whatever kinds.
type ProductLists []KindList

// KindList is one of them.
type KindList struct {
	Kind     ListKind
	Partners []rank.Entry
}

// Of is the list of one kind, or nil.
func (l ProductLists) Of(kind ListKind) []rank.Entry {
	for _, list := range l {
		if list.Kind == kind {
			return list.Partners
		}
	}
	return nil
}

// With puts in a list, in place of any of its kind. It may change l.
func (l ProductLists) With(kind ListKind, partners []rank.Entry) ProductLists {
	l = slices.DeleteFunc(l, func(list KindList) bool { return list.Kind == kind })
	if len(partners) == 0 {
		return l
	}
	return append(l, KindList{Kind: kind, Partners: partners})
}

// ListsOf reads the lists of some products as they are now, in the order of the products.
func (s *Shop) ListsOf(ctx context.Context, kinds []ListKind, products []string) ([]ProductLists, error) {
	var answers []ProductLists
	for some := range slices.Chunk(products, listsPage/len(kinds)) {
		var refs []cluster.Ref
		for _, product := range some {
			for _, kind := range kinds {
				refs = append(refs, cluster.Ref{Index: s.Names.ListsOf(kind), ID: product})
			}
		}
		hits, err := s.client.Get(ctx, refs...)
		if err != nil {
			return nil, err
		}
		for ofProduct := range slices.Chunk(hits, len(kinds)) {
			answers = append(answers, decodeLists(kinds, ofProduct))
		}
	}
	return answers, nil
}

func decodeLists(kinds []ListKind, hits []*cluster.Hit) ProductLists {
	var lists ProductLists
	for i, hit := range hits {
		if hit != nil {
			lists = lists.With(kinds[i], decodePartners(hit.Source))
		}
	}
	return lists
}

func (r Lists) each(ctx context.Context, visit func(product, source string)) error {
	return r.client.Scan(ctx, r.name, cluster.Search{Size: listsPage}, func(hit *cluster.Hit) error {
		visit(strings.Clone(hit.ID), hit.Source)
		return nil
	})
}

// AllPartners reads those of every list, as of the last refresh.
func (r Lists) AllPartners(ctx context.Context) (rank.Table, error) {
	table := make(rank.Table)
	err := r.each(ctx, func(product, source string) {
		if partners := decodePartners(source); partners != nil {
			table[product] = partners
		}
	})
	return table, err
}

// ShownLists has the JSON of ListField for each product.
type ShownLists map[string]string

// AppendShown appends a product's, or an empty list.
func (l ShownLists) AppendShown(dst []byte, product string) []byte {
	if shown, has := l[product]; has {
		return append(dst, shown...)
	}
	return append(dst, "[]"...)
}

// AllShown reads every list as it is shown, as of the last refresh.
func (r Lists) AllShown(ctx context.Context) (ShownLists, error) {
	lists := make(ShownLists)
	err := r.each(ctx, func(product, source string) {
		lists[product] = strings.Clone(gjson.Get(source, ListField).Raw)
	})
	return lists, err
}

// ListDigest tells whether a list's document has changed. It is a hash, but for its lowest bit.
type ListDigest uint64

// Paired reports whether the list has real partners, and not just pins or fillers.
func (d ListDigest) Paired() bool {
	return d&1 == 1
}

// DigestOfList is that of a document that AppendList made, which ends in the partners.
func DigestOfList(document []byte) ListDigest {
	digest := ListDigest(xxh3.Hash(document))
	if bytes.HasSuffix(document, []byte(":[]}")) {
		return digest &^ 1
	}
	return digest | 1
}

// Digests has that of each product's document. It relies on the cluster returning a source byte for byte.
func (r Lists) Digests(ctx context.Context) (map[string]ListDigest, error) {
	digests := make(map[string]ListDigest)
	var document []byte
	err := r.each(ctx, func(product, source string) {
		document = append(document[:0], source...)
		digests[product] = DigestOfList(document)
	})
	return digests, err
}

// Write stores some lists, and deletes those of some products.
func (r Lists) Write(ctx context.Context, lists func(yield func(List) bool), gone []string) error {
	return r.client.Write(ctx, cluster.BulkOptions{Index: r.name}, func(bulk *cluster.Bulk) error {
		var source []byte
		for list := range lists {
			source = AppendList(source[:0], list)
			if err := bulk.Add(cluster.Item{ID: list.Product, Source: source}); err != nil {
				return err
			}
		}
		return addDeletions(bulk, gone)
	})
}

func addDeletions(bulk *cluster.Bulk, ids []string) error {
	for _, id := range ids {
		if err := bulk.Add(cluster.Item{Op: cluster.OpDelete, ID: id}); err != nil {
			return err
		}
	}
	return nil
}
