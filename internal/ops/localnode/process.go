package localnode

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"

	"github.com/gofrs/flock"
	"github.com/rs/zerolog"

	"recs/internal/base/pause"
)

func (n Node) logPath() string {
	return n.path("node.log")
}

// runningLockPath is locked for as long as the node's process lives, which a process id cannot prove.
func (n Node) runningLockPath() string {
	return n.path("running.lock")
}

func (n Node) startProcess(ctx context.Context, port int) (state, error) {
	if err := n.install(ctx); err != nil {
		return state{}, err
	}
	if err := n.configure(port); err != nil {
		return state{}, fmt.Errorf("configure the local node: %w", err)
	}
	log, err := os.Create(n.logPath())
	if err != nil {
		return state{}, err
	}
	defer log.Close()
	running, err := os.Create(n.runningLockPath())
	if err != nil {
		return state{}, err
	}
	defer running.Close()
	if err := syscall.Flock(int(running.Fd()), syscall.LOCK_EX); err != nil {
		return state{}, err
	}

	command := n.command()
	command.Stdout = log
	command.Stderr = log
	// The process inherits the file, and with it the lock.
	command.ExtraFiles = []*os.File{running}
	zerolog.Ctx(ctx).Info().Msg("starting the local node, which takes about 20 seconds")
	if err := command.Start(); err != nil {
		return state{}, fmt.Errorf("start the local node: %w; "+
			"for root, RECS_LOCAL_DIR must be a folder that other users can reach", err)
	}
	started := state{Port: port, PID: command.Process.Pid}
	// A node that ends before this process does must not stay a zombie.
	go func() { _ = command.Wait() }()
	return started, nil
}

func (n Node) command() *exec.Cmd {
	command := exec.Command(filepath.Join(n.home(), "bin", "opensearch")) //nolint:noctx // It outlives this process.
	command.Dir = n.home()
	command.Env = []string{
		"PATH=" + os.Getenv("PATH"),
		"OPENSEARCH_JAVA_HOME=" + filepath.Join(n.condaPrefix(), "lib", "jvm"),
		"OPENSEARCH_JAVA_OPTS=" + n.heapOptions(),
		"OPENSEARCH_PATH_CONF=" + n.ownPath("config"),
		"OPENSEARCH_TMPDIR=" + n.ownPath("tmp"),
	}
	command.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	if isRoot() {
		command.SysProcAttr.Credential = &syscall.Credential{Uid: nobody, Gid: nobody}
	}
	return command
}

func (n Node) processIsRunning() bool {
	probe := flock.New(n.runningLockPath())
	defer probe.Close()
	free, err := probe.TryRLock()
	return err == nil && !free
}

// Signal sends a signal that ends the node's process, and waits until it has.
func (n Node) Signal(ctx context.Context, signal syscall.Signal) error {
	pid := n.loadState().PID
	if pid != 0 && n.processIsRunning() {
		if err := syscall.Kill(pid, signal); err != nil {
			return fmt.Errorf("stop the local node: %w", err)
		}
	}
	for n.processIsRunning() {
		if err := pause.For(ctx, pollEvery); err != nil {
			return err
		}
	}
	return nil
}
