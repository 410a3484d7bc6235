// Package acceptance_test uses recs as its users do: through its commands, against a real cluster.
//
// The files named harness_* hold what the tests share. A test begins with a shop (harness_shop_test.go), runs commands
// in it (harness_command_test.go), and looks at what they stored (harness_cluster_test.go). The folder journeys holds
// whole stories as scripts.
package acceptance_test

import (
	"os"
	"path/filepath"
	"testing"

	"recs/internal/cli"
)

// builtBinary, if set, runs every command in place of the code that the tests were compiled with.
var builtBinary = os.Getenv("RECS_TEST_BINARY")

// TestMain lets the test binary stand for recs, for tests that need it in a process of its own.
func TestMain(m *testing.M) {
	if filepath.Base(os.Args[0]) == "recs" {
		os.Exit(cli.Main())
	}
	os.Exit(m.Run())
}
