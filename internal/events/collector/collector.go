// Package collector accepts events without loss: it answers once they are in the
// archive, and indexes them from there whenever the cluster can be reached.
package collector

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/go-json-experiment/json"

	"recs/internal/base/advice"
	"recs/internal/events/archive"
	"recs/internal/events/datadir"
	"recs/internal/events/delivery"
	"recs/internal/events/normalize"
	"recs/internal/events/remote"
	"recs/internal/events/summary"
	"recs/internal/storage"
)

// The defaults of Options.
const (
	DefaultMaxRate     = 1_000_000
	DefaultVisitorRate = 50
	DefaultMaxBacklog  = 10 << 30
)

// MaxWait is how long an event may wait for the cluster before that counts as trouble.
const MaxWait = 5 * time.Minute

// Options configure a Collector.
type Options struct {
	archive.Options
	Events normalize.Config
	// MaxRate is in events a second from all senders, and VisitorRate in public events a second from each visitor.
	MaxRate, VisitorRate int
	// MaxBacklog is in bytes that await the cluster.
	MaxBacklog int64
	// Retention and ArchiveRetention are 0 to keep everything.
	Retention, ArchiveRetention time.Duration
	// Remote, if set, gets each closed file. RemoveUploaded then deletes the local copy.
	Remote         *remote.Archive
	RemoveUploaded bool
	// Install makes sure that the shop is installed and up to date. It is called now and then.
	Install func(context.Context) error
	Catalog delivery.FreshCatalog
	// Listeners run for as long as the collector does.
	Listeners []Listener
}

// Collector is safe for concurrent use.
type Collector struct {
	shop    *storage.Shop
	options Options
	label   datadir.Label
	writer  *archive.Writer
	queue   *archive.Queue
	limits  *limits
	readers sync.Pool
	// uploader is nil without a remote archive.
	uploader *remote.Uploader

	// accepting is held for reading by each request, so that new tombstones can wait for those under way.
	accepting  sync.RWMutex
	tombstones *storage.Tombstones

	setAside atomic.Pointer[setAsideState]
	// unsummarised says that events were indexed since the summaries were last updated.
	unsummarised atomic.Bool
	// lastBacklog belongs to the chore that summarises.
	lastBacklog summary.Backlog
	// refusedDrop belongs to the chore that expires events.
	refusedDrop failure

	// Accepted and Rejected count the events of requests. Undeliverable counts those that
	// were accepted, but that the cluster or today's configuration will not take.
	Accepted, Rejected, Undeliverable atomic.Int64
}

// setAsideState is what waits for a blocked index.
type setAsideState struct {
	tally  archive.Tally
	reason string
}

// Open takes the data folder. It needs no cluster.
func Open(shop *storage.Shop, options Options) (*Collector, error) {
	options.MaxRate = cmp.Or(options.MaxRate, DefaultMaxRate)
	options.VisitorRate = cmp.Or(options.VisitorRate, DefaultVisitorRate)
	options.MaxBacklog = cmp.Or(options.MaxBacklog, DefaultMaxBacklog)
	dataDir, err := filepath.Abs(options.DataDir)
	if err != nil {
		return nil, err
	}
	options.DataDir = dataDir
	var uploader *remote.Uploader
	if options.Remote != nil {
		uploader = remote.NewUploader(options.Remote, dataDir, options.RemoveUploaded)
		options.OnClose = uploader.Notice
	}
	writer, err := archive.Open(options.Options)
	if err != nil {
		return nil, advice.Errorf("%w; name another with %s", err, advice.Named("data-dir"))
	}

	c := &Collector{
		shop:     shop,
		options:  options,
		writer:   writer,
		queue:    writer.Queue(),
		limits:   newLimits(options.MaxRate, options.VisitorRate),
		uploader: uploader,
	}
	unanswered := unansweredOf(writer.LastBeforeCrash())
	c.readers.New = func() any { return newRequestReader(options.Events, unanswered) }
	if err := c.readFolder(); err != nil {
		return nil, errors.Join(err, writer.Close(), writer.Release())
	}
	return c, nil
}

func (c *Collector) readFolder() error {
	label, err := datadir.Claim(c.options.DataDir, strings.Split(c.shop.Cluster(), ","))
	if err != nil {
		return err
	}
	c.label = label
	if err := c.labelArchiveURL(); err != nil {
		return err
	}

	tally, err := c.writer.SetAside().Tally()
	if err != nil {
		return err
	}
	c.setAside.Store(&setAsideState{tally: tally})

	// The copy is only for starting while the cluster is down, so a missing or torn one does no harm.
	c.tombstones = new(storage.Tombstones)
	if saved, err := os.ReadFile(c.tombstonesPath()); err == nil {
		_ = json.Unmarshal(saved, c.tombstones)
	}
	return nil
}

func (c *Collector) tombstonesPath() string {
	return filepath.Join(c.options.DataDir, "forgotten")
}

// setTombstones returns once no request that went by older ones is under way.
func (c *Collector) setTombstones(tombstones *storage.Tombstones) {
	c.accepting.Lock()
	c.tombstones = tombstones
	c.accepting.Unlock()
	// Without the copy a forgotten customer's new events are archived until the cluster answers, and then scrubbed.
	_ = datadir.SaveJSON(c.tombstonesPath(), tombstones)
}

// Health is what awaits the cluster.
type Health struct {
	// BacklogBytes are in the queue.
	BacklogBytes int64
	// OldestWaiting is when the oldest event that is queued or set aside was received, or zero.
	OldestWaiting  time.Time
	SetAside       int64
	SetAsideReason string
	// Full says that no more events are accepted.
	Full bool
	// Upload is what awaits the remote archive.
	Upload remote.Lag
}

// Wait is how long the oldest event has waited.
func (h Health) Wait() time.Duration {
	if h.OldestWaiting.IsZero() {
		return 0
	}
	return max(time.Since(h.OldestWaiting), 0)
}

// Health sends no request.
func (c *Collector) Health() Health {
	setAside := c.setAside.Load()
	oldest := c.queue.Oldest()
	if oldest.IsZero() || setAside.tally.Events > 0 && setAside.tally.Oldest.Before(oldest) {
		oldest = setAside.tally.Oldest
	}
	return Health{
		BacklogBytes:   c.writer.Backlog(),
		OldestWaiting:  oldest,
		SetAside:       setAside.tally.Events,
		SetAsideReason: setAside.reason,
		Full:           c.full(),
		Upload:         c.uploadLag(),
	}
}

func (c *Collector) full() bool {
	return c.writer.Backlog()+c.setAside.Load().tally.Bytes >= c.options.MaxBacklog
}
