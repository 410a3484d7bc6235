package status

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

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
}

// Collectors lists a shop's, as they last described themselves.
func Collectors(ctx context.Context, shop *storage.Shop) ([]Collector, error) {
	stored, err := shop.Collectors.Load(ctx)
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
		})
	}
	return collectors, err
}

// RemoveCollector forgets a data folder that is gone. A collector that is running lists itself again.
func RemoveCollector(ctx context.Context, shop *storage.Shop, id string) error {
	stored, err := shop.Collectors.Load(ctx)
	if err != nil {
		return err
	}
	if _, listed := stored.ByID[id]; !listed {
		return fmt.Errorf("there is no collector %q; `recs collectors` lists them", id)
	}
	_, err = shop.Collectors.Update(ctx, func(collectors *storage.Collectors) { delete(collectors.ByID, id) })
	return err
}

func (status *Status) collectors(ctx context.Context, shop *storage.Shop, limits Limits) error {
	collectors, err := Collectors(ctx, shop)
	status.Collectors = collectors
	for _, c := range collectors {
		name := fmt.Sprintf("collector %s (%s on %s)", c.ID, c.Folder, c.Host)
		waited := time.Since(c.OldestWaiting).Round(time.Second)
		switch {
		case c.SetAside > 0:
			status.problemf("%s has set aside %d events, and indexes them once it can: %s",
				name, c.SetAside, c.SetAsideReason)
		case !c.OldestWaiting.IsZero() && waited > min(limits.MaxLag, collector.MaxWait):
			status.problemf("%s has events that have waited %s for the cluster; is it running?", name, waited)
		}
	}
	return err
}
