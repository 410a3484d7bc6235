package status

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"recs/internal/events/archive"
	"recs/internal/events/collector"
	"recs/internal/storage"
)

// Collector is a data folder that has fed the shop.
type Collector struct {
	ID      string `json:"id"`
	Host    string `json:"host"`
	Folder  string `json:"folder"`
	Running bool   `json:"running"`
	// OldestWaiting is when it received the oldest event that is not indexed, if that is a while ago.
	OldestWaiting time.Time `json:"oldest_waiting,omitzero"`
	// SetAside is the number of events that an index refuses for now.
	SetAside       int64  `json:"set_aside"`
	SetAsideReason string `json:"set_aside_reason,omitempty"`
	// Upload is absent for a collector without a remote archive.
	Upload storage.Upload `json:"upload,omitzero"`
}

// Collectors lists a shop's, as they last described themselves.
func Collectors(ctx context.Context, shop *storage.Shop) ([]Collector, error) {
	return listCollectors(ctx, shop.Collectors)
}

func listCollectors(ctx context.Context, source document[storage.Collectors]) ([]Collector, error) {
	stored, err := source.Load(ctx)
	if err != nil {
		return nil, err
	}
	var collectors []Collector
	for _, id := range slices.Sorted(maps.Keys(stored.ByID)) {
		entry := stored.ByID[id]
		collectors = append(collectors, Collector{
			ID:             id,
			Host:           entry.Host,
			Folder:         entry.Folder,
			Running:        entry.Running,
			OldestWaiting:  entry.OldestWaiting,
			SetAside:       entry.SetAside,
			SetAsideReason: entry.SetAsideReason,
			Upload:         entry.Upload,
		})
	}
	return collectors, nil
}

// RemoveCollector forgets a data folder or, given its URL, a remote archive that is gone.
// A collector that is running lists itself again.
func RemoveCollector(ctx context.Context, shop *storage.Shop, id string) error {
	stored, err := shop.Collectors.Load(ctx)
	if err != nil {
		return err
	}
	if slices.Contains(stored.ArchiveURLs, id) {
		_, err = shop.Collectors.Update(ctx, func(collectors *storage.Collectors) {
			isGone := func(url string) bool { return url == id }
			collectors.ArchiveURLs = slices.DeleteFunc(collectors.ArchiveURLs, isGone)
		})
		return err
	}
	if _, listed := stored.ByID[id]; !listed {
		return fmt.Errorf("there is no collector %q; `recs collectors` lists them", id)
	}
	_, err = shop.Collectors.Update(ctx, func(collectors *storage.Collectors) { delete(collectors.ByID, id) })
	return err
}

func (r reader) readCollectors(ctx context.Context, status *Status, found *problems) error {
	collectors, err := listCollectors(ctx, r.sources.collectors)
	if err != nil {
		return err
	}
	status.Collectors = collectors
	for _, listed := range collectors {
		r.checkCollector(listed, found)
	}
	return nil
}

func (r reader) checkCollector(c Collector, found *problems) {
	name := fmt.Sprintf("collector %s (%s on %s)", c.ID, c.Folder, c.Host)
	r.checkUpload(name, c.Upload, found)
	if c.SetAside > 0 {
		found.addf("%s has set aside %d events, and indexes them once it can: %s", name, c.SetAside, c.SetAsideReason)
		return
	}
	waited := r.age(c.OldestWaiting)
	if waited > min(r.limits.MaxLag, collector.MaxWait) {
		found.addf("%s has events that have waited %s for the cluster; is it running?", name, waited)
	}
}

func (r reader) checkUpload(name string, upload storage.Upload, found *problems) {
	waited := r.age(upload.OldestWaiting)
	if waited > min(r.limits.MaxLag, maxUploadWait) {
		found.addf("%s has %d files that have waited up to %s for %s: %s", name, upload.WaitingFiles, waited,
			upload.URL, cmp.Or(upload.Failure, "it is catching up, or is not running"))
	}
}

// maxUploadWait allows for a file that was last written long before it was closed.
const maxUploadWait = archive.DefaultRollAfter + collector.MaxWait
