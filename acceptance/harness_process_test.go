package acceptance_test

import (
	"bufio"
	"bytes"
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"

	"github.com/stretchr/testify/require"
)

// process is recs in a process of its own. It is killed when its test ends.
type process struct {
	*exec.Cmd
	stdout *bufio.Reader
	stderr syncBuffer
}

// binary is the built binary, or else the test binary, under the name recs.
func (s *shop) binary() string {
	path := filepath.Join(s.dir, "bin", "recs")
	if _, err := os.Stat(path); err == nil {
		return path
	}
	self, err := os.Executable()
	require.NoError(s.t, err)
	require.NoError(s.t, os.MkdirAll(filepath.Dir(path), 0o700))
	require.NoError(s.t, os.Symlink(cmp.Or(builtBinary, self), path))
	return path
}

// environment is the shop's variables, and a PATH on which recs is found.
func (s *shop) environment() []string {
	variables := []string{
		"PATH=" + filepath.Dir(s.binary()) + ":" + os.Getenv("PATH"),
		"GORACE=halt_on_error=1",
	}
	for name, value := range s.env {
		variables = append(variables, name+"="+value)
	}
	return variables
}

// command is any program, to be run in the shop's folder.
func (s *shop) command(program string, arguments ...string) *exec.Cmd {
	command := exec.CommandContext(s.t.Context(), program, arguments...)
	command.Dir = s.dir
	command.Env = s.environment()
	return command
}

// start runs recs in the background.
func (s *shop) start(arguments ...string) *process {
	return s.launch(s.command(s.binary(), arguments...))
}

func (s *shop) launch(command *exec.Cmd) *process {
	stdout, err := command.StdoutPipe()
	require.NoError(s.t, err)
	p := &process{Cmd: command, stdout: bufio.NewReaderSize(stdout, 64<<10)}
	command.Stderr = &p.stderr
	require.NoError(s.t, command.Start())
	s.t.Cleanup(func() { p.end(syscall.SIGKILL) })
	return p
}

// end signals the process and returns its exit code.
func (p *process) end(signal syscall.Signal) int {
	_ = p.Process.Signal(signal)
	return p.awaitExit()
}

// awaitExit returns the exit code, which is -1 for a process that a signal killed.
func (p *process) awaitExit() int {
	_ = p.Wait()
	return p.ProcessState.ExitCode()
}

func (p *process) hasLogged(text string) bool {
	return strings.Contains(p.stderr.String(), text)
}

// syncBuffer can be read while it is being written.
type syncBuffer struct {
	mutex  sync.Mutex
	buffer bytes.Buffer
}

func (b *syncBuffer) Write(p []byte) (int, error) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	return b.buffer.Write(p)
}

func (b *syncBuffer) String() string {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	return b.buffer.String()
}
