package platform_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"recs/internal/files/orderfile"
	"recs/internal/files/platform"
	"recs/internal/files/productfile"
)

func TestEveryKnownFileIsReadAndNamesOnlyRolesThatExist(t *testing.T) {
	paths, err := filepath.Glob("known/*")
	require.NoError(t, err)
	roles := map[string][]string{
		platform.Orders:   orderfile.Vocabulary.RoleNames(),
		platform.Products: productfile.Vocabulary.RoleNames(),
	}
	var count int
	for _, path := range paths {
		text, err := os.ReadFile(path)
		require.NoError(t, err)
		exports, err := platform.Parse(text)
		require.NoError(t, err, path)
		count += len(exports)
		for _, export := range exports {
			for role := range export.Roles {
				assert.Contains(t, roles[export.Kind], role, path)
			}
		}
	}
	assert.Len(t, platform.Known(), count)
}

func TestAFaultyFileIsRefusedWithItsCause(t *testing.T) {
	const start = "name: Till\norders:\n  - signature: [Bon]\n"
	for text, want := range map[string]string{
		"": "needs a name",
		"name: Till\norders: [{columns: {a: b}}]":   "export 1 under orders: it needs a signature",
		start + "    colums: {order: Bon}":          "field colums not found",
		start + "    values: {status: {x: y}}":      "status has values, but no column",
		start + "    patterns: {order: 'no group'}": "with a group",
	} {
		_, err := platform.Parse([]byte(text))
		assert.ErrorContains(t, err, want, text)
	}
}
