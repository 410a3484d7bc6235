package customers

import (
	"context"
	"errors"
	"strings"
	"sync"
	"time"

	"recs/internal/storage"
)

const (
	// viewsMayLag is how long after its last reading the table goes on serving.
	viewsMayLag = 2 * time.Second
	// A view is searchable only some time after its stamp, so each reading overlaps the last by usualDelay.
	// For those that took longer, one reading in each sweepEvery overlaps the last such by longestDelay.
	usualDelay   = 3 * time.Second
	longestDelay = time.Minute
	sweepEvery   = 15 * time.Second
	// rereadEvery is how often the table is made anew, which rids it of what has expired or was overwritten.
	rereadEvery = 15 * time.Minute
)

// viewCache answers from a table of all recent views, or by id while that is not up to date.
type viewCache struct {
	shop  source
	state func() *shopState
	bytes int

	mutex sync.RWMutex
	table *viewTable
	// followedAt is when the table was last brought up to date.
	followedAt time.Time

	// These belong to the goroutine that follows. Each time is when a reading began.
	madeAt, sweptAt, readAt time.Time
	restUntil               time.Time
	// clockAhead is how far the cluster's clock is ahead of this one.
	clockAhead time.Duration

	loading batcher[latestViews]
}

// viewTable holds every customer's latest views.
type viewTable struct {
	// erasures is the shopState.erasures that it was made under.
	erasures   string
	byCustomer map[string]latestViews
	bytes      int
}

func (t *viewTable) add(seen *storage.StoredEvent) {
	views := t.byCustomer[seen.CustomerID]
	t.bytes -= views.bytes(seen.CustomerID)
	views = views.with(view{product: seen.ProductID, time: seen.Time})
	t.bytes += views.bytes(seen.CustomerID)
	t.byCustomer[strings.Clone(seen.CustomerID)] = views
}

func newViewCache(shop source, state func() *shopState, bytes int) *viewCache {
	v := &viewCache{shop: shop, state: state, bytes: bytes}
	v.loading.load = func(ctx context.Context, ids []string) (map[string]latestViews, error) {
		return viewsOf(ctx, shop, state().tombstones, ids)
	}
	return v
}

// of gives outdated views, or none, if the cluster cannot be asked.
func (v *viewCache) of(ctx context.Context, id string, mayAsk bool) []string {
	held, isRecent := v.fromTable(id)
	if isRecent || !mayAsk {
		return held
	}
	fresh, err := v.loading.get(ctx, id)
	if err != nil {
		return held
	}
	return fresh.products(time.Now())
}

func (v *viewCache) fromTable(id string) (products []string, isRecent bool) {
	v.mutex.RLock()
	defer v.mutex.RUnlock()
	if v.table == nil {
		return nil, false
	}
	now := time.Now()
	return v.table.byCustomer[id].products(now), now.Sub(v.followedAt) < viewsMayLag
}

// follow leaves the events alone in a shop that asks for no customers' lists, since a cluster
// indexes faster what nobody searches.
func (v *viewCache) follow(ctx context.Context, inDemand bool) error {
	if !inDemand || time.Now().Before(v.restUntil) {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, readLimit)
	defer cancel()
	err := v.update(ctx)
	if errors.Is(err, errTooLarge) {
		v.restUntil = time.Now().Add(tooLargeRest)
		v.replace(nil, time.Time{})
	}
	return err
}

func (v *viewCache) update(ctx context.Context) error {
	v.mutex.RLock()
	table := v.table
	v.mutex.RUnlock()
	began := time.Now()
	if table == nil || began.Sub(v.madeAt) > rereadEvery {
		return v.reread(ctx)
	}

	sweeps := began.Sub(v.sweptAt) > sweepEvery
	from := v.readAt.Add(-usualDelay)
	if sweeps {
		from = v.sweptAt.Add(-longestDelay)
	}
	if err := v.read(ctx, table, viewSelection{stampedFrom: from.Add(v.clockAhead).UnixMilli()}); err != nil {
		return err
	}
	v.readAt = began
	if sweeps {
		v.sweptAt = began
	}
	v.mutex.Lock()
	defer v.mutex.Unlock()
	v.followedAt = began
	return nil
}

func (v *viewCache) reread(ctx context.Context) error {
	began := time.Now()
	clusterNow, err := v.shop.now(ctx)
	if err != nil {
		return err
	}
	v.clockAhead = time.Until(time.UnixMilli(clusterNow))
	table := &viewTable{erasures: v.state().erasures, byCustomer: make(map[string]latestViews)}
	if err := v.read(ctx, table, viewSelection{}); err != nil {
		return err
	}
	v.madeAt = began
	v.sweptAt = began
	v.readAt = began
	v.replace(table, began)
	return nil
}

// read adds views to a table, which may be in use.
func (v *viewCache) read(ctx context.Context, table *viewTable, which viewSelection) error {
	return v.shop.eachView(ctx, which, func(seen *storage.StoredEvent) error {
		v.mutex.Lock()
		defer v.mutex.Unlock()
		if !isErased(v.state().tombstones, seen) {
			table.add(seen)
		}
		if table.bytes > v.bytes {
			return errTooLarge
		}
		return nil
	})
}

func (v *viewCache) replace(table *viewTable, followedAt time.Time) {
	v.mutex.Lock()
	defer v.mutex.Unlock()
	v.table = table
	v.followedAt = followedAt
	v.dropErased()
}

// erase drops all that is held of forgotten customers, and the whole table if events were deleted.
func (v *viewCache) erase() {
	v.mutex.Lock()
	defer v.mutex.Unlock()
	v.dropErased()
}

// dropErased needs the mutex held.
func (v *viewCache) dropErased() {
	state := v.state()
	if v.table == nil || v.table.erasures != state.erasures {
		v.table = nil
		return
	}
	dropForgotten(v.table.byCustomer, state.tombstones)
}
