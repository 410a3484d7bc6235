//go:build faults

package acceptance_test

import (
	"context"
	"os"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"recs/internal/ops/localnode"
)

const (
	openSearch2 = "2.19.1"
	openSearch3 = "3.5.0"
)

// newNode is a node of the test's own, with a 1 GB heap. It shares the local node's installation.
func newNode(t *testing.T, version string) localnode.Node {
	t.Helper()
	// Not t.TempDir, which the node's user cannot enter when the tests run as root.
	dir, err := os.MkdirTemp("", "recs-node-") //nolint:usetesting // See above.
	require.NoError(t, err)
	require.NoError(t, os.Chmod(dir, 0o755))
	node := localnode.Node{Dir: dir, Version: version, Programs: localnode.Default(os.Getenv).Dir, Heap: "1g"}
	t.Cleanup(func() {
		require.NoError(t, node.Signal(context.Background(), syscall.SIGKILL))
		require.NoError(t, os.RemoveAll(dir))
	})
	return node
}

// up starts a node and returns its URL. It may be called from any goroutine.
func up(t *testing.T, node localnode.Node) string {
	t.Helper()
	url, err := node.Up(t.Context())
	assert.NoError(t, err)
	return url
}

func kill(t *testing.T, node localnode.Node) {
	t.Helper()
	assert.NoError(t, node.Signal(t.Context(), syscall.SIGKILL))
}

// during runs a command to its end, and lets trouble strike once the command has sent some requests that hold a text.
func (s *shop) during(text string, trouble func(), arguments ...string) *process {
	p := s.start(with(arguments, "--verbose")...)
	isUnderWay := func() bool { return strings.Count(p.stderr.String(), text) >= 2 }
	// This asks more often than eventually does, or a short stage would be over before the trouble.
	require.Eventually(s.t, isUnderWay, 2*time.Minute, 50*time.Millisecond, "the command never got under way")
	trouble()
	p.awaitExit()
	return p
}

// prepare imports the catalogue, and generates orders whose number of lines it returns.
func (s *shop) prepare(orders int, flags ...string) (path string, lines int64) {
	s.ok(with([]string{"import", s.generateProducts()}, flags...)...)
	path = s.generateOrders(orders)
	return path, s.ok("import", path, "--dry-run").Get("read").Int()
}

// checkExact holds the stored lists, and those in the products, to what the file alone gives.
func (s *shop) checkExact(orders string, lines int64) {
	export := s.run("export", "--file", orders, "--no-fallback", "--limit", "20").stdout
	want := make(map[string]string)
	for line := range strings.Lines(export) {
		list := spelt(gjson.Get(line, "recommendations"))
		if list != "" {
			want[gjson.Get(line, "product_id").Str] = list
		}
	}
	require.EqualValues(s.t, lines, s.count(s.OrderItems()))
	require.Equal(s.t, want, s.lists())
	require.Equal(s.t, want, s.listsIn(s.Products()))
}
