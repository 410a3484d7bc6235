package cluster

import (
	"cmp"
	"context"
	"strconv"
	"sync"
	"time"

	"github.com/tidwall/gjson"

	"recs/internal/base/rawjson"
)

const (
	// StampField holds the time at which a document was sent to the cluster, by the cluster's clock.
	StampField = "ingested_at"

	stampOpening = `{"` + StampField + `":`
	// blankStamp is as wide as every time in milliseconds until the year 2286.
	blankStamp = "0000000000000"
	// clockLife bounds the drift between this machine's clock and the cluster's.
	clockLife = time.Minute
	// updateRetries is how often the cluster itself repeats an update that met another write.
	updateRetries = 5
)

// batch is the body of one bulk request.
type batch struct {
	body  []byte
	items []batchItem
}

// batchItem places an item in the body: its action line is [start, source), and its source [source, end).
type batchItem struct {
	start, source, end int
	tag                int64
	// conditional says that a conflict is the item's answer, and no reason to try again.
	conditional bool
}

func (b *batch) add(item Item, stamped bool) {
	added := batchItem{
		start:       len(b.body),
		tag:         item.Tag,
		conditional: item.Op == OpCreate || item.IfVersion != Version{},
	}
	action := rawjson.NewObject(b.body)
	action.Append(string(cmp.Or(item.Op, OpIndex)), item.appendTarget)
	b.body = append(action.Close(), '\n')

	added.source = len(b.body)
	if item.Op != OpDelete {
		source := item.Source
		if stamped {
			b.body = append(b.body, stampOpening+blankStamp+","...)
			source = source[len("{"):]
		}
		b.body = append(b.body, source...)
		b.body = append(b.body, '\n')
	}
	added.end = len(b.body)
	b.items = append(b.items, added)
}

func (item *Item) appendTarget(dst []byte) []byte {
	target := rawjson.NewObject(dst)
	target.String("_id", item.ID)
	target.OptionalString("_index", item.Index)
	target.OptionalString("routing", item.Routing)
	if item.IfVersion != (Version{}) {
		target.Int("if_seq_no", item.IfVersion.SeqNo)
		target.Int("if_primary_term", item.IfVersion.PrimaryTerm)
	} else if item.Op == OpUpdate {
		target.Int("retry_on_conflict", updateRetries)
	}
	return target.Close()
}

func (b *batch) clear() {
	b.body = b.body[:0]
	b.items = b.items[:0]
}

// stamp fills in the blank that add left in each source.
func (b *batch) stamp(millis int64) {
	stamp := strconv.FormatInt(millis, 10)
	for _, item := range b.items {
		if item.source < item.end {
			blank := item.source + len(stampOpening)
			copy(b.body[blank:blank+len(blankStamp)], stamp)
		}
	}
}

func (b *batch) copyItem(from *batch, item batchItem) {
	shift := len(b.body) - item.start
	b.body = append(b.body, from.body[item.start:item.end]...)
	item.start += shift
	item.source += shift
	item.end += shift
	b.items = append(b.items, item)
}

func (b *batch) halves() (first, second *batch) {
	first, second = &batch{}, &batch{}
	middle := len(b.items) / 2
	for _, item := range b.items[:middle] {
		first.copyItem(b, item)
	}
	for _, item := range b.items[middle:] {
		second.copyItem(b, item)
	}
	return first, second
}

func (b *batch) idOf(item batchItem) string {
	return gjson.GetBytes(b.body[item.start:item.source], "*._id").Str
}

// stampClock tells the cluster's time, and asks for it only now and then.
type stampClock struct {
	client *Client
	index  string

	mutex   sync.Mutex
	millis  int64
	askedAt time.Time
}

func (c *stampClock) now(ctx context.Context) (int64, error) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if time.Since(c.askedAt) > clockLife {
		millis, err := c.client.Now(ctx, c.index)
		if err != nil {
			return 0, err
		}
		c.millis = millis
		c.askedAt = time.Now()
	}
	return c.millis + time.Since(c.askedAt).Milliseconds(), nil
}
