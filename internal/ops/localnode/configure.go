package localnode

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// nobody is the user and group that run the node for root, whom OpenSearch refuses.
const nobody = 65534

// unwantedJavaOptions set the heap, or write into the installation, which the node's user may not.
var unwantedJavaOptions = regexp.MustCompile(`(?m)^.*(logs/|HeapDump|-Xm[sx]).*$`)

// ownPath is a path within the one folder that the node's process may write to.
func (n Node) ownPath(name string) string {
	return n.path("node", name)
}

// configure makes the node's configuration anew from the installation's, and gives the node its folder.
func (n Node) configure(port int) error {
	config := n.ownPath("config")
	if err := os.RemoveAll(config); err != nil {
		return err
	}
	if err := os.CopyFS(config, os.DirFS(filepath.Join(n.home(), "config"))); err != nil {
		return err
	}
	if err := trimJavaOptions(filepath.Join(config, "jvm.options")); err != nil {
		return err
	}
	settings := strings.Join(n.settings(port), "\n") + "\n"
	if err := os.WriteFile(filepath.Join(config, "opensearch.yml"), []byte(settings), 0o600); err != nil {
		return err
	}
	if err := os.MkdirAll(n.ownPath("tmp"), 0o700); err != nil {
		return err
	}
	return reserveForNode(n.ownPath("."))
}

func trimJavaOptions(path string) error {
	options, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	return os.WriteFile(path, unwantedJavaOptions.ReplaceAll(options, nil), 0o600)
}

// settings are the lines of opensearch.yml.
func (n Node) settings(port int) []string {
	clustering := n.Settings
	if clustering == nil {
		clustering = []string{
			"discovery.type: single-node",
			fmt.Sprintf("transport.port: %d-%d", port+100, port+199),
		}
	}
	return slices.Concat(clustering, []string{
		"network.host: 127.0.0.1",
		"http.port: " + strconv.Itoa(port),
		"cluster.routing.allocation.disk.threshold_enabled: false",
		"path.data: " + strconv.Quote(n.ownPath("data")),
		"path.logs: " + strconv.Quote(n.ownPath("logs")),
		"path.repo: " + strconv.Quote(n.ownPath("snapshots")),
	})
}

// reserveForNode lets only the user who runs the node into a folder.
func reserveForNode(dir string) error {
	if err := os.Chmod(dir, 0o700); err != nil { //nolint:gosec // It is a folder.
		return err
	}
	if !isRoot() {
		return nil
	}
	// The node's user can write here, so no link may lead the change of owner out of the folder.
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close()
	return fs.WalkDir(root.FS(), ".", func(path string, _ fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		return root.Lchown(path, nobody, nobody)
	})
}
