//go:build faults

package acceptance_test

import (
	"context"
	"encoding/pem"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"recs/internal/ops/localnode"
	"recs/internal/storage"
	"recs/internal/testkit"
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

// during runs a command, and lets trouble strike once the command has sent some requests that hold a text.
func (s *shop) during(text string, trouble func(), arguments ...string) *process {
	p := s.start(append(arguments, "--verbose")...)
	eventually(s.t, "the command is under way", func() bool { return strings.Count(p.stderr.String(), text) >= 2 })
	trouble()
	_ = p.Wait()
	return p
}

// checkExact holds the stored lists, and those in the products, to what the file alone gives.
func (s *shop) checkExact(orders string, lines int64) {
	want := map[string]string{}
	for line := range strings.Lines(s.run("export", "--file", orders, "--no-fallback", "--limit", "20").stdout) {
		if list := spelt(gjson.Get(line, "recommendations")); list != "" {
			want[gjson.Get(line, "product_id").Str] = list
		}
	}
	require.EqualValues(s.t, lines, s.count(s.OrderItems()))
	require.Equal(s.t, want, s.lists())
	require.Equal(s.t, want, s.listsIn(s.Products()))
}

// prepare imports the catalogue, and generates orders whose number of lines it returns.
func (s *shop) prepare(orders int, flags ...string) (path string, lines int64) {
	s.ok(append([]string{"import", s.generate("products.csv", sampleShop.WriteProducts)}, flags...)...)
	path = s.generateOrders(orders)
	return path, s.ok("import", path, "--dry-run").Get("read").Int()
}

func TestFaultOneOfThreeNodesDies(t *testing.T) {
	var nodes [3]localnode.Node
	var urls [3]string
	base := localnode.FreePort(9500)
	var starting sync.WaitGroup
	for i := range nodes {
		nodes[i] = newNode(t, "3.5.0")
		nodes[i].Port = base + 10*i
		nodes[i].Settings = []string{
			fmt.Sprint("node.name: n", i), fmt.Sprint("transport.port: ", base+100+i), "cluster.initial_cluster_manager_nodes: [n0, n1, n2]",
			fmt.Sprintf("discovery.seed_hosts: [\"127.0.0.1:%d\", \"127.0.0.1:%d\", \"127.0.0.1:%d\"]", base+100, base+101, base+102),
		}
		starting.Go(func() { urls[i] = up(t, nodes[i]) })
	}
	starting.Wait()
	s := shopAt(t, strings.Join(urls[:], ","))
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
	node := newNode(t, "3.5.0")
	url := up(t, node)
	restart := func() { kill(t, node); up(t, node) }

	t.Run("restart", func(t *testing.T) {
		front, _ := testkit.ElasticURL(t, url)
		s := shopAt(t, front)
		orders, lines := s.prepare(60_000)
		s.dataDir()
		load := startSenders(s.serve())
		imported := s.during("/_bulk", restart, "import", orders)
		require.Zero(t, imported.ProcessState.ExitCode(), imported.stderr.String())
		load.awaitMore(t, 500)
		load.checkNothingLost(t, s)
		for engine, stage := range map[string]string{"builtin": "/_search/scroll", "transform": "/_stats"} {
			s.during(stage, restart, "sync", "--engine", engine, "--full")
			s.ok("sync", "--engine", engine)
			s.checkExact(orders, lines)
		}
	})

	blocks := map[string]func(s *shop, index string) (lift func()){
		"read-only": func(s *shop, index string) func() {
			s.do("PUT", "/"+index+"/_settings", `{"blocks.write":true}`)
			return func() { s.do("PUT", "/"+index+"/_settings", `{"blocks.write":null}`) }
		},
		"red": func(s *shop, index string) func() {
			s.do("PUT", "/_cluster/settings", `{"persistent":{"cluster.routing.allocation.enable":"none"}}`)
			s.do("DELETE", "/"+index, "")
			for _, request := range s.ok("setup", "--print").Array() {
				if request.Get("path").Str == "/"+index {
					s.do("PUT", "/"+index+"?wait_for_active_shards=0", request.Get("body").Raw)
				}
			}
			return func() {
				s.do("PUT", "/_cluster/settings", `{"persistent":{"cluster.routing.allocation.enable":null}}`)
				s.do("GET", "/_cluster/health?wait_for_status=yellow", "")
			}
		},
	}
	for name, block := range blocks {
		t.Run(name, func(t *testing.T) {
			s := shopAt(t, url)
			orders, lines := s.prepare(2000)
			for _, command := range []struct {
				index     string
				arguments []string
			}{{s.OrderItems(), []string{"import", orders}}, {s.ListsOf(storage.BoughtTogether), []string{"sync"}}} {
				lift := block(s, command.index)
				assert.Contains(t, s.fails(1, append(command.arguments, "--retry-for", "2s", "--timeout", "5s")...), command.index)
				lift()
				s.ok(command.arguments...)
			}
			s.checkExact(orders, lines)

			s.dataDir()
			lift := block(s, s.UndatedEvents())
			web := s.serve("--retry-for", "2s", "--timeout", "5s")
			require.Equal(t, http.StatusOK, web.call("POST", "/v1/events", `{"id":"waits","type":"cart"}`).status)
			eventually(t, "the collector says so", func() bool { return strings.Contains(web.stderr.String(), "wait in the archive") })
			lift()
			eventually(t, "the event is indexed", func() bool { return s.count(s.Events()) == 1 })
			require.Zero(t, web.end(syscall.SIGTERM))
		})
	}

	t.Run("TLS and credentials", func(t *testing.T) {
		s, proxy := shopAt(t, url), testkit.NewProxy(t, url, true)
		proxy.Set(func(w http.ResponseWriter, r *http.Request, next http.Handler) {
			if user, password, _ := r.BasicAuth(); user != "shop" || password != "p@ss/word" {
				w.WriteHeader(http.StatusUnauthorized)
				return
			}
			http.StripPrefix("/search", next).ServeHTTP(w, r)
		})
		s.env["RECS_URL"] = proxy.URL + "/search"
		assert.Contains(t, s.fails(1, "setup"), "--ca-file")
		s.env["RECS_CA_FILE"] = s.file("ca.pem", string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: proxy.Certificate().Raw})))
		assert.Contains(t, s.fails(1, "setup"), "credentials")
		s.env["RECS_USERNAME"], s.env["RECS_PASSWORD"] = "shop", "p@ss/word"
		orders, lines := s.prepare(2000)
		s.ok("import", orders, "--sync")
		s.checkExact(orders, lines)
		s.dataDir()
		load := startSenders(s.serve())
		load.awaitMore(t, 500)
		load.checkNothingLost(t, s)
	})

	t.Run("snapshot and restore", func(t *testing.T) {
		s := shopAt(t, url)
		orders, lines := s.prepare(2000)
		s.ok("import", orders, s.file("e.jsonl", `{"query":"mug"}`), "--sync")
		s.do("PUT", "/_snapshot/backup", fmt.Sprintf(`{"type":"fs","settings":{"location":%q}}`, filepath.Join(node.Dir, "node", "snapshots")))
		// Only what the manual says must be backed up.
		s.do("PUT", "/_snapshot/backup/one?wait_for_completion=true",
			fmt.Sprintf(`{"include_global_state":false,"indices":%q}`, strings.Join([]string{s.OrderItems(), s.Products(), s.Labels(), s.Events(), s.State()}, ",")))
		s.ok("teardown", "--yes")
		s.do("POST", "/_snapshot/backup/one/_restore?wait_for_completion=true", "")
		s.ok("setup")
		s.ok("sync", "--full")
		s.checkExact(orders, lines)
		assert.Equal(t, "mug:1", s.rows("searches"))
	})
}

// suite runs all other tests against a node.
func suite(t *testing.T, version string, flags ...string) {
	t.Helper()
	command := exec.CommandContext(t.Context(), "go", append(append([]string{"test", "-count=1", "-parallel=6", "-timeout=40m"}, flags...), "./...")...)
	command.Dir, command.Env = testkit.Root(), append(os.Environ(), "RECS_TEST_URL="+up(t, newNode(t, version)))
	output, err := command.CombinedOutput()
	require.NoError(t, err, "%s", output)
}

func TestFaultFreeSuiteOnOpenSearch2(t *testing.T) { suite(t, "2.19.1") }

func TestFaultFreeSuiteUnderTheRaceDetector(t *testing.T) { suite(t, "3.5.0", "-race") }
