package server

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync"

	"github.com/klauspost/compress/gzip"
	"golang.org/x/sync/semaphore"

	"recs/internal/events/collector"
)

const (
	// bodyBudgetBytes bounds the bodies that are in memory at once, which slow senders hold for long.
	bodyBudgetBytes = 32 * collector.MaxBodyBytes
	copyBytes       = 32 << 10
)

var errBodyTooLarge = fmt.Errorf("a body may be up to %d MiB; send smaller batches", collector.MaxBodyBytes>>20)

var copyBuffers = sync.Pool{New: func() any { return new([copyBytes]byte) }}

// bodyReader reads batches of events into memory, within a budget that all requests share.
type bodyReader struct {
	budget *semaphore.Weighted
}

func newBodyReader(budgetBytes int64) *bodyReader {
	return &bodyReader{budget: semaphore.NewWeighted(budgetBytes)}
}

// read gives a request's body, decompressed. Unless it fails, the caller must release the body.
func (b *bodyReader) read(w http.ResponseWriter, r *http.Request) (string, error) {
	if r.ContentLength > collector.MaxBodyBytes {
		return "", errBodyTooLarge
	}
	source := http.MaxBytesReader(w, r.Body, collector.MaxBodyBytes)
	if r.Header.Get("Content-Encoding") == "gzip" {
		inflated, err := gzip.NewReader(source)
		if err != nil {
			return "", unreadable(err)
		}
		source = http.MaxBytesReader(w, inflated, collector.MaxBodyBytes)
	}

	buffer, _ := copyBuffers.Get().(*[copyBytes]byte)
	defer copyBuffers.Put(buffer)
	body := budgetedText{budget: b.budget}
	// The length is only the sender's promise, so little is set aside for it.
	body.text.Grow(int(min(max(r.ContentLength, 0), 2*copyBytes)))
	if _, err := io.CopyBuffer(&body, source, buffer[:]); err != nil {
		b.release(body.text.String())
		return "", unreadable(err)
	}
	return body.text.String(), nil
}

// release gives a body's bytes back to the budget.
func (b *bodyReader) release(body string) {
	b.budget.Release(int64(len(body)))
}

func unreadable(cause error) error {
	if _, tooLarge := errors.AsType[*http.MaxBytesError](cause); tooLarge {
		return errBodyTooLarge
	}
	if errors.Is(cause, collector.ErrTooFast) {
		return cause
	}
	return fmt.Errorf("%w: %w", collector.ErrMalformed, cause)
}

// budgetedText takes from the budget as bytes arrive, so that a mere promise of a large body costs nothing.
type budgetedText struct {
	budget *semaphore.Weighted
	text   strings.Builder
}

func (t *budgetedText) Write(p []byte) (int, error) {
	if !t.budget.TryAcquire(int64(len(p))) {
		return 0, collector.ErrTooFast
	}
	return t.text.Write(p)
}
