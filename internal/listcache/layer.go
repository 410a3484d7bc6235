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
	values *otter.Cache[string, *aged[V]]
	// age counts the times that all values were outdated.
	age atomic.Int64
	// failures counts the times that a value could not be loaded.
	failures atomic.Int64
	load     func(context.Context, []string) ([]V, error)
	loading  singleflight.Group
}

type aged[V any] struct {
	value V
	age   int64
}

func newLayer[V any](bytes uint64, weigh func(V) int, load func(context.Context, []string) ([]V, error)) *layer[V] {
	return &layer[V]{load: load, values: otter.Must(&otter.Options[string, *aged[V]]{
		MaximumWeight: max(bytes, 1),
		Weigher:       func(id string, entry *aged[V]) uint32 { return uint32(overhead + len(id) + weigh(entry.value)) },
	})}
}

func (l *layer[V]) outdate() { l.age.Add(1) }

func (l *layer[V]) put(id string, value V, age int64) {
	if known, ok := l.values.GetEntryQuietly(id); !ok || known.Value.age <= age {
		l.values.Set(strings.Clone(id), &aged[V]{value, age})
	}
}

// get does not ask the cluster while there is trouble. It fails only if some id has no value of any age, and returns the others even then.
func (l *layer[V]) get(ctx context.Context, ids []string, trouble error) ([]V, error) {
	values, age, complete := make([]V, len(ids)), l.age.Load(), true
	var wanted []string
	var places []int
	for place, id := range ids {
		entry, ok := l.values.GetIfPresent(id)
		if complete = complete && ok; ok {
			values[place] = entry.value
		}
		if !ok || entry.age != age {
			wanted, places = append(wanted, id), append(places, place)
		}
	}
	if wanted == nil {
		return values, nil
	}
	if trouble == nil {
		var loaded []V
		loaded, trouble = l.loadOnce(ctx, wanted, age)
		for i, value := range loaded {
			values[places[i]] = value
		}
	}
	if trouble != nil {
		l.failures.Add(1)
	}
	if complete {
		return values, nil
	}
	return values, trouble
}

// loadOnce merges concurrent misses of the same ids. The first caller's leaving does not fail the others.
func (l *layer[V]) loadOnce(ctx context.Context, ids []string, age int64) ([]V, error) {
	result, err, _ := l.loading.Do(fmt.Sprintf("%d%q", age, ids), func() (any, error) {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), loadLimit)
		defer cancel()
		loaded, err := l.load(ctx, ids)
		for i, value := range loaded {
			l.put(ids[i], value, age)
		}
		return loaded, err
	})
	loaded, _ := result.([]V)
	return loaded, err
}
