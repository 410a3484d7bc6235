package localnode

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"recs/internal/base/pause"

	"github.com/gofrs/flock"
	"github.com/rs/zerolog"
)

const (
	defaultVersion = "3.5.0"
	// nobody runs the node for root, whom OpenSearch refuses.
	nobody = 65534
)

var errNoInstaller = errors.New("a local node needs Docker, or micromamba, mamba or conda.\nInstall one of them and run this again, or name a cluster of your own with --url")

func (n Node) prefix() string {
	return filepath.Join(cmp.Or(n.Programs, n.Dir), "opensearch-"+cmp.Or(n.Version, defaultVersion))
}

func (n Node) home() string { return filepath.Join(n.prefix(), "libexec", "opensearch") }

func (n Node) install(ctx context.Context) error {
	if err := os.MkdirAll(filepath.Dir(n.prefix()), 0o755); err != nil { //nolint:gosec // The node's own user must be able to enter.
		return err
	}
	lock := flock.New(n.prefix() + ".lock")
	if _, err := lock.TryLockContext(ctx, 100*time.Millisecond); err != nil {
		return err
	}
	defer lock.Close()
	// The package lacks this folder and the node needs it, so it also marks a finished installation.
	plugins := filepath.Join(n.home(), "plugins")
	if _, err := os.Stat(plugins); err == nil {
		return nil
	}
	installers := []string{"micromamba", "mamba", "conda"}
	found := slices.IndexFunc(installers, func(name string) bool { _, err := exec.LookPath(name); return err == nil })
	if found < 0 {
		return errNoInstaller
	}
	version := cmp.Or(n.Version, defaultVersion)
	zerolog.Ctx(ctx).Info().Msgf("installing OpenSearch %s from conda-forge into %s, once", version, n.prefix())
	arguments := []string{"create", "--yes", "--quiet", "--prefix", n.prefix(), "--override-channels", "--channel", "conda-forge", "opensearch=" + version}
	if strings.HasPrefix(version, "2.") {
		arguments = append(arguments, "openjdk=21")
	}
	if err := os.RemoveAll(n.prefix()); err != nil {
		return err
	}
	if output, err := exec.CommandContext(ctx, installers[found], arguments...).CombinedOutput(); err != nil {
		return fmt.Errorf("%s could not install OpenSearch: %w\n%s", installers[found], err, output)
	}
	return os.Mkdir(plugins, 0o755) //nolint:gosec // The node's own user must be able to enter.
}

// ownPaths are the Java options that write into the installation, which the node's user may not.
var ownPaths = regexp.MustCompile(`(?m)^.*(logs/|HeapDump|-Xm[sx]).*$`)

func (n Node) configure(port int) error {
	config := n.path("node", "config")
	if err := os.RemoveAll(config); err != nil {
		return err
	}
	if err := os.CopyFS(config, os.DirFS(filepath.Join(n.home(), "config"))); err != nil {
		return err
	}
	settings := n.Settings
	if settings == nil {
		settings = []string{"discovery.type: single-node", fmt.Sprintf("transport.port: %d-%d", port+100, port+199)}
	}
	settings = append(slices.Clone(settings), "network.host: 127.0.0.1", fmt.Sprint("http.port: ", port), "cluster.routing.allocation.disk.threshold_enabled: false",
		"path.data: "+strconv.Quote(n.path("node", "data")), "path.logs: "+strconv.Quote(n.path("node", "logs")), "path.repo: "+strconv.Quote(n.path("node", "snapshots")))
	options, err := os.ReadFile(filepath.Join(config, "jvm.options"))
	err = errors.Join(err,
		os.WriteFile(filepath.Join(config, "jvm.options"), ownPaths.ReplaceAll(options, nil), 0o600),
		os.WriteFile(filepath.Join(config, "opensearch.yml"), []byte(strings.Join(settings, "\n")+"\n"), 0o600),
		os.MkdirAll(n.path("node", "tmp"), 0o700), os.Chmod(n.path("node"), 0o700)) //nolint:gosec // A folder.
	if err != nil || os.Geteuid() != 0 {
		return err
	}
	root, err := os.OpenRoot(n.path("node"))
	if err != nil {
		return err
	}
	defer root.Close()
	return fs.WalkDir(root.FS(), ".", func(path string, _ fs.DirEntry, err error) error {
		return cmp.Or(err, root.Lchown(path, nobody, nobody))
	})
}

func (n Node) startProcess(ctx context.Context, s *state) error {
	s.Port = FreePort(cmp.Or(s.Port, n.Port, firstPort))
	if err := n.install(ctx); err != nil {
		return err
	}
	if err := n.configure(s.Port); err != nil {
		return fmt.Errorf("configure the local node: %w", err)
	}
	log, err := os.Create(n.path("node.log"))
	if err != nil {
		return err
	}
	defer log.Close()
	// The node inherits this lock and so holds it for as long as it lives, which a process id cannot prove.
	running, err := os.Create(n.path("running.lock"))
	if err != nil {
		return err
	}
	defer running.Close()
	if err := syscall.Flock(int(running.Fd()), syscall.LOCK_EX); err != nil {
		return err
	}
	command := exec.Command(filepath.Join(n.home(), "bin", "opensearch")) //nolint:noctx // The node outlives this process.
	command.Dir, command.Stdout, command.Stderr, command.ExtraFiles = n.home(), log, log, []*os.File{running}
	command.Env = []string{
		"PATH=" + os.Getenv("PATH"), "OPENSEARCH_JAVA_HOME=" + filepath.Join(n.prefix(), "lib", "jvm"), "OPENSEARCH_JAVA_OPTS=" + n.heapOptions(),
		"OPENSEARCH_PATH_CONF=" + n.path("node", "config"), "OPENSEARCH_TMPDIR=" + n.path("node", "tmp"),
	}
	command.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	if os.Geteuid() == 0 {
		command.SysProcAttr.Credential = &syscall.Credential{Uid: nobody, Gid: nobody}
	}
	zerolog.Ctx(ctx).Info().Msg("starting the local node, which takes about 20 seconds")
	if err := command.Start(); err != nil {
		return fmt.Errorf("start the local node: %w; for root, RECS_LOCAL_DIR must be a folder that other users can reach", err)
	}
	s.PID = command.Process.Pid
	go func() { _ = command.Wait() }()
	return nil
}

func (n Node) processAlive() bool {
	probe := flock.New(n.path("running.lock"))
	defer probe.Close()
	free, err := probe.TryRLock()
	return err == nil && !free
}

// Signal sends a signal that ends the node's process, and waits until it has.
func (n Node) Signal(ctx context.Context, signal syscall.Signal) error {
	if pid := n.state().PID; pid != 0 && n.processAlive() {
		if err := syscall.Kill(pid, signal); err != nil {
			return fmt.Errorf("stop the local node: %w", err)
		}
	}
	for n.processAlive() {
		if err := pause.For(ctx, 100*time.Millisecond); err != nil {
			return err
		}
	}
	return nil
}
