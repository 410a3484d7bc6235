package summary

import (
	"cmp"
	"context"
	"encoding/base64"
	"encoding/binary"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"recs/internal/cluster"
	"recs/internal/events/event"
	"recs/internal/intern"
	"recs/internal/store"
)

// groups are the visits and searches being summarised.
type groups struct {
	store.Store
	byKey [2]map[int64]*group
	// values numbers each `"field":value` that events have, as JSON.
	values intern.Table
	fields intern.Table
	facts  facts
	text   []byte
}

// group is what the events of one visit or search add up to.
type group struct {
	// time is that of the first event, and textTime that of the first with a query; 0 is undated.
	time, textTime   int64
	text             value
	events, checksum int64
	clicks, lastPage int64
	reportsHits      bool
	zeroResults      bool
	purchased        bool
	// values may repeat until they are written.
	values []value
}

// value is a field's number in the high half and a value's in the low, plus one. Sorting groups them by field.
type value uint64

// facts are one event's.
type facts struct {
	keys             [2]int64
	has              [2]bool
	time, page, hits int64
	kind             string
	query            value
	values           []value
}

func newGroups(s store.Store) *groups {
	return &groups{Store: s, byKey: [2]map[int64]*group{{}, {}}}
}

// empty keeps the keys and forgets their events.
func (g *groups) empty() {
	for _, byKey := range g.byKey {
		for _, one := range byKey {
			*one = group{}
		}
	}
}

// read adds the matching events to their visits, their searches, or both.
func (g *groups) read(ctx context.Context, query cluster.Query, toVisits, toSearches bool) error {
	return g.Scan(ctx, g.Events(), cluster.Search{Query: query, SeqNo: true}, func(hit *cluster.Hit) error {
		g.parse(hit.Source)
		for k, wanted := range [2]bool{toVisits, toSearches} {
			if !wanted || !g.facts.has[k] {
				continue
			}
			one := g.byKey[k][g.facts.keys[k]]
			if one == nil {
				one = new(group)
				g.byKey[k][g.facts.keys[k]] = one
			}
			g.add(one, hit.SeqNo)
		}
		return nil
	})
}

func (g *groups) intern(field, raw string) value {
	return value(g.fields.Add(field))<<32 | value(g.values.Add(raw)+1)
}

func (g *groups) raw(v value) string { return g.values.At(uint32(v) - 1) }

func (g *groups) parse(source string) {
	f := &g.facts
	*f = facts{hits: event.Absent, values: f.values[:0]}
	var position string
	for key, field := range gjson.Parse(source).ForEach {
		switch key.Str {
		case "visit":
			f.keys[0], f.has[0] = field.Int(), true
		case "search":
			f.keys[1], f.has[1] = field.Int(), true
		case "@timestamp":
			f.time = cluster.Millis(field)
		case "hits":
			f.hits = field.Int()
		case "position":
			position = field.Raw
		case "filters":
			for _, filter := range field.ForEach {
				f.values = append(f.values, g.intern(key.Str, filter.Raw))
			}
		default:
			if !slices.Contains(event.Dimensions, key.Str) && !strings.HasPrefix(key.Str, "extra.") {
				continue
			}
			f.values = append(f.values, g.intern(key.Str, field.Raw))
			switch key.Str {
			case "type":
				f.kind = field.Str
			case "page":
				f.page = field.Int()
			case "query":
				f.query = f.values[len(f.values)-1]
			}
		}
	}
	// An impression has a position too, but only a click's tells anything.
	if position != "" && f.isView() {
		f.values = append(f.values, g.intern("position", position))
	}
}

func (f *facts) isView() bool { return f.kind == event.View || f.kind == event.Favourite }

// earlier compares times of which 0, undated, is the latest.
func earlier(a, b int64) int { return cmp.Compare(uint64(a-1), uint64(b-1)) }

func (g *groups) add(one *group, seqNo int64) {
	f := &g.facts
	if earlier(f.time, one.time) < 0 {
		one.time = f.time
	}
	// Ties go by the text, so that the order of arrival decides nothing.
	if f.query != 0 && (one.text == 0 || cmp.Or(earlier(f.time, one.textTime), strings.Compare(g.raw(f.query), g.raw(one.text))) < 0) {
		one.text, one.textTime = f.query, f.time
	}
	one.events++
	one.checksum += seqNo
	if f.isView() {
		one.clicks++
	}
	one.lastPage = max(one.lastPage, f.page)
	one.reportsHits = one.reportsHits || f.hits != event.Absent
	one.zeroResults = one.zeroResults || f.hits == 0
	one.purchased = one.purchased || f.kind == event.Purchase
	if len(one.values)+len(f.values) > cap(one.values) {
		slices.Sort(one.values)
		one.values = slices.Compact(one.values)
		one.values = slices.Grow(one.values, max(len(one.values), 2*len(f.values)))
	}
	one.values = append(one.values, f.values...)
}

// complete adds the groups' events that are stamped before `older`, and writes the summaries.
func (g *groups) complete(ctx context.Context, older int64, generation string) error {
	for k, kind := range kinds(g.Store) {
		for keys := range slices.Chunk(slices.Collect(maps.Keys(g.byKey[k])), cluster.MaxTerms) {
			if older == 0 {
				break
			}
			if err := g.read(ctx, cluster.All(cluster.Terms(kind.key, keys), cluster.Between(cluster.StampField, 0, older)), k == 0, k == 1); err != nil {
				return err
			}
		}
	}
	return g.Write(ctx, cluster.BulkOptions{}, func(bulk *cluster.Bulk) error {
		for k, kind := range kinds(g.Store) {
			for key, one := range g.byKey[k] {
				// Nine bytes make an id that the cluster stores in binary.
				id := binary.BigEndian.AppendUint64(make([]byte, 0, 9), uint64(key))
				item := cluster.Item{Op: cluster.OpDelete, Index: kind.index, ID: base64.RawURLEncoding.EncodeToString(id[:9])}
				if one.events > 0 {
					g.text = g.appendSource(g.text[:0], one, k == 1, generation)
					item.Op, item.Source = cluster.OpIndex, g.text
				}
				if err := bulk.Add(item); err != nil {
					return err
				}
			}
		}
		return nil
	})
}

func (g *groups) appendSource(dst []byte, one *group, isSearch bool, generation string) []byte {
	dst = strconv.AppendInt(append(dst, `{"events":`...), one.events, 10)
	dst = strconv.AppendInt(cluster.AppendKey(dst, "checksum"), one.checksum, 10)
	dst = cluster.AppendField(dst, "generation", generation)
	if one.time != 0 {
		dst = cluster.AppendDate(cluster.AppendKey(dst, "@timestamp"), one.time)
	}
	if isSearch {
		dst = strconv.AppendInt(cluster.AppendKey(dst, "clicks"), one.clicks, 10)
		dst = strconv.AppendInt(cluster.AppendKey(dst, "last_page"), max(one.lastPage, 1), 10)
		if one.text != 0 {
			dst = append(cluster.AppendKey(dst, "text"), g.raw(one.text)...)
		}
		if one.reportsHits {
			dst = strconv.AppendBool(cluster.AppendKey(dst, "zero_results"), one.zeroResults)
		}
	} else if one.purchased {
		dst = append(dst, `,"purchased":true`...)
	}
	slices.Sort(one.values)
	values := slices.Compact(one.values)
	for i, v := range values {
		if i == 0 || values[i-1]>>32 != v>>32 {
			dst = append(cluster.AppendKey(dst, g.fields.At(uint32(v>>32))), '[')
		}
		if dst = append(append(dst, g.raw(v)...), ','); i+1 == len(values) || values[i+1]>>32 != v>>32 {
			dst[len(dst)-1] = ']'
		}
	}
	return append(dst, '}')
}
