package peers

import (
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

const (
	startLimit = 3 * time.Minute
	pollEvery  = 100 * time.Millisecond
	shownBytes = 8 << 10
)

// Process is a peer in the background. It is killed, with its children, when its test ends.
type Process struct {
	tb      testing.TB
	command *exec.Cmd
	logPath string
	exited  chan struct{}
}

// Start runs a command, which must not have been given a Stdout or a Stderr.
func Start(tb testing.TB, command *exec.Cmd) *Process {
	tb.Helper()
	p := &Process{tb: tb, command: command, logPath: filepath.Join(tb.TempDir(), "log"), exited: make(chan struct{})}
	log, err := os.Create(p.logPath)
	require.NoError(tb, err)
	defer func() { require.NoError(tb, log.Close()) }()
	command.Stdout = log
	command.Stderr = log
	if command.SysProcAttr == nil {
		command.SysProcAttr = &syscall.SysProcAttr{}
	}
	command.SysProcAttr.Setpgid = true
	require.NoError(tb, command.Start())
	go func() {
		_ = command.Wait()
		close(p.exited)
	}()
	tb.Cleanup(p.Kill)
	return p
}

// Kill returns once the process is gone.
func (p *Process) Kill() {
	if p.HasExited() {
		return
	}
	_ = syscall.Kill(-p.command.Process.Pid, syscall.SIGKILL)
	<-p.exited
}

// HasExited does not wait.
func (p *Process) HasExited() bool {
	select {
	case <-p.exited:
		return true
	default:
		return false
	}
}

// Output is all that the process has printed so far.
func (p *Process) Output() string {
	p.tb.Helper()
	output, err := os.ReadFile(p.logPath)
	require.NoError(p.tb, err)
	return string(output)
}

// Await fails, with the end of the output, if the process exits or takes too long before it is ready.
func (p *Process) Await(isReady func() bool) {
	p.tb.Helper()
	deadline := time.Now().Add(startLimit)
	for !isReady() {
		if p.HasExited() || time.Now().After(deadline) {
			output := p.Output()
			require.FailNow(p.tb, p.command.String()+" did not get ready", output[max(0, len(output)-shownBytes):])
		}
		time.Sleep(pollEvery)
	}
}

// FreeAddress is a host and port on loopback that nothing listens on.
func FreeAddress(tb testing.TB) string {
	tb.Helper()
	return net.JoinHostPort("127.0.0.1", strconv.Itoa(FreePort(tb)))
}

// FreePort is a port on loopback that nothing listens on.
func FreePort(tb testing.TB) int {
	tb.Helper()
	listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	require.NoError(tb, err)
	defer func() { require.NoError(tb, listener.Close()) }()
	address, _ := listener.Addr().(*net.TCPAddr)
	return address.Port
}
