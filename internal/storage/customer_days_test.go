package storage

import (
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"recs/internal/events/event"
)

func TestADaysCustomersAreCutIntoPartsThatFitARequest(t *testing.T) {
	for _, customers := range []int{0, 1, keysPerPart, 2*keysPerPart + 1} {
		day := CustomerDay{Events: 7}
		for i := range customers {
			day.Customers = append(day.Customers, event.Key(i)<<40)
		}
		var read []event.Key
		parts := day.parts("generation")
		for _, part := range parts {
			source, err := json.Marshal(part)
			require.NoError(t, err)
			assert.Less(t, len(source), 1<<20)
			assert.Len(t, parts, part.Parts)
			part.eachCustomer(func(key event.Key) { read = append(read, key) })
		}
		assert.NotEmpty(t, parts)
		assert.Equal(t, day.Customers, read)
	}
}
