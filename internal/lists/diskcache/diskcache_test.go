package diskcache_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"recs/internal/lists/diskcache"
)

func TestACopyIsUsedOnlyWholeAndUnderItsKey(t *testing.T) {
	folder := diskcache.Folder{Path: filepath.Join(t.TempDir(), "shop")}
	key := diskcache.Key{Generation: "first"}
	saved := make([]int, 100_000)
	saved[len(saved)-1] = 7
	folder.File("orders").Save(t.Context(), key, diskcache.Whole("name"), diskcache.Chunked(&saved))

	var name string
	var loaded []int
	load := func(from diskcache.Folder, key diskcache.Key) bool {
		return from.File("orders").Load(key, diskcache.Whole(&name), diskcache.Chunked(&loaded))
	}
	require.True(t, load(folder, key))
	assert.Equal(t, "name", name)
	assert.Equal(t, saved, loaded)
	assert.False(t, load(folder, diskcache.Key{Generation: "second"}))
	assert.False(t, load(diskcache.Folder{Path: folder.Path, Distrust: true}, key))
	assert.False(t, load(diskcache.Folder{}, key))

	files, err := filepath.Glob(filepath.Join(folder.Path, "*"))
	require.NoError(t, err)
	require.Len(t, files, 1)
	require.NoError(t, os.Truncate(files[0], 70_000))
	assert.False(t, load(folder, key))
}
