package freshness_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"recs/internal/cluster"
	"recs/internal/lists/freshness"
	"recs/internal/storage"
)

func TestEachSourceThatChangedIsNamed(t *testing.T) {
	synced := storage.Sources{Lines: cluster.Totals{Count: 3, Checksum: 3}, Settings: "s", Rules: "r", InWindow: 2}
	checkpoint := storage.Checkpoint{
		Sources:  synced,
		Credits:  storage.Credits{Lines: synced.Lines},
		SyncedAt: time.Now(),
	}
	assert.False(t, freshness.Compare(&checkpoint, synced).Any())

	for want, change := range map[string]func(*storage.Sources){
		"orders":    func(s *storage.Sources) { s.Lines.Checksum, s.InWindow = 4, 1 },
		"catalogue": func(s *storage.Sources) { s.Catalog.Target.Indices = "rebuilt" },
		"settings":  func(s *storage.Sources) { s.Settings = "other" },
		"rules":     func(s *storage.Sources) { s.Rules = "other" },
		"window":    func(s *storage.Sources) { s.InWindow = 1 },
	} {
		now := synced
		change(&now)
		assert.Equal(t, []string{want}, freshness.Compare(&checkpoint, now).Sources())
	}

	checkpoint.Credits.Lines.Count--
	assert.True(t, freshness.Compare(&checkpoint, synced).Lines,
		"a line was grouped after the credit notes were settled")
}

func TestAShopWithNothingToSyncIsNotStale(t *testing.T) {
	var never storage.Checkpoint
	assert.False(t, freshness.Compare(&never, storage.Sources{Settings: "defaults"}).Any())
	assert.True(t, freshness.Compare(&never, storage.Sources{Lines: cluster.Totals{Count: 1}}).Lines)
}
