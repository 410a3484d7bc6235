package normalize

import (
	"fmt"
	"strings"

	"github.com/tidwall/gjson"

	"recs/internal/base/rawjson"
)

// maxSharedBytes bounds what is copied to each member of a batch.
const maxSharedBytes = 1 << 10

// sharedValue is what a batch says once for all its members.
type sharedValue struct {
	field field
	key   string
	value gjson.Result
}

func batchOf(members gjson.Result) contents {
	within := contents{isBatch: true}
	for _, member := range members.ForEach {
		within.batch = append(within.batch, member.Raw)
	}
	return within
}

// share gives a value, under a key, to each member that lacks its field.
func (c *contents) share(f field, key string, value gjson.Result) {
	if text(value) != "" {
		c.shared = append(c.shared, sharedValue{field: f, key: key, value: value})
	}
}

func (c *contents) checkShared() error {
	for _, shared := range c.shared {
		if len(shared.value.Raw) > maxSharedBytes {
			return fmt.Errorf("the batch's %s is longer than the limit of %d bytes", shared.key, maxSharedBytes)
		}
	}
	return nil
}

// complete is a member with the shared values that it lacks, so that it can be archived and read alone.
func (n *Normalizer) complete(member string, shared []sharedValue) string {
	if len(shared) == 0 || !strings.HasPrefix(member, "{") {
		return member
	}
	r := &n.record
	r.read(gjson.Parse(member), n.formats.keys)
	if mapper := n.formats.mapperOf(r); mapper != nil {
		mapper.mapFields(r)
	}
	completed := rawjson.NewObject(nil)
	completed.CopyFields(member, func(key string) bool {
		// A key must not stand twice, as it would where the member has it with a null.
		return !isSharedInPlaceOf(key, r, shared)
	})
	for _, given := range shared {
		if !r.valueOf(given.field).Exists() {
			completed.Raw(given.key, given.value.Raw)
		}
	}
	return string(completed.Close())
}

func isSharedInPlaceOf(key string, member *record, shared []sharedValue) bool {
	for _, given := range shared {
		if given.key == key && !member.valueOf(given.field).Exists() {
			return true
		}
	}
	return false
}
