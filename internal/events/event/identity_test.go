package event_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"recs/internal/events/event"
)

const march = 1772442000000

func TestEachDifferenceMakesAnotherEvent(t *testing.T) {
	identities := []event.Identity{
		{GivenID: "1"},
		{GivenID: "1", SessionID: "a"},
		{GivenID: "1a"},
		{GivenID: "1", SessionID: "a", Time: march},
		{GivenID: "1", SessionID: "a", Time: 12},
		{Record: `{"query":"a"}`, Occurrence: 1},
		{Record: `{"query":"a"}`, Occurrence: 2},
		{Record: `{"query":"a"}`, Time: march, TimeFromEnvelope: true},
		{Record: `{"query":"a"}`, Time: march + 1, TimeFromEnvelope: true},
		{Record: `{"query":"a","ts":1}`, Time: march},
		{Record: `{"query":"b","ts":1}`, Time: march},
	}
	ids := make(map[string]bool)
	for _, identity := range identities {
		ids[identity.DocumentID()] = true
	}
	assert.Len(t, ids, len(identities))
}

func TestWhatDoesNotMakeAnotherEvent(t *testing.T) {
	withID := event.Identity{GivenID: "1", Record: `{"id":1}`, Occurrence: 1}
	edited := event.Identity{GivenID: "1", Record: `{"id":1,"type":"cart"}`, Occurrence: 2}
	assert.Equal(t, withID.DocumentID(), edited.DocumentID())

	dated := event.Identity{Record: `{"query":"a","ts":1}`, Time: march, Occurrence: 1}
	respaced := event.Identity{Record: `{ "query": "a", "ts": 1 }`, Time: march + 3_600_000, SessionID: "s"}
	assert.Equal(t, dated.DocumentID(), respaced.DocumentID(), "white space, a time zone or a mapping")
}

func TestEveryDocumentOfFormat1IsFoundAgain(t *testing.T) {
	const hashShaped = "Zx8_k2LmQ0pR4tVw9YbC"
	// Format 1 stored a record without an id under its hash, which is the id of a dated one still.
	hashed := (&event.Identity{Record: `{"query":"a"}`, Time: march}).DocumentID()
	for _, c := range []struct {
		identity   event.Identity
		storedID   string
		storedTime int64
	}{
		{event.Identity{GivenID: "1", SessionID: "s", Time: march}, "1", march},
		{event.Identity{GivenID: "1"}, "1", 0},
		{event.Identity{GivenID: "1", Time: 12}, "1", 0},
		{event.Identity{GivenID: hashShaped, Time: march}, hashShaped, march},
		{event.Identity{Record: `{"query":"a"}`, Time: march}, hashed, march},
		{event.Identity{Record: `{"query":"a"}`, Time: march, TimeFromEnvelope: true}, hashed, march},
		{event.Identity{Record: `{"query":"a"}`, Occurrence: 5}, hashed, 0},
	} {
		migrated := event.MigrateID(c.storedID, c.identity.SessionID, c.storedTime)
		assert.Equal(t, migrated, event.MigrateID(migrated, c.identity.SessionID, c.storedTime))
		if c.identity.MigratedID() == "" {
			assert.Equal(t, migrated, c.identity.DocumentID(), "%+v", c)
		} else {
			assert.Equal(t, migrated, c.identity.MigratedID(), "%+v", c)
			assert.NotEqual(t, migrated, c.identity.DocumentID(), "%+v", c)
		}
	}
}
