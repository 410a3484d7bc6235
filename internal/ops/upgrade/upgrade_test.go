package upgrade

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"recs/internal/events/event"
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
