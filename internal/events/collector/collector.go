// Package collector accepts events without loss: it answers once they are in the
// archive, and indexes them from there whenever the cluster can be reached.
package collector

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/go-json-experiment/json"
	"golang.org/x/time/rate"

	"recs/internal/events/archive"
	"recs/internal/events/event"
	"recs/internal/input"
	"recs/internal/setup"
	"recs/internal/store"
)

// The limits on what is collected.
const (
	MaxBodyBytes      = 4 << 20
	MaxEventBytes     = 64 << 10
	MaxBatch          = 10_000
	DefaultMaxRate    = 1_000_000
	DefaultMaxBacklog = 10 << 30

	maxAgentBytes = 256
)

// The refusals of a whole request. Nothing of it is kept.
var (
	ErrMalformed   = errors.New("the body is not one event, a JSON array of events, or JSON Lines")
	ErrTooMany     = fmt.Errorf("a request may hold up to %d events", MaxBatch)
	ErrTooFast     = errors.New("events are arriving faster than --max-rate; send these again shortly")
	ErrUnavailable = errors.New("events cannot be stored just now; send these again later")
)

// Options configure a Collector.
type Options struct {
	archive.Options
	Events event.Config
	Layout setup.Layout
	// MaxRate is in events a second, and MaxBacklog in bytes that await the cluster.
	MaxRate    int
	MaxBacklog int64
	// Retention and ArchiveRetention are 0 to keep everything.
	Retention, ArchiveRetention time.Duration
}

// Collector is safe for concurrent use.
type Collector struct {
	store     store.Store
	options   Options
	writer    *archive.Writer
	limiter   *rate.Limiter
	scratch   sync.Pool
	forgotten atomic.Pointer[store.Tombstones]
	// unsummarised says that events were indexed since the summaries were last updated.
	unsummarised atomic.Bool

	Accepted, Rejected atomic.Int64
}

type scratch struct {
	normalizer *event.Normalizer
	event      event.Event
	lines      []byte
}

// Open takes the data folder. It needs no cluster.
func Open(s store.Store, options Options) (*Collector, error) {
	writer, err := archive.Open(options.Options)
	if err != nil {
		return nil, err
	}
	options.MaxRate, options.MaxBacklog = cmp.Or(options.MaxRate, DefaultMaxRate), cmp.Or(options.MaxBacklog, DefaultMaxBacklog)
	c := &Collector{store: s, options: options, writer: writer, limiter: rate.NewLimiter(rate.Limit(options.MaxRate), max(options.MaxRate, MaxBatch))}
	c.scratch.New = func() any { return &scratch{normalizer: event.NewNormalizer(options.Events, input.Options{})} }
	// The copy is only for starting while the cluster is down, so a missing or torn one does no harm.
	var forgotten store.Tombstones
	if saved, err := os.ReadFile(c.tombstonesPath()); err == nil {
		_ = json.Unmarshal(saved, &forgotten)
	}
	c.forgotten.Store(&forgotten)
	return c, nil
}

func (c *Collector) tombstonesPath() string { return filepath.Join(c.options.DataDir, "forgotten") }

// Backlog is the number of bytes that await the cluster.
func (c *Collector) Backlog() int64 { return c.writer.Backlog() }

// Full reports whether the backlog has reached its limit.
func (c *Collector) Full() bool { return c.Backlog() >= c.options.MaxBacklog }

// Receipt answers a request.
type Receipt struct {
	Accepted int `json:"accepted"`
	Rejected int `json:"rejected"`
	// Errors name each rejected event.
	Errors []Rejection `json:"errors,omitempty"`
}

// Rejection is one event that was not accepted.
type Rejection struct {
	// Index counts the request's events from 0.
	Index  int    `json:"index"`
	ID     string `json:"id,omitempty"`
	Reason string `json:"reason"`
}

// Accept returns once the body's good events are on disk.
func (c *Collector) Accept(body, agent string) (receipt Receipt, err error) {
	if c.Full() {
		return receipt, fmt.Errorf("%w: the backlog has reached --max-backlog", ErrUnavailable)
	}
	work, _ := c.scratch.Get().(*scratch)
	defer c.scratch.Put(work)
	now, forgotten := time.Now(), c.forgotten.Load()
	opening := archive.Opening(now.UnixMilli(), strings.ToValidUTF8(agent[:min(len(agent), maxAgentBytes)], ""))
	work.lines = work.lines[:0]
	err = input.ParseRecords(body, work.normalizer.IsRecord, func(record input.Record) error {
		index := receipt.Accepted + receipt.Rejected
		if index == MaxBatch {
			return ErrTooMany
		}
		if err := work.check(record); err != nil {
			receipt.Rejected++
			receipt.Errors = append(receipt.Errors, Rejection{index, work.event.ID[:min(len(work.event.ID), input.MaxIDBytes)], err.Error()})
			return nil
		}
		if receipt.Accepted++; !forgotten.Has(work.event.CustomerID) {
			work.lines = archive.AppendLine(work.lines, opening, record.JSON)
		}
		return nil
	})
	switch {
	case errors.Is(err, ErrTooMany):
		return Receipt{}, err
	case err != nil:
		return Receipt{}, fmt.Errorf("%w: %w", ErrMalformed, err)
	case strings.TrimSpace(body) == "":
		return Receipt{}, fmt.Errorf("%w: it is empty", ErrMalformed)
	case !c.limiter.AllowN(now, receipt.Accepted+receipt.Rejected):
		return Receipt{}, ErrTooFast
	}
	if len(work.lines) > 0 {
		if err := c.writer.Append(work.lines); err != nil {
			return Receipt{}, fmt.Errorf("%w: %w", ErrUnavailable, err)
		}
	}
	c.Accepted.Add(int64(receipt.Accepted))
	c.Rejected.Add(int64(receipt.Rejected))
	return receipt, nil
}

func (s *scratch) check(record input.Record) error {
	s.event.ID = ""
	switch {
	case record.Err != nil:
		return record.Err
	case len(record.JSON) > MaxEventBytes:
		return fmt.Errorf("the event is longer than the limit of %d KiB", MaxEventBytes>>10)
	case event.Wrapped(record.JSON):
		return errors.New("this is a line of an archive or a rejects file; use `recs replay` or `recs import events`")
	}
	return s.normalizer.Parse(record.JSON, &s.event)
}
