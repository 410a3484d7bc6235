// Package acceptance_test uses recs as its users do: through its commands, against a real cluster.
package acceptance_test

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"recs/internal/cli"
	"recs/internal/cluster"
	"recs/internal/storage"
	"recs/internal/testkit"
	"recs/internal/testkit/standin"
)

// TestMain lets the test binary stand for recs, for tests that kill it.
func TestMain(m *testing.M) {
	if filepath.Base(os.Args[0]) == "recs" {
		os.Exit(cli.Main())
	}
	os.Exit(m.Run())
}

// builtBinary, if set, runs every command in place of the code that the tests were compiled with.
var builtBinary = os.Getenv("RECS_TEST_BINARY")

// shop is a scratch prefix, a folder, and the variables that commands run with.
type shop struct {
	testkit.Site
	t       *testing.T
	dir     string
	env     map[string]string
	standin *standin.Server
}

func shopAt(t *testing.T, url string) *shop {
	t.Helper()
	s := offlineShop(t)
	s.Site = testkit.Scratch(t, url)
	s.env["RECS_URL"], s.env["RECS_PREFIX"] = url, s.Prefix
	return s
}

// offlineShop has no cluster to reach.
func offlineShop(t *testing.T) *shop {
	t.Helper()
	dir := t.TempDir()
	s := &shop{t: t, dir: dir, env: map[string]string{"HOME": dir, "RECS_URL": "http://127.0.0.1:1", "RECS_REJECTS_DIR": dir}}
	s.configure("")
	return s
}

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
	s.env["RECS_ENGINE"], s.standin = engine, front
	return s
}

func bothEngines(t *testing.T, scenario func(*testing.T, *shop)) {
	t.Helper()
	t.Parallel()
	t.Run("builtin", func(t *testing.T) { t.Parallel(); scenario(t, newShop(t)) })
	t.Run("transform", func(t *testing.T) { t.Parallel(); scenario(t, elasticShop(t, "transform")) })
}

// needStandin is for faults that a real Elasticsearch cannot be made to have.
func (s *shop) needStandin(change func(*standin.Server)) {
	if s.standin == nil {
		s.t.Skip("only the stand-in can be made to do this")
	}
	s.standin.Lock()
	defer s.standin.Unlock()
	change(s.standin)
}

// proxied sends the shop's commands through a proxy from now on.
func (s *shop) proxied() *testkit.Proxy {
	proxy := testkit.NewProxy(s.t, s.env["RECS_URL"], false)
	s.env["RECS_URL"] = proxy.URL
	return proxy
}

func (s *shop) file(name, content string) string {
	path := filepath.Join(s.dir, name)
	require.NoError(s.t, os.MkdirAll(filepath.Dir(path), 0o700))
	require.NoError(s.t, os.WriteFile(path, []byte(content), 0o600))
	return path
}

func (s *shop) configure(yaml string) { s.env["RECS_CONFIG"] = s.file("recs.yaml", yaml) }

type outcome struct {
	code           int
	stdout, stderr string
}

func (s *shop) runWith(ctx context.Context, stdin string, arguments ...string) outcome {
	var stdout, stderr syncBuffer
	if builtBinary != "" {
		command := s.command(s.binary(), arguments...)
		command.Stdin, command.Stdout, command.Stderr = strings.NewReader(stdin), &stdout, &stderr
		require.NoError(s.t, command.Start())
		defer context.AfterFunc(ctx, func() { _ = command.Process.Signal(syscall.SIGTERM) })()
		_ = command.Wait()
		return outcome{command.ProcessState.ExitCode(), stdout.String(), stderr.String()}
	}
	env := &cli.Env{Stdin: strings.NewReader(stdin), Stdout: &stdout, Stderr: &stderr, Getenv: func(name string) string { return s.env[name] }}
	code := cli.Run(ctx, env, arguments)
	return outcome{code, stdout.String(), stderr.String()}
}

func (s *shop) run(arguments ...string) outcome { return s.runWith(s.t.Context(), "", arguments...) }

// ok runs a command that must succeed, and returns its JSON.
func (s *shop) ok(arguments ...string) gjson.Result {
	s.t.Helper()
	result := s.run(append(arguments, "--json")...)
	require.Zero(s.t, result.code, "recs %v: %s%s", arguments, result.stderr, result.stdout)
	return gjson.Parse(result.stdout)
}

// fails runs a command that must end with the code, and returns its stderr.
func (s *shop) fails(code int, arguments ...string) string {
	s.t.Helper()
	result := s.run(arguments...)
	require.Equal(s.t, code, result.code, "recs %v: %s%s", arguments, result.stderr, result.stdout)
	return result.stderr
}

func (s *shop) load(content string, flags ...string) gjson.Result {
	s.t.Helper()
	return s.ok(append([]string{"import", s.file("input.txt", content)}, flags...)...)
}

// do sends a request straight to the cluster.
func (s *shop) do(method, path, body string) gjson.Result {
	s.t.Helper()
	request := cluster.Request{Method: method, Path: path}
	if body != "" {
		request.Body = jsontext.Value(body)
	}
	reply, err := s.Do(context.WithoutCancel(s.t.Context()), request)
	require.NoError(s.t, err)
	return gjson.Parse(reply)
}

// ownIndex makes an index that is the shop's and not recs's.
func (s *shop) ownIndex(suffix, body string) string {
	name := "own-" + s.Prefix + suffix
	s.do("PUT", "/"+name, body)
	s.t.Cleanup(func() { require.NoError(s.t, s.DeleteIndex(context.Background(), name)) })
	return name
}

func (s *shop) documents(index string) map[string]gjson.Result {
	s.t.Helper()
	require.NoError(s.t, s.Refresh(s.t.Context(), index))
	found := map[string]gjson.Result{}
	require.NoError(s.t, s.Scan(s.t.Context(), index, cluster.Search{}, func(hit *cluster.Hit) error {
		found[hit.ID] = gjson.Parse(hit.Source)
		return nil
	}))
	return found
}

func (s *shop) count(index string) int {
	s.t.Helper()
	require.NoError(s.t, s.Refresh(s.t.Context(), index))
	count, err := s.Count(s.t.Context(), index, cluster.Query{})
	require.NoError(s.t, err)
	return int(count)
}

// spelt is a list of objects as "id:count id:count".
func spelt(list gjson.Result, fields ...string) string {
	if fields == nil {
		fields = []string{"id", "count"}
	}
	var entries []string
	for _, entry := range list.Array() {
		var values []string
		for _, field := range fields {
			values = append(values, entry.Get(field).String())
		}
		entries = append(entries, strings.Join(values, ":"))
	}
	return strings.Join(entries, " ")
}

// listsIn is the non-empty lists of an index of lists or products.
func (s *shop) listsIn(index string) map[string]string {
	s.t.Helper()
	lists := map[string]string{}
	for id, source := range s.documents(index) {
		if list := spelt(source.Get("recommendation_ids")); list != "" {
			lists[id] = list
		}
	}
	return lists
}

func (s *shop) lists() map[string]string {
	s.t.Helper()
	return s.listsIn(s.ListsOf(storage.BoughtTogether))
}

// partners is a product's list without fillers, as `recommend` gives it.
func (s *shop) partners(product string, flags ...string) string {
	s.t.Helper()
	return spelt(s.ok(append([]string{"recommend", product, "--no-fallback"}, flags...)...).Get("recommendations"))
}

// baskets is an order file in which each argument is an order's products.
func baskets(first int, orders ...string) string {
	text := "order_id,product_id\n"
	for i, order := range orders {
		for product := range strings.FieldsSeq(order) {
			text += fmt.Sprintf("%d,%s\n", first+i, product)
		}
	}
	return text
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for began := time.Now(); !holds(); time.Sleep(50 * time.Millisecond) {
		require.Less(t, time.Since(began), 2*time.Minute, "waited in vain until %s", what)
	}
}

type syncBuffer struct {
	sync.Mutex
	buffer bytes.Buffer
}

func (b *syncBuffer) Write(p []byte) (int, error) {
	b.Lock()
	defer b.Unlock()
	return b.buffer.Write(p)
}

func (b *syncBuffer) String() string {
	b.Lock()
	defer b.Unlock()
	return b.buffer.String()
}

// process is recs in a process of its own.
type process struct {
	*exec.Cmd
	stdout *bufio.Reader
	stderr syncBuffer
}

// binary is the test binary under the name recs.
func (s *shop) binary() string {
	path := filepath.Join(s.dir, "bin", "recs")
	self, err := os.Executable()
	require.NoError(s.t, err)
	if _, err := os.Stat(path); err != nil {
		require.NoError(s.t, os.MkdirAll(filepath.Dir(path), 0o700))
		require.NoError(s.t, os.Symlink(cmp.Or(builtBinary, self), path))
	}
	return path
}

func (s *shop) command(program string, arguments ...string) *exec.Cmd {
	command := exec.CommandContext(s.t.Context(), program, arguments...)
	command.Dir, command.Env = s.dir, []string{"PATH=" + filepath.Dir(s.binary()) + ":" + os.Getenv("PATH"), "GORACE=halt_on_error=1"}
	for name, value := range s.env {
		command.Env = append(command.Env, name+"="+value)
	}
	return command
}

func (s *shop) start(arguments ...string) *process {
	return s.launch(s.command(s.binary(), arguments...))
}

func (s *shop) launch(command *exec.Cmd) *process {
	p := &process{Cmd: command}
	stdout, err := p.StdoutPipe()
	require.NoError(s.t, err)
	p.stdout, p.Stderr = bufio.NewReaderSize(stdout, 1<<16), &p.stderr
	require.NoError(s.t, p.Start())
	s.t.Cleanup(func() { p.end(syscall.SIGKILL) })
	return p
}

// end signals the process and returns its exit code.
func (p *process) end(signal syscall.Signal) int {
	_ = p.Process.Signal(signal)
	_ = p.Wait()
	return p.ProcessState.ExitCode()
}

// dropLeases spares a test the half minute that a killed holder's lease takes to lapse.
func (s *shop) dropLeases() {
	for _, job := range []string{storage.SyncJob, storage.SummaryJob, storage.UpgradeJob} {
		s.do("PUT", "/"+s.State()+"/_doc/lease-"+job, `{"holder":""}`)
	}
}

const adminToken = "admin-secret"

// service is a running `recs serve`.
type service struct {
	*process
	t   *testing.T
	url string
}

func (s *shop) serve(flags ...string) *service {
	s.env["RECS_ADMIN_TOKEN"] = adminToken
	return s.served(s.start(append([]string{"serve", "--json", "--listen", "127.0.0.1:0"}, flags...)...))
}

func (s *shop) served(p *process) *service {
	line, err := p.stdout.ReadString('\n')
	require.NoError(s.t, err, p.stderr.String())
	go func() { _, _ = io.Copy(io.Discard, p.stdout) }()
	return &service{p, s.t, gjson.Get(line, "url").Str}
}

type response struct {
	status int
	header http.Header
	text   string
	gjson.Result
}

func (v *service) try(method, path, body string, headers ...string) (response, error) {
	request, err := http.NewRequestWithContext(v.t.Context(), method, v.url+path, strings.NewReader(body))
	if err != nil {
		return response{}, err
	}
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	reply, err := http.DefaultClient.Do(request)
	if err != nil {
		return response{}, err
	}
	defer reply.Body.Close()
	text, err := io.ReadAll(reply.Body)
	return response{reply.StatusCode, reply.Header, string(text), gjson.ParseBytes(text)}, err
}

func (v *service) call(method, path, body string, headers ...string) response {
	v.t.Helper()
	reply, err := v.try(method, path, body, headers...)
	require.NoError(v.t, err)
	return reply
}

func (v *service) admin(path string) response {
	v.t.Helper()
	return v.call("GET", path, "", "Authorization", "Bearer "+adminToken)
}

func (s *shop) fill(index string, documents int, source string) {
	require.NoError(s.t, s.Write(s.t.Context(), cluster.BulkOptions{Index: index}, func(bulk *cluster.Bulk) error {
		for id := range documents {
			require.NoError(s.t, bulk.Add(cluster.Item{ID: fmt.Sprint(id), Source: []byte(source)}))
		}
		return nil
	}))
	require.Equal(s.t, documents, s.count(index))
}
