package collector

import (
	"context"
	"reflect"
	"slices"
	"sync"
	"time"

	"recs/internal/storage"
)

// noticeableWait keeps the cluster from hearing of every event that is merely on its way.
const noticeableWait = 30 * time.Second

// registry keeps a collector's entry in the cluster, by which `forget` and `status` know of it.
type registry struct {
	collector *Collector
	// changed asks for the entry to be published soon.
	changed chan struct{}

	mutex      sync.Mutex
	registered bool
	scrubbing  bool
	entry      storage.Collector

	// publishing keeps an older entry from overtaking a newer one.
	publishing sync.Mutex
	published  storage.Collector
}

func newRegistry(c *Collector) *registry {
	return &registry{
		collector: c,
		changed:   make(chan struct{}, 1),
		entry: storage.Collector{
			Host:         storage.ThisProcess().Host,
			Folder:       c.options.DataDir,
			Running:      true,
			CustomerPath: c.options.Events.CustomerPath(),
		},
	}
}

// register makes sure that an installed shop lists the collector. The first call takes up where the last run stopped.
func (r *registry) register(ctx context.Context) error {
	c := r.collector
	collectors, err := c.shop.Collectors.Load(ctx)
	if err != nil {
		return err
	}
	stored, listed := collectors.ByID[c.label.ID]

	r.mutex.Lock()
	first := !r.registered
	if first {
		r.entry.Scrub = stored.Scrub
		r.registered = true
	}
	r.mutex.Unlock()
	if listed && !first {
		return nil
	}

	c.label.Installation, err = c.shop.Identity(ctx)
	if err != nil {
		return err
	}
	if err := c.label.Save(c.options.DataDir); err != nil {
		return err
	}
	r.publishing.Lock()
	r.published = storage.Collector{}
	r.publishing.Unlock()
	return r.publish(ctx)
}

// needsScrub also holds for a scrub that missed some file, so that each start tries it again.
func (r *registry) needsScrub(tombstones *storage.Tombstones) bool {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	return r.entry.Scrub.Revision != tombstones.ForgetRevision || len(r.entry.Scrub.Unreached) > 0
}

func (r *registry) update(change func()) {
	r.mutex.Lock()
	change()
	r.mutex.Unlock()
	select {
	case r.changed <- struct{}{}:
	default:
	}
}

func (r *registry) beginScrub() {
	r.update(func() { r.scrubbing = true })
}

func (r *registry) countErased(events int64) {
	r.update(func() { r.entry.Scrub.Erased += events })
}

func (r *registry) endScrub(revision int64, unreached []string) {
	const named = 20
	r.update(func() {
		r.scrubbing = false
		r.entry.Scrub.Revision = revision
		r.entry.Scrub.Unreached = unreached[:min(len(unreached), named)]
	})
}

func (r *registry) stopped() {
	r.update(func() { r.entry.Running = false })
}

// current is the entry as it should now be, if the collector has reached its cluster.
func (r *registry) current() (entry storage.Collector, registered bool) {
	health := r.collector.Health()
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if r.scrubbing {
		r.entry.Heartbeat++
	}
	entry = r.entry
	entry.SetAside = health.SetAside
	entry.SetAsideReason = health.SetAsideReason
	entry.Upload = storage.Upload{
		URL:           r.collector.archiveURL(),
		WaitingFiles:  health.Upload.Files,
		OldestWaiting: health.Upload.Oldest.UTC(),
		Failure:       health.Upload.Failure,
	}
	if health.Wait() > noticeableWait || !entry.Running {
		entry.OldestWaiting = health.OldestWaiting.UTC()
	}
	return entry, r.registered
}

// publish writes the entry if it has changed.
func (r *registry) publish(ctx context.Context) error {
	r.publishing.Lock()
	defer r.publishing.Unlock()
	entry, registered := r.current()
	if !registered || reflect.DeepEqual(entry, r.published) {
		return nil
	}
	shop := r.collector.shop
	if err := shop.CheckInstalled(ctx); err != nil {
		return err
	}
	_, err := shop.Collectors.Update(ctx, func(collectors *storage.Collectors) {
		if collectors.ByID == nil {
			collectors.ByID = make(map[string]storage.Collector)
		}
		collectors.ByID[r.collector.label.ID] = entry
		if url := entry.Upload.URL; url != "" && !slices.Contains(collectors.ArchiveURLs, url) {
			collectors.ArchiveURLs = append(collectors.ArchiveURLs, url)
		}
	})
	if err != nil {
		return err
	}
	r.published = entry
	return nil
}
