package upgrade

import (
	"bytes"
	"context"
	"encoding/gob"
	"errors"
	"testing"
	"time"

	"github.com/klauspost/compress/s2"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"recs/internal/cluster"
	"recs/internal/events/event"
	"recs/internal/lists/assortment"
	"recs/internal/lists/basket"
	"recs/internal/privacy/pseudonym"
	"recs/internal/storage"
)

func TestANewInstallationCountsEveryMigrationAsDone(t *testing.T) {
	assert.Len(t, Migrations(storage.NewShop(nil, "shop")), storage.Migrations)
}

func TestMigratingAnEventTwiceChangesItOnce(t *testing.T) {
	e := storage.StoredEvent{Stamp: 99}
	e.Reset()
	e.Location = event.Location{ID: "e1", Partition: event.Undated}
	e.CustomerID = "ada@example.org"
	e.Query = "for bob@example.org"
	e.Visit = 1
	key := pseudonym.NewKey()

	assert.True(t, migrateEvent(&e, key))
	assert.NotContains(t, string(storage.AppendEvent(nil, &e.Event)), "example.org")
	assert.True(t, e.IsPublic(), "it was collected")
	assert.Equal(t, e.VisitKey(), e.Visit)
	assert.Equal(t, event.NoKey, e.Search, "its shop indexed no searches")
	assert.False(t, migrateEvent(&e, key))
}

// fakePartition holds events, and is its own writer, which notes each call.
type fakePartition struct {
	events   []storage.StoredEvent
	flushErr error
	calls    []string
}

func (f *fakePartition) Refresh(context.Context) error { return nil }

func (f *fakePartition) Each(_ context.Context, _ cluster.Query, visit func(*storage.StoredEvent) error) error {
	for _, stored := range f.events {
		if err := visit(&stored); err != nil {
			return err
		}
	}
	return nil
}

func (f *fakePartition) NewWriter(context.Context, storage.Outcomes) storage.EventWriter { return f }

func (f *fakePartition) Put(e *event.Event, _ int64) error {
	f.calls = append(f.calls, "put the successor of "+e.GivenID)
	return nil
}

func (f *fakePartition) Create(*event.Event, int64) error { return errors.ErrUnsupported }

func (f *fakePartition) Remove(location event.Location, _ int64) error {
	f.calls = append(f.calls, "remove "+location.ID)
	return nil
}

func (f *fakePartition) Flush() error {
	f.calls = append(f.calls, "flush")
	return f.flushErr
}

func (f *fakePartition) Close() {}

func eventOfFormat1(id, customer string) storage.StoredEvent {
	stored := storage.StoredEvent{Stamp: 99}
	stored.Reset()
	stored.Location = event.Location{ID: id, Partition: event.Undated}
	stored.SessionID = "s1"
	stored.CustomerID = customer
	return stored
}

func TestAnEventIsRemovedOnlyOnceItsSuccessorIsStored(t *testing.T) {
	tombstones := storage.Tombstones{Key: pseudonym.NewKey()}
	tombstones.Forget("bob", false)
	migrated := eventOfFormat1("done", "ada")
	migrateEvent(&migrated, tombstones.Key)
	events := []storage.StoredEvent{eventOfFormat1("old", "ada"), migrated, eventOfFormat1("forgotten", "bob")}

	partition := &fakePartition{events: events}
	require.NoError(t, rewritePartition(t.Context(), partition, &tombstones))
	want := []string{"put the successor of old", "flush", "remove old", "remove forgotten", "flush"}
	assert.Equal(t, want, partition.calls)

	failing := &fakePartition{events: events, flushErr: errors.New("the cluster is down")}
	require.ErrorIs(t, rewritePartition(t.Context(), failing, &tombstones), failing.flushErr)
	assert.Equal(t, []string{"put the successor of old", "flush"}, failing.calls)
}

func TestTheDigestOfProductsIsRead(t *testing.T) {
	// The names are format 1's, and a field that it had besides them is passed over.
	type item struct {
		ID, Category string
		Ordered      bool
		LastSale     basket.Sale
		Sales, Views int64
	}
	sale := basket.Sale{Seller: "S1", Time: 5}
	old := []item{{ID: "mug", Category: "kitchen", Ordered: true, LastSale: sale, Sales: 7, Views: 1}}
	var encoded bytes.Buffer
	require.NoError(t, gob.NewEncoder(&encoded).Encode(old))

	products, err := productDigest1{Items: s2.Encode(nil, encoded.Bytes())}.decode()
	require.NoError(t, err)
	want := &assortment.Item{ID: "mug", Category: "kitchen", Ordered: true, LastSale: sale, Sales: 7, Popularity: 7}
	assert.Equal(t, want, products.Items["mug"])

	_, err = productDigest1{Items: s2.Encode(nil, []byte("damaged"))}.decode()
	assert.Error(t, err)
}

func TestConvertedProgressLeavesAllTheWorkToTheNextSync(t *testing.T) {
	checkpoint := storage.Checkpoint{Grouping: storage.Grouping{Method: "any"}}
	progress1{Mark: 40, Lists: 3, GroupedAt: time.Unix(1, 0)}.applyTo(&checkpoint)
	assert.Equal(t, storage.Grouping{Watermark: 40, At: time.Unix(1, 0)}, checkpoint.Grouping)
	assert.Equal(t, storage.Publication{Paired: 3}, checkpoint.Published[storage.BoughtTogether])
}
