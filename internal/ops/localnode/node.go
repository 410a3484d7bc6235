// Package localnode runs a real single node on loopback, for the demo, for trying recs, and for tests.
package localnode

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/gofrs/flock"

	"recs/internal/base/pause"
	"recs/internal/cluster"
)

const (
	startLimit = 3 * time.Minute
	// firstPort is not 9200, which may be another cluster's.
	firstPort = 9250
)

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

// Default is the user's node. Root's is outside its home, which the node's unprivileged user cannot enter.
func Default(getenv func(string) string) Node {
	dir := "/var/lib/recs-local"
	if os.Geteuid() != 0 {
		dir = filepath.Join(cmp.Or(getenv("XDG_DATA_HOME"), filepath.Join(getenv("HOME"), ".local", "share")), "recs-local")
	}
	return Node{Dir: cmp.Or(getenv("RECS_LOCAL_DIR"), dir), Heap: getenv("RECS_LOCAL_HEAP")}
}

type state struct {
	Port      int    `json:"port"`
	PID       int    `json:"pid,omitzero"`
	Container string `json:"container,omitempty"`
}

func (s state) address() string { return fmt.Sprint("127.0.0.1:", s.Port) }

func (n Node) path(parts ...string) string {
	return filepath.Join(append([]string{n.Dir}, parts...)...)
}

// state is zero if the node never ran.
func (n Node) state() (s state) {
	if saved, err := os.ReadFile(n.path("node.json")); err == nil {
		_ = json.Unmarshal(saved, &s)
	}
	return s
}

func (n Node) save(s state) error {
	encoded, err := json.Marshal(s)
	return errors.Join(err, os.WriteFile(n.path("node.json"), encoded, 0o600))
}

func (n Node) alive(ctx context.Context, s state) bool {
	if s.Container != "" {
		running, _ := docker(ctx, "inspect", "--format", "{{.State.Running}}", s.Container)
		return running == "true"
	}
	return s.PID != 0 && n.processAlive()
}

// URL is the node's address if it is running, or empty.
func (n Node) URL(ctx context.Context) string {
	if s := n.state(); n.alive(ctx, s) {
		return "http://" + s.address()
	}
	return ""
}

// Up starts the node unless it is running, and returns its address once it is ready.
func (n Node) Up(ctx context.Context) (string, error) {
	dir, err := makeDir(n.Dir)
	if err != nil {
		return "", fmt.Errorf("%w; name another folder with RECS_LOCAL_DIR", err)
	}
	n.Dir = dir
	lock := flock.New(n.path("up.lock"))
	if _, err := lock.TryLockContext(ctx, 100*time.Millisecond); err != nil {
		return "", err
	}
	defer lock.Close()
	before := n.state()
	if n.alive(ctx, before) {
		return "http://" + before.address(), n.await(ctx, before)
	}
	started, err := n.start(ctx, before)
	if err != nil {
		return "", err
	}
	if err := n.save(started); err != nil {
		return "", err
	}
	err = n.await(ctx, started)
	if errors.Is(err, errStopped) {
		// A node that never came up has no data, and is not tied to the way that failed.
		return "", errors.Join(err, n.save(before))
	}
	return "http://" + started.address(), err
}

func makeDir(dir string) (string, error) {
	absolute, err := filepath.Abs(dir)
	if err != nil {
		return "", err
	}
	return absolute, os.MkdirAll(absolute, 0o755) //nolint:gosec // The node's own user must be able to enter.
}

// start returns the state of the node that it has started. A node stays what it first was, so that it keeps its data.
func (n Node) start(ctx context.Context, s state) (state, error) {
	wasContainer := s.Container != ""
	useDocker := wasContainer || s.PID == 0 && n.Version == "" && DockerAnswers(ctx)
	if !useDocker {
		err := n.startProcess(ctx, &s)
		return s, err
	}
	err := n.startContainer(ctx, &s)
	switch {
	case err == nil:
		return s, nil
	case wasContainer:
		return s, fmt.Errorf("%w\nThis node's data is in Docker. For a new node without it, delete %s and stop Docker",
			err, n.path("node.json"))
	}
	return s, fmt.Errorf("%w\nRun this again, or stop Docker to get OpenSearch from conda-forge instead", err)
}

// FreePort is the first loopback port from wanted on that nothing listens on, or wanted if none is near.
func FreePort(wanted int) int {
	const tries = 100
	for port := wanted; port < wanted+tries; port++ {
		if listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1), Port: port}); err == nil {
			_ = listener.Close()
			return port
		}
	}
	return wanted
}

var errStopped = errors.New("the local node stopped as it started")

func (n Node) await(ctx context.Context, s state) error {
	client, err := cluster.New(cluster.Config{URLs: []string{"http://" + s.address()}, Patience: time.Second})
	if err != nil {
		return err
	}
	log := n.path("node.log")
	if s.Container != "" {
		log = "`docker logs " + s.Container + "`"
	}
	const ready = "/_cluster/health?wait_for_status=yellow&wait_for_no_initializing_shards=true&timeout=5s"
	for began := time.Now(); time.Since(began) < startLimit; {
		health, err := client.Read(ctx, ready)
		if err == nil && health.Get("status").Exists() {
			return nil
		}
		// Docker cannot be asked once ctx has ended.
		if !n.alive(ctx, s) && ctx.Err() == nil {
			return fmt.Errorf("%w; see %s", errStopped, log)
		}
		if err := pause.For(ctx, 200*time.Millisecond); err != nil {
			return err
		}
	}
	return fmt.Errorf("the local node is not ready after %s; see %s", startLimit, log)
}

// Down stops the node, which keeps its data.
func (n Node) Down(ctx context.Context) error {
	if s := n.state(); s.Container != "" && n.alive(ctx, s) {
		_, err := docker(ctx, "stop", s.Container)
		return err
	}
	return n.Signal(ctx, syscall.SIGTERM)
}

// ElasticsearchImage is the local node where Docker answers.
const ElasticsearchImage = "elasticsearch:8.19.7"

// DockerAnswers reports whether there is a Docker engine, and not just its client.
func DockerAnswers(ctx context.Context) bool {
	ctx, cancel := context.WithTimeout(ctx, 10*time.Second)
	defer cancel()
	version, err := docker(ctx, "version", "--format", "{{.Server.Version}}")
	return err == nil && version != ""
}

func docker(ctx context.Context, arguments ...string) (string, error) {
	output, err := exec.CommandContext(ctx, "docker", arguments...).CombinedOutput()
	if err != nil {
		return "", fmt.Errorf("docker %s: %w: %s", arguments[0], err, strings.TrimSpace(string(output)))
	}
	return strings.TrimSpace(string(output)), nil
}

func (n Node) heapOptions() string {
	heap := cmp.Or(n.Heap, "2g")
	return "-Xms" + heap + " -Xmx" + heap
}

func (n Node) startContainer(ctx context.Context, s *state) error {
	const name = "recs-local"
	s.Port, s.Container = FreePort(cmp.Or(s.Port, n.Port, firstPort)), name
	// The data is in a volume, so the container can be made anew on whichever port is free.
	_, _ = docker(ctx, "rm", name)
	_, err := docker(ctx, "run", "--detach", "--name", name, "--publish", s.address()+":9200", "--volume", name+":/usr/share/elasticsearch/data",
		"--env", "discovery.type=single-node", "--env", "xpack.security.enabled=false", "--env", "cluster.routing.allocation.disk.threshold_enabled=false",
		"--env", "ES_JAVA_OPTS="+n.heapOptions(), ElasticsearchImage)
	return err
}
