package event

import (
	"encoding/base64"
	"encoding/binary"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/zeebo/xxh3"
)

// idBytes make an id of 20 characters, which a cluster stores in binary.
const idBytes = 15

// Identity is what tells a record's event from all others. Two records are one event only if they agree in
// id, session and time, or, with no id, in everything, a time included.
type Identity struct {
	// GivenID is the record's own id, if it has one.
	GivenID   string
	SessionID string
	// Time is the one that the record claims, believed or not, in epoch milliseconds. It is 0 for none.
	Time int64
	// TimeFromEnvelope says that the time stands outside Record.
	TimeFromEnvelope bool
	Record           string
	// Occurrence tells apart the records that have neither id nor time, each of which is a new event.
	Occurrence uint64
}

// DocumentID is the id under which the event is stored.
func (i *Identity) DocumentID() string {
	switch {
	case i.GivenID != "":
		return combine(i.GivenID, i.SessionID, uint64(i.Time))
	case i.Time == 0:
		return combine(i.recordHash(), "", i.Occurrence)
	case i.TimeFromEnvelope:
		return combine(i.recordHash(), "", uint64(i.Time))
	}
	return i.recordHash()
}

// MigratedID is the id that the event has if format 1 stored it and MigrateID has been applied since.
// It is empty where that is DocumentID, which is wherever the stored document said enough to work that out.
func (i *Identity) MigratedID() string {
	switch {
	case i.GivenID == "" && (i.Time == 0 || i.TimeFromEnvelope):
		return i.recordHash()
	case looksHashed(i.GivenID):
		return i.GivenID
	case i.GivenID != "" && i.Time != 0 && !Plausible(i.Time):
		return combine(i.GivenID, i.SessionID, 0)
	}
	return ""
}

// MigrateID is the id for a document that format 1 stored under its record's own id, or under its hash.
// time is 0 for an undated event. Migrating an id a second time leaves it as it is.
func MigrateID(storedID, sessionID string, time int64) string {
	if looksHashed(storedID) {
		return storedID
	}
	return combine(storedID, sessionID, uint64(time))
}

// ItemID is the id of the event that one item of another becomes. The first item keeps the event's id.
func ItemID(eventID string, item int) string {
	if item == 0 {
		return eventID
	}
	return combine(eventID, "", uint64(item))
}

func looksHashed(id string) bool {
	if len(id) != base64.RawURLEncoding.EncodedLen(idBytes) {
		return false
	}
	_, err := base64.RawURLEncoding.DecodeString(id)
	return err == nil
}

// recordHash ignores white space, which the archive does not keep.
func (i *Identity) recordHash() string {
	compact := jsontext.Value(i.Record)
	// A record that cannot be compacted is hashed as it is.
	_ = compact.Compact()
	return encodeID(xxh3.Hash128(compact))
}

func combine(key, sessionID string, number uint64) string {
	var buffer [128]byte
	text := binary.BigEndian.AppendUint64(buffer[:0], number)
	text = binary.AppendUvarint(text, uint64(len(key)))
	text = append(text, key...)
	text = append(text, sessionID...)
	return encodeID(xxh3.Hash128(text))
}

func encodeID(hash xxh3.Uint128) string {
	bytes := hash.Bytes()
	return base64.RawURLEncoding.EncodeToString(bytes[:idBytes])
}
