package cluster

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"sync"
	"time"

	"github.com/elastic/go-elasticsearch/v8/esapi"
	"github.com/go-json-experiment/json"
	"github.com/tidwall/gjson"
)

const (
	// StampField holds the time at which a document was sent to the cluster, by the cluster's clock.
	StampField = "ingested_at"

	bulkBytes   = 2 << 20
	bulkWorkers = 3
	// stampBlank is as wide as every time in milliseconds until the year 2286.
	stampBlank = "0000000000000"
	// clockLife bounds the drift between this machine's clock and the cluster's.
	clockLife = time.Minute
)

// Op is what to do with a document.
type Op string

// The bulk operations. An update's source is the update's body, and never loses a concurrent write.
const (
	OpIndex  Op = "index"
	OpUpdate Op = "update"
	OpDelete Op = "delete"
)

// Item is one write. Source is a non-empty JSON object on one line, and is copied.
type Item struct {
	Op                 Op
	Index, ID, Routing string
	Source             []byte
	// Tag comes back in the item's Outcome.
	Tag int64
}

// Outcome is how an item ended. Err is nil, or a refusal that no retry can change.
type Outcome struct {
	Item
	SeqNo int64
	Err   *Error
}

// BulkOptions configure a Bulk.
type BulkOptions struct {
	// Index receives the items that name none.
	Index string
	// StampFrom, if set, names an index to ask the time of. Each source then gets
	// StampField on every try, and skips the default pipeline that would set it.
	StampFrom string
	// OnRefusal decides whether a refused item ends the work. By default it does.
	OnRefusal func(Outcome) error
	// OnSuccess sees each stored item. The two callbacks never run concurrently.
	OnSuccess func(Outcome)
}

// Bulk writes items in concurrent batches and retries each one that may yet pass. Once Flush
// returns nil, every item is stored or was given to OnRefusal. Items between two flushes may
// land in any order. Add and Flush belong to one goroutine.
type Bulk struct {
	client  *Client
	options BulkOptions
	ctx     context.Context //nolint:containedctx // The batches in flight outlive the call that added them.
	cancel  context.CancelCauseFunc
	filling *batch
	spare   chan *batch
	running sync.WaitGroup

	mutex     sync.Mutex
	clock     int64
	clockRead time.Time
}

type batch struct {
	body  []byte
	items []span
}

// span places an item in its batch: the action line is [start, source), the source [source, end).
type span struct {
	start, source, end int
	tag                int64
}

// NewBulk starts a writer. Close it.
func (c *Client) NewBulk(ctx context.Context, options BulkOptions) *Bulk {
	b := &Bulk{client: c, options: options, filling: &batch{}, spare: make(chan *batch, bulkWorkers)}
	b.ctx, b.cancel = context.WithCancelCause(ctx)
	for range bulkWorkers {
		b.spare <- &batch{}
	}
	return b
}

// Write runs fill with a writer, and returns once all that it added is stored.
func (c *Client) Write(ctx context.Context, options BulkOptions, fill func(*Bulk) error) error {
	bulk := c.NewBulk(ctx, options)
	defer bulk.Close()
	if err := fill(bulk); err != nil {
		return err
	}
	return bulk.Flush()
}

// Add queues an item, waiting while all workers are busy.
func (b *Bulk) Add(item Item) error {
	body := b.filling.body
	place := span{start: len(body), tag: item.Tag}
	body = append(append(append(body, `{"`...), cmp.Or(item.Op, OpIndex)...), `":{"_id":`...)
	body = AppendField(AppendField(AppendString(body, item.ID), "_index", item.Index), "routing", item.Routing)
	if item.Op == OpUpdate {
		body = append(body, `,"retry_on_conflict":5`...)
	}
	body = append(body, "}}\n"...)
	place.source = len(body)
	switch {
	case item.Op == OpDelete:
	case b.options.StampFrom != "":
		body = append(append(append(body, `{"`+StampField+`":`+stampBlank+`,`...), item.Source[1:]...), '\n')
	default:
		body = append(append(body, item.Source...), '\n')
	}
	place.end = len(body)
	b.filling.body, b.filling.items = body, append(b.filling.items, place)
	if len(body) < bulkBytes {
		return nil
	}
	return b.dispatch()
}

// Encode is Add for a source that is still a Go value.
func (b *Bulk) Encode(item Item, source any) (err error) {
	if item.Source, err = json.Marshal(source); err != nil {
		return fmt.Errorf("encode document %q: %w", item.ID, err)
	}
	return b.Add(item)
}

func (b *Bulk) dispatch() error {
	select {
	case next := <-b.spare:
		full := b.filling
		b.filling = next
		b.running.Go(func() {
			if err := b.client.retry(b.ctx, func() error { return b.send(full) }); err != nil {
				b.cancel(fmt.Errorf("write to %s: %w", cmp.Or(b.options.Index, "the cluster"), err))
			}
			full.body, full.items = full.body[:0], full.items[:0]
			b.spare <- full
		})
	case <-b.ctx.Done():
	}
	return context.Cause(b.ctx)
}

// Flush waits until every item added so far is accounted for.
func (b *Bulk) Flush() error {
	if len(b.filling.items) > 0 {
		_ = b.dispatch()
	}
	b.running.Wait()
	return context.Cause(b.ctx)
}

// Close abandons what was not flushed.
func (b *Bulk) Close() {
	b.cancel(errors.New("the bulk writer is closed"))
	b.running.Wait()
}

// send makes one try, and leaves in the batch the items that need another.
func (b *Bulk) send(work *batch) error {
	request := esapi.BulkRequest{Index: b.options.Index, FilterPath: []string{"errors", "error", "items.*.status", "items.*.error"}}
	if b.options.OnSuccess != nil {
		request.FilterPath = append(request.FilterPath, "items.*._seq_no")
	}
	if b.options.StampFrom != "" {
		request.Pipeline = "_none"
		if err := b.stamp(work); err != nil {
			return err
		}
	}
	request.Body = bytes.NewReader(work.body)
	reply, err := b.client.once(b.ctx, request)
	if StatusOf(err) == http.StatusRequestEntityTooLarge && len(work.items) > 1 {
		return b.sendHalves(work)
	}
	if err != nil {
		// The transport may still be reading the old bytes.
		work.body = bytes.Clone(work.body)
		return err
	}
	return b.account(work, reply)
}

// sendHalves gets past a proxy that limits the size of requests.
func (b *Bulk) sendHalves(work *batch) error {
	var halves [2]batch
	for i, item := range work.items {
		halves[2*i/len(work.items)].take(work, item)
	}
	work.body = nil
	for i := range halves {
		if err := b.client.retry(b.ctx, func() error { return b.send(&halves[i]) }); err != nil {
			b.cancel(err)
			return err
		}
	}
	return nil
}

func (b *Bulk) stamp(work *batch) error {
	b.mutex.Lock()
	if time.Since(b.clockRead) > clockLife {
		now, err := b.client.Now(b.ctx, b.options.StampFrom)
		if err != nil {
			b.mutex.Unlock()
			return err
		}
		b.clock, b.clockRead = now, time.Now()
	}
	stamp := strconv.FormatInt(b.clock+time.Since(b.clockRead).Milliseconds(), 10)
	b.mutex.Unlock()
	for _, item := range work.items {
		if item.source < item.end {
			copy(work.body[item.source+len(`{"`+StampField+`":`):][:len(stampBlank)], stamp)
		}
	}
	return nil
}

func (b *Bulk) account(work *batch, reply string) error {
	if answered := gjson.Get(reply, "items.#").Int(); answered != int64(len(work.items)) {
		return &Error{Cluster: b.client.name, Status: http.StatusBadGateway, Reason: fmt.Sprintf("the reply covers %d of %d items", answered, len(work.items))}
	}
	if b.options.OnSuccess == nil && gjson.Get(reply, "errors").Type == gjson.False {
		return nil
	}
	b.mutex.Lock()
	defer b.mutex.Unlock()
	var again batch
	var passing error
	for i, answer := range gjson.Get(reply, "items.#.*").Array() {
		outcome := Outcome{Item: Item{Tag: work.items[i].tag}, SeqNo: answer.Get("_seq_no").Int()}
		if !answer.Get("error").Exists() {
			if b.options.OnSuccess != nil {
				b.options.OnSuccess(outcome)
			}
			continue
		}
		outcome.Err = newError(b.client.name, int(answer.Get("status").Int()), answer.Raw)
		if Passing(outcome.Err) || IsConflict(outcome.Err) {
			again.take(work, work.items[i])
			outcome.Err.Status = max(outcome.Err.Status, http.StatusTooManyRequests)
			passing = outcome.Err
			continue
		}
		outcome.ID = gjson.GetBytes(work.body[work.items[i].start:work.items[i].source], "*._id").Str
		outcome.Source = work.body[work.items[i].source:work.items[i].end]
		if b.options.OnRefusal == nil {
			return fmt.Errorf("document %q: %w", outcome.ID, outcome.Err)
		}
		if err := b.options.OnRefusal(outcome); err != nil {
			return err
		}
	}
	if passing != nil {
		*work = again
	}
	return passing
}

func (b *batch) take(from *batch, item span) {
	shift := len(b.body) - item.start
	b.body = append(b.body, from.body[item.start:item.end]...)
	b.items = append(b.items, span{item.start + shift, item.source + shift, item.end + shift, item.tag})
}
