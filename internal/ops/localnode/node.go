// Package localnode runs a real single node on loopback, for the demo, for trying recs, and for tests.
// The node is Elasticsearch in a container where Docker answers, and otherwise OpenSearch from conda-forge.
package localnode

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"syscall"
	"time"

	"github.com/gofrs/flock"

	"recs/internal/base/pause"
	"recs/internal/cluster"
)

const (
	defaultHeap  = "2g"
	startTimeout = 3 * time.Minute
	pollEvery    = 100 * time.Millisecond
)

var errStopped = errors.New("the local node stopped as it started")

// Node is a local node's place on disk and its shape.
type Node struct {
	// Dir holds its data, configuration and log.
	Dir string
	// Version is that of OpenSearch; with one named, Docker is not used.
	Version string
	// Programs is where OpenSearch is installed, if not under Dir.
	Programs string
	// Port is the first to try, if not the usual.
	Port int
	// Heap is a size as Java takes it.
	Heap string
	// Settings replace the one that makes it a cluster of its own.
	Settings []string
}

// Default is the user's node.
func Default(getenv func(string) string) Node {
	return Node{Dir: defaultDir(getenv, isRoot()), Heap: getenv("RECS_LOCAL_HEAP")}
}

// defaultDir keeps root's node outside root's home, which the node's unprivileged user cannot enter.
func defaultDir(getenv func(string) string, forRoot bool) string {
	if named := getenv("RECS_LOCAL_DIR"); named != "" {
		return named
	}
	if forRoot {
		return "/var/lib/recs-local"
	}
	dataHome := cmp.Or(getenv("XDG_DATA_HOME"), filepath.Join(getenv("HOME"), ".local", "share"))
	return filepath.Join(dataHome, "recs-local")
}

func isRoot() bool {
	return os.Geteuid() == 0
}

func (n Node) path(parts ...string) string {
	return filepath.Join(n.Dir, filepath.Join(parts...))
}

func (n Node) heapOptions() string {
	heap := cmp.Or(n.Heap, defaultHeap)
	return "-Xms" + heap + " -Xmx" + heap
}

// URL is the node's address if it is running, or empty.
func (n Node) URL(ctx context.Context) string {
	last := n.loadState()
	if !n.isRunning(ctx, last) {
		return ""
	}
	return last.url()
}

func (n Node) isRunning(ctx context.Context, s state) bool {
	if s.Container != "" {
		return containerIsRunning(ctx, s.Container)
	}
	return s.PID != 0 && n.processIsRunning()
}

// Up starts the node unless it is running, and returns its address once it is ready.
func (n Node) Up(ctx context.Context) (string, error) {
	dir, err := makeDir(n.Dir)
	if err != nil {
		return "", fmt.Errorf("%w; name another folder with RECS_LOCAL_DIR", err)
	}
	n.Dir = dir
	lock, err := acquire(ctx, n.path("up.lock"))
	if err != nil {
		return "", err
	}
	defer lock.Close()

	last := n.loadState()
	if n.isRunning(ctx, last) {
		return last.url(), n.awaitReady(ctx, last)
	}
	started, err := n.start(ctx, last)
	if err != nil {
		return "", err
	}
	if err := n.saveState(started); err != nil {
		return "", err
	}
	err = n.awaitReady(ctx, started)
	if errors.Is(err, errStopped) {
		// A node that never came up has no data, and is not tied to the way that failed.
		saveErr := n.saveState(last)
		return "", errors.Join(err, saveErr)
	}
	return started.url(), err
}

// makeDir gives the absolute path of a folder that the node's own user can enter.
func makeDir(dir string) (string, error) {
	absolute, err := filepath.Abs(dir)
	if err != nil {
		return "", err
	}
	return absolute, os.MkdirAll(absolute, 0o755) //nolint:gosec // The node may run as another user.
}

// acquire waits for a lock that processes share.
func acquire(ctx context.Context, path string) (*flock.Flock, error) {
	lock := flock.New(path)
	if _, err := lock.TryLockContext(ctx, pollEvery); err != nil {
		return nil, err
	}
	return lock, nil
}

// start runs the node in the way that it last ran, so that it keeps its data. A new node prefers Docker.
func (n Node) start(ctx context.Context, last state) (state, error) {
	if last.Container != "" {
		started, err := n.startContainer(ctx, n.choosePort(last))
		if err != nil {
			return state{}, fmt.Errorf("%w\nThis node's data is in Docker. "+
				"For a new node without it, delete %s and stop Docker", err, n.statePath())
		}
		return started, nil
	}
	if last.PID != 0 || n.Version != "" || !DockerAnswers(ctx) {
		return n.startProcess(ctx, n.choosePort(last))
	}
	started, err := n.startContainer(ctx, n.choosePort(last))
	if err != nil {
		return state{}, fmt.Errorf("%w\nRun this again, or stop Docker to get OpenSearch from conda-forge instead", err)
	}
	return started, nil
}

func (n Node) awaitReady(ctx context.Context, s state) error {
	const healthPath = "/_cluster/health?wait_for_status=yellow&wait_for_no_initializing_shards=true&timeout=5s"
	client, err := cluster.New(cluster.Config{URLs: []string{s.url()}, Patience: time.Second})
	if err != nil {
		return err
	}
	deadline := time.Now().Add(startTimeout)
	for time.Now().Before(deadline) {
		health, err := client.Read(ctx, healthPath)
		if err == nil && health.Get("status").Exists() {
			return nil
		}
		// Docker cannot be asked once ctx has ended.
		if !n.isRunning(ctx, s) && ctx.Err() == nil {
			return fmt.Errorf("%w; see %s", errStopped, n.whereTheLogIs(s))
		}
		if err := pause.For(ctx, 2*pollEvery); err != nil {
			return err
		}
	}
	return fmt.Errorf("the local node is not ready after %s; see %s", startTimeout, n.whereTheLogIs(s))
}

func (n Node) whereTheLogIs(s state) string {
	if s.Container != "" {
		return "`docker logs " + s.Container + "`"
	}
	return n.logPath()
}

// Down stops the node, which keeps its data.
func (n Node) Down(ctx context.Context) error {
	last := n.loadState()
	if last.Container != "" && containerIsRunning(ctx, last.Container) {
		_, err := docker(ctx, "stop", last.Container)
		return err
	}
	return n.Signal(ctx, syscall.SIGTERM)
}
