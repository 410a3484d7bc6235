package cluster

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"sync"
	"sync/atomic"

	"github.com/elastic/go-elasticsearch/v8/esapi"
	"github.com/go-json-experiment/json"
	"github.com/tidwall/gjson"
)

const (
	defaultBatchBytes = 2 << 20
	bulkWorkers       = 3
)

// Op is what to do with a document.
type Op string

// The bulk operations.
const (
	OpIndex Op = "index"
	// OpCreate is refused with a conflict if the document exists.
	OpCreate Op = "create"
	// OpUpdate takes the update's body as its source, and never loses a concurrent write.
	OpUpdate Op = "update"
	OpDelete Op = "delete"
)

// Item is one write. Its Op is OpIndex unless it names another.
type Item struct {
	Op                 Op
	Index, ID, Routing string
	// Source is a JSON object on one line, with at least one field if it is to be stamped. It is copied.
	Source []byte
	// IfVersion, if set, has the write refused with a conflict unless the document still has this version.
	IfVersion Version
	// Tag comes back in the item's Outcome.
	Tag int64
}

// Outcome is how an item ended.
type Outcome struct {
	Tag   int64
	SeqNo int64
	// Existed says that a write that succeeded replaced or deleted a document.
	Existed bool
	// ID and Err are set for a refusal.
	ID  string
	Err *Error
}

// BulkOptions configure a Bulk.
type BulkOptions struct {
	// Index receives the items that name none.
	Index string
	// StampFrom, if set, names an index to ask the time of. Each source then gets
	// StampField on every try, and skips the default pipeline that would set it.
	StampFrom string
	// SkipPipeline writes past the index's default pipeline.
	SkipPipeline bool
	// RefuseBlocked makes an item whose index is blocked a refusal at once, even where the block may soon lift.
	RefuseBlocked bool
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
	clock   stampClock

	filling *batch
	spare   chan *batch
	running sync.WaitGroup
	// batchBytes shrinks when a proxy refuses a request for its size.
	batchBytes atomic.Int64
	// callbacks keeps OnRefusal and OnSuccess from running concurrently.
	callbacks sync.Mutex
}

// NewBulk starts a writer. Close it.
func (c *Client) NewBulk(ctx context.Context, options BulkOptions) *Bulk {
	b := &Bulk{
		client:  c,
		options: options,
		clock:   stampClock{client: c, index: options.StampFrom},
		filling: &batch{},
		spare:   make(chan *batch, bulkWorkers),
	}
	b.ctx, b.cancel = context.WithCancelCause(ctx)
	b.batchBytes.Store(defaultBatchBytes)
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

func (b *Bulk) stamps() bool {
	return b.options.StampFrom != ""
}

// Add queues an item, waiting while all workers are busy.
func (b *Bulk) Add(item Item) error {
	b.filling.add(item, b.stamps())
	if int64(len(b.filling.body)) < b.batchBytes.Load() {
		return nil
	}
	b.dispatch()
	return context.Cause(b.ctx)
}

// Encode is Add for a source that is still a Go value.
func (b *Bulk) Encode(item Item, source any) error {
	encoded, err := json.Marshal(source)
	if err != nil {
		return fmt.Errorf("encode document %q: %w", item.ID, err)
	}
	item.Source = encoded
	return b.Add(item)
}

// Flush waits until every item added so far is accounted for.
func (b *Bulk) Flush() error {
	if len(b.filling.items) > 0 {
		b.dispatch()
	}
	b.running.Wait()
	return context.Cause(b.ctx)
}

// Close abandons what was not flushed.
func (b *Bulk) Close() {
	b.cancel(errors.New("the bulk writer is closed"))
	b.running.Wait()
}

// dispatch hands the filling batch to a worker. A failure cancels b.ctx.
func (b *Bulk) dispatch() {
	select {
	case <-b.ctx.Done():
	case next := <-b.spare:
		full := b.filling
		b.filling = next
		b.running.Go(func() {
			if err := b.deliver(full); err != nil {
				b.cancel(fmt.Errorf("write to %s: %w", cmp.Or(b.options.Index, "the cluster"), err))
			}
			full.clear()
			b.spare <- full
		})
	}
}

// deliver sends a batch until each of its items is accounted for, in halves if a proxy limits the size of requests.
func (b *Bulk) deliver(work *batch) error {
	err := b.client.retry(b.ctx, func() error { return b.send(work) })
	failure, answered := errors.AsType[*Error](err)
	if !answered || failure.Status != http.StatusRequestEntityTooLarge {
		return err
	}
	if len(work.items) == 1 {
		b.callbacks.Lock()
		defer b.callbacks.Unlock()
		return b.refuse(work, work.items[0], failure)
	}
	b.batchBytes.Store(min(b.batchBytes.Load(), int64(len(work.body)/2)))
	first, second := work.halves()
	if err := b.deliver(first); err != nil {
		return err
	}
	return b.deliver(second)
}

// send makes one try, and leaves in the batch the items that need another.
func (b *Bulk) send(work *batch) error {
	request := esapi.BulkRequest{
		Index:      b.options.Index,
		FilterPath: []string{"errors", "error", "items.*.status", "items.*.error"},
	}
	if b.options.OnSuccess != nil {
		request.FilterPath = append(request.FilterPath, "items.*._seq_no")
	}
	if b.stamps() {
		now, err := b.clock.now(b.ctx)
		if err != nil {
			return err
		}
		work.stamp(now)
	}
	if b.stamps() || b.options.SkipPipeline {
		request.Pipeline = "_none"
	}
	request.Body = bytes.NewReader(work.body)
	reply, err := b.client.once(b.ctx, request)
	if err != nil {
		// The transport may still be reading the old bytes.
		work.body = bytes.Clone(work.body)
		return err
	}
	return b.account(work, reply)
}

// account gives each item's answer to its callback, and keeps in the batch those that are to be tried again.
func (b *Bulk) account(work *batch, reply string) error {
	answers := gjson.Get(reply, "items").Array()
	if len(answers) != len(work.items) {
		reason := fmt.Sprintf("the reply covers %d of %d items", len(answers), len(work.items))
		return &Error{Cluster: b.client.name, Status: http.StatusBadGateway, Reason: reason}
	}
	if b.options.OnSuccess == nil && gjson.Get(reply, "errors").Type == gjson.False {
		return nil
	}

	b.callbacks.Lock()
	defer b.callbacks.Unlock()
	var again batch
	var lastFailure *Error
	for i, item := range work.items {
		answer := readItemAnswer(answers[i])
		if !answer.failed {
			b.succeed(item, answer)
			continue
		}
		failure := newError(b.client.name, answer.status, answer.raw)
		if b.mayRetry(item, failure) {
			again.copyItem(work, item)
			lastFailure = failure
			continue
		}
		if err := b.refuse(work, item, failure); err != nil {
			return err
		}
	}
	if lastFailure == nil {
		return nil
	}
	*work = again
	return retryableError{failure: lastFailure}
}

func (b *Bulk) mayRetry(item batchItem, failure *Error) bool {
	switch {
	case IsConflict(failure):
		// A write with no condition only lost a race, and may win the next.
		return !item.conditional
	case failure.Blocked() && b.options.RefuseBlocked:
		return false
	}
	return Passing(failure)
}

func (b *Bulk) succeed(item batchItem, answer itemAnswer) {
	if b.options.OnSuccess != nil {
		b.options.OnSuccess(Outcome{Tag: item.tag, SeqNo: answer.seqNo, Existed: answer.status == http.StatusOK})
	}
}

func (b *Bulk) refuse(work *batch, item batchItem, failure *Error) error {
	outcome := Outcome{Tag: item.tag, ID: work.idOf(item), Err: failure}
	if b.options.OnRefusal == nil {
		return fmt.Errorf("document %q: %w", outcome.ID, failure)
	}
	return b.options.OnRefusal(outcome)
}

// itemAnswer is the cluster's answer for one item.
type itemAnswer struct {
	status int
	seqNo  int64
	failed bool
	raw    string
}

// readItemAnswer reads {"OPERATION": {...}}.
func readItemAnswer(wrapped gjson.Result) itemAnswer {
	var answer itemAnswer
	for _, body := range wrapped.ForEach {
		answer.raw = body.Raw
		for key, value := range body.ForEach {
			switch key.Str {
			case "status":
				answer.status = int(value.Int())
			case "_seq_no":
				answer.seqNo = value.Int()
			case "error":
				answer.failed = true
			}
		}
	}
	return answer
}
