package testkit

import (
	"os"
	"testing"
)

// Need skips a test if err says that it lacks something, except in CI, where the test fails.
func Need(tb testing.TB, what string, err error) {
	tb.Helper()
	if err == nil {
		return
	}
	if os.Getenv("CI") != "" {
		tb.Fatalf("CI needs %s: %v", what, err)
	}
	tb.Skipf("this needs %s: %v", what, err)
}
