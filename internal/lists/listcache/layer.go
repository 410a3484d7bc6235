package listcache

import (
	"context"
	"fmt"
	"strings"
	"sync/atomic"
	"time"

	"github.com/maypok86/otter/v2"
	"golang.org/x/sync/singleflight"
)

// loadLimit is how long a shopper's page waits for the cluster before it gets what is at hand.
const loadLimit = 2 * time.Second

// overhead is about what an entry takes besides its key and value.
const overhead = 200

// layer caches one kind of value by product. Outdated values stay, to be served if they cannot be replaced.
type layer[V any] struct {
	values *otter.Cache[string, *versioned[V]]
	// version counts the times that all values were outdated.
	version atomic.Int64
	// failures counts the times that a value could not be loaded.
	failures atomic.Int64
	load     func(context.Context, []string) ([]V, error)
	loading  singleflight.Group
}

type versioned[V any] struct {
	value   V
	version int64
}

func newLayer[V any](bytes uint64, weigh func(V) int, load func(context.Context, []string) ([]V, error)) *layer[V] {
	options := otter.Options[string, *versioned[V]]{
		MaximumWeight: max(bytes, 1),
		Weigher: func(id string, entry *versioned[V]) uint32 {
			return uint32(overhead + len(id) + weigh(entry.value))
		},
	}
	return &layer[V]{load: load, values: otter.Must(&options)}
}

func (l *layer[V]) outdate() {
	l.version.Add(1)
}

func (l *layer[V]) put(id string, value V, version int64) {
	if known, ok := l.values.GetEntryQuietly(id); !ok || known.Value.version <= version {
		l.values.Set(strings.Clone(id), &versioned[V]{value: value, version: version})
	}
}

// get does not ask the cluster during an outage. It fails only if some
// id has no value of any version, and returns the others even then.
func (l *layer[V]) get(ctx context.Context, ids []string, outage error) ([]V, error) {
	values := make([]V, len(ids))
	version := l.version.Load()
	complete := true
	var wanted []string
	var places []int
	for place, id := range ids {
		entry, cached := l.values.GetIfPresent(id)
		if cached {
			values[place] = entry.value
		}
		if !cached || entry.version != version {
			wanted = append(wanted, id)
			places = append(places, place)
		}
		complete = complete && cached
	}
	if wanted == nil {
		return values, nil
	}

	loaded, err := l.loadOnce(ctx, wanted, version, outage)
	for i, value := range loaded {
		values[places[i]] = value
	}
	if err != nil {
		l.failures.Add(1)
	}
	if complete {
		return values, nil
	}
	return values, err
}

// loadOnce merges concurrent misses of the same ids. The first caller's leaving does not fail the others.
func (l *layer[V]) loadOnce(ctx context.Context, ids []string, version int64, outage error) ([]V, error) {
	if outage != nil {
		return nil, outage
	}
	result, err, _ := l.loading.Do(fmt.Sprintf("%d%q", version, ids), func() (any, error) {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), loadLimit)
		defer cancel()
		loaded, err := l.load(ctx, ids)
		for i, value := range loaded {
			l.put(ids[i], value, version)
		}
		return loaded, err
	})
	loaded, _ := result.([]V)
	return loaded, err
}
