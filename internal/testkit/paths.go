package testkit

import (
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/stretchr/testify/require"
)

// Root is a path within the checkout.
func Root(parts ...string) string {
	_, thisFile, _, _ := runtime.Caller(0)
	return filepath.Join(filepath.Dir(thisFile), "..", "..", filepath.Join(parts...))
}

// Shared is a path in the folder of public data, cases and reference tools, which is no part of the project.
// If RECS_SHARED names that folder, the path must exist. Otherwise the folder is looked for beside the checkout,
// and the test is skipped without it.
func Shared(tb testing.TB, name string) string {
	tb.Helper()
	if folder := os.Getenv("RECS_SHARED"); folder != "" {
		path := filepath.Join(folder, name)
		_, err := os.Stat(path)
		require.NoError(tb, err)
		return path
	}
	path := Root("..", "shared", name)
	if _, err := os.Stat(path); err != nil {
		tb.Skipf("this needs %s", path)
	}
	return path
}
