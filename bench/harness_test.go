// Package bench_test times the built binary beside what people do without it. Run it with `make bench`.
package bench_test

import (
	"bufio"
	"bytes"
	"cmp"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"recs/internal/ops/sample"
	"recs/internal/testkit"
)

const adminToken = "bench"

// rig is a scratch prefix and a generated shop with a fresh seed.
type rig struct {
	testkit.Site
	shop     sample.Shop
	b        *testing.B
	url, dir string
}

func newRig(b *testing.B) *rig {
	b.Helper()
	url := testkit.URL(b)
	shop := sample.Shop{Seed: rand.Uint64(), Products: 50_000, End: time.Now(), Days: 90, LongIDs: true}
	b.Log("seed", shop.Seed)
	return &rig{testkit.Scratch(b, url), shop, b, url, b.TempDir()}
}

func (r *rig) generate(name string, write func(io.Writer)) string {
	path := filepath.Join(r.dir, name)
	require.NoError(r.b, sample.WriteFile(path, write))
	return path
}

func (r *rig) orders(first, count int) string {
	return r.generate(fmt.Sprint("orders-", first, ".csv"), func(out io.Writer) { r.shop.WriteOrders(out, first, count) })
}

func (r *rig) events(count int) string {
	return r.generate("events.jsonl", func(out io.Writer) { r.shop.WriteEvents(out, count) })
}

// measure is seconds and, for a process, peak memory.
type measure struct{ seconds, mib float64 }

func (r *rig) command(arguments ...string) *exec.Cmd {
	command := exec.CommandContext(r.b.Context(), testkit.Root("bin", "recs"), arguments...)
	command.Dir, command.Stderr = r.dir, new(bytes.Buffer)
	command.Env = []string{"HOME=" + r.dir, "RECS_URL=" + r.url, "RECS_PREFIX=" + r.Prefix, "RECS_ADMIN_TOKEN=" + adminToken, "RECS_ENGINE=builtin"}
	return command
}

func peakMiB(state *os.ProcessState) float64 {
	usage, _ := state.SysUsage().(*syscall.Rusage)
	if runtime.GOOS == "darwin" {
		return float64(usage.Maxrss) / (1 << 20)
	}
	return float64(usage.Maxrss) / (1 << 10)
}

// recs runs a command to its end. A child's peak memory starts from its parent's, so that is given back first.
func (r *rig) recs(arguments ...string) measure {
	command := r.command(arguments...)
	shrink()
	seconds := timed(func() { require.NoError(r.b, command.Run(), "%v: %s", arguments, command.Stderr) }).seconds
	return measure{seconds, peakMiB(command.ProcessState)}
}

func timed(work func()) measure {
	began := time.Now()
	work()
	return measure{seconds: time.Since(began).Seconds()}
}

func median(runs int, run func() measure) measure {
	all := make([]measure, runs)
	for i := range all {
		all[i] = run()
	}
	return middle(all)
}

func middle(all []measure) measure {
	slices.SortFunc(all, func(a, b measure) int { return cmp.Compare(a.seconds, b.seconds) })
	return all[len(all)/2]
}

// metrics prints one line of results.
func (r *rig) metrics(name string, values map[string]float64) {
	r.b.Run(name, func(b *testing.B) {
		b.ReportMetric(0, "ns/op")
		for unit, value := range values {
			if value != 0 {
				b.ReportMetric(value, unit)
			}
		}
	})
}

// report gives a measure beside its baseline's, which may be zero for none.
func (r *rig) report(name string, ours, baseline measure) {
	r.metrics(name, map[string]float64{"s": ours.seconds, "MiB": ours.mib, "baseline-s": baseline.seconds, "times": baseline.seconds / ours.seconds})
}

// python runs a script that prints its seconds.
func (r *rig) python(arguments ...string) measure {
	command := exec.CommandContext(r.b.Context(), cmp.Or(os.Getenv("RECS_BENCH_PYTHON"), "python3"), arguments...)
	command.Stderr = os.Stderr
	output, err := command.Output()
	require.NoError(r.b, err, arguments)
	seconds, _ := strconv.ParseFloat(strings.TrimSpace(string(output)), 64)
	return measure{seconds: seconds}
}

// fetch sends a request that must succeed.
func (r *rig) fetch(method, url, body string) gjson.Result {
	request, err := http.NewRequestWithContext(r.b.Context(), method, url, strings.NewReader(body))
	require.NoError(r.b, err)
	request.Header = http.Header{"Content-Type": {"application/json"}, "Accept-Encoding": {"identity"}}
	if !strings.HasPrefix(url, r.url) {
		request.Header.Set("Authorization", "Bearer "+adminToken)
	}
	response, err := http.DefaultClient.Do(request)
	require.NoError(r.b, err)
	defer response.Body.Close()
	reply, err := io.ReadAll(response.Body)
	require.NoError(r.b, err)
	require.Less(r.b, response.StatusCode, 300, "%s: %.500s", url, reply)
	return gjson.ParseBytes(reply)
}

// start runs a command that prints a line once it is ready. stop returns its peak memory.
func (r *rig) start(arguments ...string) (first gjson.Result, stop func() float64) {
	command := r.command(append(arguments, "--json")...)
	stdout, err := command.StdoutPipe()
	require.NoError(r.b, err)
	shrink()
	require.NoError(r.b, command.Start())
	lines := bufio.NewReader(stdout)
	line, err := lines.ReadString('\n')
	require.NoError(r.b, err, command.Stderr)
	go func() { _, _ = io.Copy(io.Discard, lines) }()
	return gjson.Parse(line), func() float64 {
		_ = command.Process.Signal(syscall.SIGTERM)
		_ = command.Wait()
		return peakMiB(command.ProcessState)
	}
}

func (r *rig) serve(flags ...string) (url string, stop func() float64) {
	first, stop := r.start(append([]string{"serve", "--listen", "127.0.0.1:0"}, flags...)...)
	return first.Get("url").Str, stop
}

// until is how long it takes for a condition to hold.
func (r *rig) until(holds func() bool) measure {
	return timed(func() {
		for began := time.Now(); !holds(); time.Sleep(20 * time.Millisecond) {
			require.Less(r.b, time.Since(began), 2*time.Minute)
		}
	})
}

// wrk loads a loopback server for some seconds with the requests that write gives.
func (r *rig) wrk(url string, connections, seconds int, write func(io.Writer)) (perSecond, p99Millis float64) {
	require.Regexp(r.b, `^http://(127\.0\.0\.1|localhost):`, url, "load goes to loopback only")
	output, err := exec.CommandContext(r.b.Context(), "wrk", "-t1", fmt.Sprint("-c", connections), fmt.Sprint("-d", seconds), "--timeout", "10s",
		"-s", "requests.lua", url, "--", r.generate("requests", write)).Output()
	require.NoError(r.b, err)
	var failures int
	_, err = fmt.Sscanf(string(output[bytes.LastIndex(output, []byte("result")):]), "result %f %f %d", &perSecond, &p99Millis, &failures)
	require.NoError(r.b, err)
	require.Zero(r.b, failures, string(output))
	return perSecond, p99Millis
}

// shrink returns free memory, and on Linux resets this process's peak.
func shrink() {
	debug.FreeOSMemory()
	_ = os.WriteFile("/proc/self/clear_refs", []byte("5"), 0o600)
}
