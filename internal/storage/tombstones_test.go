package storage_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"recs/internal/lists/basket"
	"recs/internal/privacy/pseudonym"
	"recs/internal/storage"
)

func TestAForgottenCustomerIsKnownInEveryDisguise(t *testing.T) {
	tombstones := storage.Tombstones{Key: pseudonym.NewKey()}
	tombstones.Forget("Ada@example.org", false)
	tombstones.Forget("staff", true)

	const address = "ada@example.org"
	for _, disguise := range []string{address, pseudonym.Digest(address), tombstones.Key.Pseudonym(address)} {
		assert.True(t, tombstones.IsForgotten(disguise))
		assert.Empty(t, tombstones.OrderCustomer(disguise))
	}
	assert.False(t, tombstones.IsForgotten(""))
	assert.Equal(t, basket.ExcludedCustomer, tombstones.OrderCustomer("staff"))
	assert.Equal(t, []string{"7"}, tombstones.Remembered([]string{"staff", "7", address}))
}

func TestADeletionCoversOnlyWhatWasReceivedBeforeIt(t *testing.T) {
	at := time.UnixMilli
	var tombstones storage.Tombstones
	tombstones.Delete(storage.Deletion{Since: at(10), Until: at(20), At: at(100)})
	assert.True(t, tombstones.IsDeleted(10, 100))
	assert.False(t, tombstones.IsDeleted(20, 100))
	assert.False(t, tombstones.IsDeleted(9, 100))
	assert.False(t, tombstones.IsDeleted(10, 101))

	tombstones.Delete(storage.Deletion{Until: at(15), At: at(200)})
	assert.Len(t, tombstones.Deletions, 2)
	tombstones.Delete(storage.Deletion{Until: at(30), At: at(300)})
	assert.Len(t, tombstones.Deletions, 1, "retention does not pile them up")
	assert.True(t, tombstones.IsDeleted(1, 300))
}

func TestACustomerWhomFormat1ForgotStaysExcluded(t *testing.T) {
	var tombstones storage.Tombstones
	tombstones.Forget("staff", false)
	tombstones.ExcludeForgotten([]string{"staff", "remembered"})

	assert.Equal(t, basket.ExcludedCustomer, tombstones.OrderCustomer("staff"))
	assert.Equal(t, "remembered", tombstones.OrderCustomer("remembered"))
}
