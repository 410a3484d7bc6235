package storage

import (
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"recs/internal/base/period"
	"recs/internal/events/event"
)

func TestADaysCustomersAreCutIntoPartsThatFitARequest(t *testing.T) {
	for _, customers := range []int{0, 1, keysPerPart, 2*keysPerPart + 1} {
		day := CustomerDay{Events: 7}
		var keys []event.Key
		for i := range customers {
			keys = append(keys, event.Key(i)<<40)
			day.Customers = append(day.Customers, Presence{Customer: keys[i]})
		}
		var read []event.Key
		parts := day.parts("generation")
		for _, part := range parts {
			source, err := json.Marshal(part)
			require.NoError(t, err)
			assert.Less(t, len(source), 1<<20)
			assert.Len(t, parts, part.Parts)
			part.eachCustomer(day.Day, period.Period{}, func(key event.Key) { read = append(read, key) })
		}
		assert.NotEmpty(t, parts)
		assert.Equal(t, keys, read)
	}
}
