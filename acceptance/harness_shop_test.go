package acceptance_test

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"recs/internal/testkit"
	"recs/internal/testkit/standin"
)

// shop is a scratch prefix, a folder, and the variables that commands run with.
type shop struct {
	testkit.Site
	t   *testing.T
	dir string
	env map[string]string
	// standin is nil unless it is what gives the shop its transforms.
	standin *standin.Server
	// ownProcesses runs each command in a process that has only the shop's variables.
	ownProcesses bool
}

// offlineShop has no cluster to reach.
func offlineShop(t *testing.T) *shop {
	t.Helper()
	dir := t.TempDir()
	s := &shop{
		t:   t,
		dir: dir,
		env: map[string]string{"HOME": dir, "RECS_URL": testkit.DeadURL(t), "RECS_REJECTS_DIR": dir},
	}
	s.configure("")
	return s
}

func shopAt(t *testing.T, url string) *shop {
	t.Helper()
	s := offlineShop(t)
	s.Site = testkit.Scratch(t, url)
	s.env["RECS_URL"] = url
	s.env["RECS_PREFIX"] = s.Prefix
	return s
}

// newShop is on the tests' cluster, with the builtin engine.
func newShop(t *testing.T) *shop {
	t.Helper()
	s := shopAt(t, testkit.URL(t))
	s.env["RECS_ENGINE"] = "builtin"
	return s
}

// elasticShop is on a cluster with transforms and enrich.
func elasticShop(t *testing.T, engine string) *shop {
	t.Helper()
	url, front := testkit.ElasticURL(t, testkit.URL(t))
	s := shopAt(t, url)
	s.env["RECS_ENGINE"] = engine
	s.standin = front
	s.setNudgedDelay(shortDelay)
	return s
}

// shortDelay is how long the stand-in lets a sync wait for its newest lines, in place of the first pivot's 3 s.
// It is longer than a sync's pause between two looks, so that a sync still meets checkpoints that fall short.
const shortDelay = 400 * time.Millisecond

// keepWholeDelay is for tests of how lines reach the first pivot.
func (s *shop) keepWholeDelay() {
	s.setNudgedDelay(0)
}

func (s *shop) setNudgedDelay(delay time.Duration) {
	if s.standin != nil {
		s.standin.Change(func(front *standin.Server) { front.NudgedDelay = delay })
	}
}

// bothEngines runs a scenario in a new shop for each engine. It makes the test parallel.
func bothEngines(t *testing.T, scenario func(*testing.T, *shop)) {
	t.Helper()
	t.Parallel()
	t.Run("builtin", func(t *testing.T) {
		t.Parallel()
		scenario(t, newShop(t))
	})
	t.Run("transform", func(t *testing.T) {
		t.Parallel()
		scenario(t, elasticShop(t, "transform"))
	})
}

// needStandin is for faults that a real Elasticsearch cannot be made to have.
func (s *shop) needStandin(change func(*standin.Server)) {
	if s.standin == nil {
		s.t.Skip("only the stand-in can be made to do this")
	}
	s.standin.Change(change)
}

// proxied sends the shop's commands through a proxy from now on.
func (s *shop) proxied() *testkit.Proxy {
	proxy := testkit.NewProxy(s.t, s.env["RECS_URL"], false)
	s.env["RECS_URL"] = proxy.URL
	return proxy
}

// file writes a file in the shop's folder, and returns its path.
func (s *shop) file(name, content string) string {
	path := filepath.Join(s.dir, name)
	require.NoError(s.t, os.MkdirAll(filepath.Dir(path), 0o700))
	require.NoError(s.t, os.WriteFile(path, []byte(content), 0o600))
	return path
}

// configure replaces the shop's recs.yaml.
func (s *shop) configure(yaml string) {
	s.env["RECS_CONFIG"] = s.file("recs.yaml", yaml)
}

// dataDir gives the shop's commands the data folder "data" from now on, and returns its path.
func (s *shop) dataDir() string {
	dir := filepath.Join(s.dir, "data")
	s.env["RECS_DATA_DIR"] = dir
	return dir
}
