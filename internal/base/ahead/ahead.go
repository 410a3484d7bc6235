// Package ahead lets one core produce items while another works on the earlier ones.
package ahead

import (
	"errors"
	"slices"
)

// These bound the items that wait, and the bytes that they hold.
const (
	batches    = 8
	batchItems = 2048
	batchBytes = 1 << 20
)

var errAbandoned = errors.New("nobody wants the rest")

// Source visits items in order, and may reuse each. It ends with the first error of visit.
type Source[T any] func(visit func(*T) error) error

// Keep copies an item into a place that an earlier one had, and gives the number of bytes that it holds.
type Keep[T any] func(into, item *T) (bytes int)

// Each is source(visit), with the source on a goroutine of its own. That has ended when Each returns.
func Each[T any](source Source[T], keep Keep[T], visit func(*T) error) error {
	p := &producer[T]{
		keep:      keep,
		full:      make(chan []T, batches),
		spare:     make(chan []T, batches),
		abandoned: make(chan struct{}),
	}
	for range batches - 1 {
		p.spare <- nil
	}
	var sourceErr error
	go func() {
		defer close(p.full)
		sourceErr = source(p.add)
		p.full <- p.batch
	}()
	for batch := range p.full {
		for i := range batch {
			if err := visit(&batch[i]); err != nil {
				p.abandon()
				return err
			}
		}
		p.spare <- batch[:0]
	}
	return sourceErr
}

// producer fills batches. Its channels have room for all of them, so only a receive can wait.
type producer[T any] struct {
	keep        Keep[T]
	full, spare chan []T
	abandoned   chan struct{}
	batch       []T
	bytes       int
}

func (p *producer[T]) add(item *T) error {
	place := len(p.batch)
	p.batch = slices.Grow(p.batch, 1)[:place+1]
	p.bytes += p.keep(&p.batch[place], item)
	if len(p.batch) < batchItems && p.bytes < batchBytes {
		return nil
	}
	p.full <- p.batch
	p.batch = nil
	p.bytes = 0
	select {
	case p.batch = <-p.spare:
		return nil
	case <-p.abandoned:
		return errAbandoned
	}
}

// abandon returns once the source has ended.
func (p *producer[T]) abandon() {
	close(p.abandoned)
	for range p.full {
		continue
	}
}
