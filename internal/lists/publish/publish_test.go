package publish_test

import (
	"context"
	"maps"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"recs/internal/lists/diskcache"
	"recs/internal/lists/publish"
	"recs/internal/lists/rank"
	"recs/internal/storage"
)

type fakeIndex struct {
	digests       map[string]storage.ListDigest
	writes, reads int
}

func (x *fakeIndex) FreshFingerprint(context.Context) (storage.Fingerprint, error) {
	var fingerprint storage.Fingerprint
	fingerprint.Count = int64(len(x.digests))
	fingerprint.Checksum = float64(x.writes)
	return fingerprint, nil
}

func (x *fakeIndex) Digests(context.Context) (map[string]storage.ListDigest, error) {
	x.reads++
	return maps.Clone(x.digests), nil
}

func (x *fakeIndex) Write(_ context.Context, lists func(func(storage.List) bool), gone []string) error {
	for list := range lists {
		x.digests[list.Product] = storage.DigestOfList(storage.AppendList(nil, list))
		x.writes++
	}
	for _, product := range gone {
		delete(x.digests, product)
	}
	return nil
}

func TestOnlyWhatDiffersIsWritten(t *testing.T) {
	index := &fakeIndex{digests: make(map[string]storage.ListDigest)}
	publisher := publish.Publisher{Index: index, Cache: diskcache.Folder{Path: t.TempDir()}.File("lists")}
	publishAs := func(generation string, lists publish.Table) publish.Plan {
		fingerprint, _ := index.FreshFingerprint(t.Context())
		current := diskcache.Key{Index: fingerprint, Generation: generation}
		plan, err := publisher.Compare(t.Context(), current, lists, nil)
		require.NoError(t, err)
		_, err = publisher.Apply(t.Context(), plan, generation)
		require.NoError(t, err)
		return plan
	}
	once, twice := []rank.Entry{rank.Counted("X", 1)}, []rank.Entry{rank.Counted("X", 2)}
	publishAs("ours", publish.Table{"A": once, "B": once, "C": once, "D": once})

	plan := publishAs("ours", publish.Table{"A": once, "B": twice, "C": nil})
	assert.ElementsMatch(t, []string{"B", "C"}, plan.Differing)
	assert.Equal(t, []string{"D"}, plan.Gone)
	assert.Equal(t, []int{4, 2, 2}, []int{plan.PairedBefore, plan.Paired, plan.Unpaired})
	assert.Zero(t, index.reads, "the cache knew what was stored")

	assert.Zero(t, publishAs("another machine's", publish.Table{"A": once, "B": twice, "C": nil}).Changes())
	assert.Equal(t, 1, index.reads)
}
