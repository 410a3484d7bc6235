package bench_test

import (
	"bufio"
	"bytes"
	"cmp"
	"io"
	"os"
	"os/exec"
	"runtime"
	"runtime/debug"
	"strconv"
	"strings"
	"syscall"

	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"recs/internal/testkit"
)

func (r *rig) command(arguments ...string) *exec.Cmd {
	command := exec.CommandContext(r.b.Context(), testkit.Root("bin", "recs"), arguments...)
	command.Dir = r.dir
	command.Stderr = new(bytes.Buffer)
	command.Env = []string{
		"HOME=" + r.dir,
		"RECS_URL=" + r.url,
		"RECS_PREFIX=" + r.Prefix,
		"RECS_ADMIN_TOKEN=" + adminToken,
		"RECS_ENGINE=builtin",
	}
	return command
}

// recs runs a command to its end.
func (r *rig) recs(arguments ...string) measure {
	command := r.command(arguments...)
	shrink()
	run := timed(func() { require.NoError(r.b, command.Run(), "%v: %s", arguments, command.Stderr) })
	run.mib = peakMiB(command.ProcessState)
	return run
}

// medianRecs runs a command several times.
func (r *rig) medianRecs(runs int, arguments ...string) measure {
	return median(runs, func() measure { return r.recs(arguments...) })
}

// serve returns once `recs serve` listens. stop returns its peak memory in MiB.
func (r *rig) serve(flags ...string) (url string, stop func() float64) {
	command := r.command(append([]string{"serve", "--json", "--listen", "127.0.0.1:0"}, flags...)...)
	stdout, err := command.StdoutPipe()
	require.NoError(r.b, err)
	shrink()
	require.NoError(r.b, command.Start())
	lines := bufio.NewReader(stdout)
	firstLine, err := lines.ReadString('\n')
	require.NoError(r.b, err, command.Stderr)
	go func() { _, _ = io.Copy(io.Discard, lines) }()

	stop = func() float64 {
		_ = command.Process.Signal(syscall.SIGTERM)
		_ = command.Wait()
		return peakMiB(command.ProcessState)
	}
	return gjson.Get(firstLine, "url").Str, stop
}

// python runs a script that prints its seconds. One that prints none, as when it only cleans up, gives 0.
func (r *rig) python(arguments ...string) measure {
	seconds, _ := strconv.ParseFloat(strings.TrimSpace(r.pythonOutput(arguments...)), 64)
	return measure{seconds: seconds}
}

func (r *rig) pythonOutput(arguments ...string) string {
	interpreter := cmp.Or(os.Getenv("RECS_BENCH_PYTHON"), "python3")
	command := exec.CommandContext(r.b.Context(), interpreter, arguments...)
	command.Stderr = os.Stderr
	output, err := command.Output()
	require.NoError(r.b, err, arguments)
	return string(output)
}

// shrink returns free memory, and on Linux resets this process's peak. A child's peak starts from its parent's.
func shrink() {
	const resetPeak = "5"
	debug.FreeOSMemory()
	_ = os.WriteFile("/proc/self/clear_refs", []byte(resetPeak), 0o600)
}

func peakMiB(state *os.ProcessState) float64 {
	usage, _ := state.SysUsage().(*syscall.Rusage)
	// The peak is in bytes on macOS, and in KiB elsewhere.
	if runtime.GOOS == "darwin" {
		return float64(usage.Maxrss) / (1 << 20)
	}
	return float64(usage.Maxrss) / (1 << 10)
}
