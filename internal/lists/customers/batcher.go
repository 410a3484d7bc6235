package customers

import (
	"context"
	"sync"
	"time"
)

// loadLimit is how long a shopper's page waits for the cluster before it gets what is at hand.
const loadLimit = time.Second

// batcher sends one search at a time, for all the customers who were asked for while the last was under way.
type batcher[V any] struct {
	load func(ctx context.Context, ids []string) (map[string]V, error)

	mutex   sync.Mutex
	next    *batch[V]
	sending bool
}

// batch has its values and its error once done is closed.
type batch[V any] struct {
	ids    []string
	done   chan struct{}
	values map[string]V
	err    error
}

// get gives the zero value for a stranger. One caller's leaving does not fail the others.
func (b *batcher[V]) get(ctx context.Context, id string) (value V, err error) {
	joined := b.join(ctx, id)
	select {
	case <-joined.done:
		return joined.values[id], joined.err
	case <-ctx.Done():
		return value, ctx.Err()
	}
}

func (b *batcher[V]) join(ctx context.Context, id string) *batch[V] {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	if b.next == nil {
		b.next = &batch[V]{done: make(chan struct{})}
	}
	b.next.ids = append(b.next.ids, id)
	if !b.sending {
		b.sending = true
		go b.sendAll(context.WithoutCancel(ctx))
	}
	return b.next
}

func (b *batcher[V]) sendAll(ctx context.Context) {
	for waiting := b.take(); waiting != nil; waiting = b.take() {
		limited, cancel := context.WithTimeout(ctx, loadLimit)
		waiting.values, waiting.err = b.load(limited, waiting.ids)
		cancel()
		close(waiting.done)
	}
}

// take gives nil, and ends the sending, if nobody waits.
func (b *batcher[V]) take() *batch[V] {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	waiting := b.next
	b.next = nil
	b.sending = waiting != nil
	return waiting
}
