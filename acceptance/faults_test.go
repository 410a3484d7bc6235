//go:build faults

package acceptance_test

import (
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"recs/internal/ops/localnode"
	"recs/internal/storage"
	"recs/internal/testkit"
)

// startThreeNodes returns the nodes of one cluster, and their URLs with commas between them.
func startThreeNodes(t *testing.T) ([]localnode.Node, string) {
	firstPort := localnode.FreePort(9500)
	firstTransportPort := firstPort + 100
	seedHosts := fmt.Sprintf(`["127.0.0.1:%d", "127.0.0.1:%d", "127.0.0.1:%d"]`,
		firstTransportPort, firstTransportPort+1, firstTransportPort+2)

	nodes := make([]localnode.Node, 3)
	urls := make([]string, len(nodes))
	var starting sync.WaitGroup
	for i := range nodes {
		nodes[i] = newNode(t, openSearch3)
		nodes[i].Port = firstPort + 10*i
		nodes[i].Settings = []string{
			fmt.Sprint("node.name: n", i),
			fmt.Sprint("transport.port: ", firstTransportPort+i),
			"cluster.initial_cluster_manager_nodes: [n0, n1, n2]",
			"discovery.seed_hosts: " + seedHosts,
		}
		starting.Go(func() { urls[i] = up(t, nodes[i]) })
	}
	starting.Wait()
	return nodes, strings.Join(urls, ",")
}

func TestFaultOneOfThreeNodesDies(t *testing.T) {
	nodes, urls := startThreeNodes(t)
	s := shopAt(t, urls)
	heal := func(node localnode.Node) {
		up(t, node)
		s.do("GET", "/_cluster/health?wait_for_status=green&wait_for_nodes=3&timeout=100s", "")
	}
	orders, lines := s.prepare(80_000, "--shards", "3", "--replicas", "1")
	s.do("GET", "/_cluster/health?wait_for_status=green&timeout=100s", "")

	imported := s.during("/_bulk", func() { kill(t, nodes[0]) }, "import", orders)
	require.Zero(t, imported.ProcessState.ExitCode(), imported.stderr.String())
	heal(nodes[0])

	s.during("-orders/_bulk", func() { kill(t, nodes[1]) }, "sync")
	s.ok("sync")
	s.checkExact(orders, lines)
	heal(nodes[1])

	s.dataDir()
	load := startSenders(s.serve())
	load.awaitMore(t, 3000)
	kill(t, nodes[2])
	load.awaitMore(t, 10_000)
	load.checkNothingLost(t, s)
	heal(nodes[2])
}

func TestFaultsOnOneNode(t *testing.T) {
	node := newNode(t, openSearch3)
	url := up(t, node)
	t.Run("restart", func(t *testing.T) { checkRestarts(t, node, url) })
	t.Run("read-only", func(t *testing.T) { checkUnwritableIndices(t, url, makeReadOnly, "events are set aside") })
	t.Run("red", func(t *testing.T) { checkUnwritableIndices(t, url, makeRed, "wait in the archive") })
	t.Run("TLS and credentials", func(t *testing.T) { checkTLSAndCredentials(t, url) })
	t.Run("snapshot and restore", func(t *testing.T) { checkSnapshotAndRestore(t, node, url) })
}

func checkRestarts(t *testing.T, node localnode.Node, url string) {
	restart := func() {
		kill(t, node)
		up(t, node)
	}
	front, _ := testkit.ElasticURL(t, url)
	s := shopAt(t, front)
	orders, lines := s.prepare(60_000)
	s.dataDir()
	load := startSenders(s.serve())
	imported := s.during("/_bulk", restart, "import", orders)
	require.Zero(t, imported.ProcessState.ExitCode(), imported.stderr.String())
	load.awaitMore(t, 500)
	load.checkNothingLost(t, s)

	requestByEngine := map[string]string{"builtin": "/_search/scroll", "transform": "/_stats"}
	for engine, request := range requestByEngine {
		s.during(request, restart, "sync", "--engine", engine, "--full")
		s.ok("sync", "--engine", engine)
		s.checkExact(orders, lines)
	}
}

// indexFault keeps an index from taking writes until it is lifted.
type indexFault func(s *shop, index string) (lift func())

func makeReadOnly(s *shop, index string) (lift func()) {
	s.do("PUT", "/"+index+"/_settings", `{"blocks.write":true}`)
	return func() { s.do("PUT", "/"+index+"/_settings", `{"blocks.write":null}`) }
}

// makeRed makes the index anew while the cluster allocates no shards.
func makeRed(s *shop, index string) (lift func()) {
	s.do("PUT", "/_cluster/settings", `{"persistent":{"cluster.routing.allocation.enable":"none"}}`)
	s.do("DELETE", "/"+index, "")
	s.do("PUT", "/"+index+"?wait_for_active_shards=0", s.printedBody("/"+index))
	return func() {
		s.do("PUT", "/_cluster/settings", `{"persistent":{"cluster.routing.allocation.enable":null}}`)
		s.do("GET", "/_cluster/health?wait_for_status=yellow", "")
	}
}

func checkUnwritableIndices(t *testing.T, url string, spoil indexFault, collectorSays string) {
	impatient := []string{"--retry-for", "2s", "--timeout", "5s"}
	s := shopAt(t, url)
	orders, lines := s.prepare(2000)
	failsThenSucceeds := func(index string, command ...string) {
		lift := spoil(s, index)
		assert.Contains(t, s.fails(exitFailed, with(command, impatient...)...), index)
		lift()
		s.ok(command...)
	}
	failsThenSucceeds(s.OrderItems(), "import", orders)
	failsThenSucceeds(s.ListsOf(storage.BoughtTogether), "sync")
	s.checkExact(orders, lines)

	s.dataDir()
	lift := spoil(s, s.UndatedEvents())
	web := s.serve(impatient...)
	web.post(`{"id":"waits","type":"cart"}`)
	eventually(t, "the collector says so", func() bool { return web.hasLogged(collectorSays) })
	lift()
	eventually(t, "the event is indexed", func() bool { return s.count(s.Events()) == 1 })
	require.Zero(t, web.end(syscall.SIGTERM))
}

func checkTLSAndCredentials(t *testing.T, url string) {
	const user, password = "shop", "p@ss/word"
	s := shopAt(t, url)
	proxy := testkit.NewProxy(t, url, true)
	proxy.Set(func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		givenUser, givenPassword, _ := r.BasicAuth()
		if givenUser != user || givenPassword != password {
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		http.StripPrefix("/search", next).ServeHTTP(w, r)
	})
	s.env["RECS_URL"] = proxy.URL + "/search"
	assert.Contains(t, s.fails(exitFailed, "setup"), "--ca-file")
	s.env["RECS_CA_FILE"] = s.pemFile("ca.pem", "CERTIFICATE", proxy.Certificate().Raw)
	assert.Contains(t, s.fails(exitFailed, "setup"), "credentials")
	s.env["RECS_USERNAME"] = user
	s.env["RECS_PASSWORD"] = password

	orders, lines := s.prepare(2000)
	s.ok("import", orders, "--sync")
	s.checkExact(orders, lines)
	s.dataDir()
	load := startSenders(s.serve())
	load.awaitMore(t, 500)
	load.checkNothingLost(t, s)
}

func checkSnapshotAndRestore(t *testing.T, node localnode.Node, url string) {
	s := shopAt(t, url)
	orders, lines := s.prepare(2000)
	s.ok("import", orders, s.file("e.jsonl", `{"query":"mug"}`), "--sync")

	repository := filepath.Join(node.Dir, "node", "snapshots")
	s.do("PUT", "/_snapshot/backup", fmt.Sprintf(`{"type":"fs","settings":{"location":%q}}`, repository))
	// Only what the manual says must be backed up.
	indices := []string{s.OrderItems(), s.Products(), s.Labels(), s.Events(), s.State()}
	snapshot := fmt.Sprintf(`{"include_global_state":false,"indices":%q}`, strings.Join(indices, ","))
	s.do("PUT", "/_snapshot/backup/one?wait_for_completion=true", snapshot)
	s.ok("teardown", "--yes")

	s.do("POST", "/_snapshot/backup/one/_restore?wait_for_completion=true", "")
	s.ok("setup")
	s.ok("sync", "--full")
	s.checkExact(orders, lines)
	assert.Equal(t, "mug:1", s.rows("searches"))
}

func TestFaultFreeSuiteOnOpenSearch2(t *testing.T) {
	runSuite(t, openSearch2)
}

func TestFaultFreeSuiteUnderTheRaceDetector(t *testing.T) {
	runSuite(t, openSearch3, "-race")
}

// runSuite runs all other tests against a new node.
func runSuite(t *testing.T, version string, flags ...string) {
	t.Helper()
	url := up(t, newNode(t, version))
	arguments := slices.Concat([]string{"test", "-count=1", "-parallel=6", "-timeout=40m"}, flags, []string{"./..."})
	command := exec.CommandContext(t.Context(), "go", arguments...)
	command.Dir = testkit.Root()
	command.Env = append(os.Environ(), "RECS_TEST_URL="+url)
	output, err := command.CombinedOutput()
	require.NoError(t, err, "%s", output)
}
