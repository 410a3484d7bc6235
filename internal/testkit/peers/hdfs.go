package peers

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"recs/internal/testkit"
)

// HDFS is Hadoop's name node and one data node, in a process of their own.
type HDFS struct {
	// Address is the name node's host and port.
	Address string

	tb      testing.TB
	dataDir string
	process *Process
}

// StartHDFS returns once files can be written.
func StartHDFS(tb testing.TB) *HDFS {
	tb.Helper()
	h := &HDFS{Address: FreeAddress(tb), tb: tb, dataDir: tb.TempDir()}
	h.Restart()
	return h
}

// StartKerberosGate gives the address of Hadoop's RPC server, set to turn away all who come without Kerberos.
func StartKerberosGate(tb testing.TB) string {
	tb.Helper()
	port := strconv.Itoa(FreePort(tb))
	startHadoop(tb, "demand-kerberos", port)
	return "127.0.0.1:" + port
}

func hadoopArguments(tb testing.TB, arguments ...string) []string {
	tb.Helper()
	sources := testkit.Root("acceptance", "peers", "hdfs")
	java := []string{
		"-Xmx384m", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "--add-opens=java.base/java.lang=ALL-UNNAMED",
		"-cp", Classpath(tb, filepath.Join(sources, "pom.xml")), filepath.Join(sources, "Hdfs.java"),
	}
	return append(java, arguments...)
}

func startHadoop(tb testing.TB, arguments ...string) *Process {
	tb.Helper()
	process := Start(tb, exec.CommandContext(tb.Context(), "java", hadoopArguments(tb, arguments...)...))
	process.Await(func() bool { return strings.Contains(process.Output(), "HDFS is ready") })
	return process
}

// Kill gives the nodes no warning.
func (h *HDFS) Kill() {
	h.process.Kill()
}

// Restart brings a killed HDFS back, with its files and its address.
func (h *HDFS) Restart() {
	h.tb.Helper()
	h.process = startHadoop(h.tb, "serve", h.Address, h.dataDir)
}

// URL is that of a folder, such as "shop/events".
func (h *HDFS) URL(folder string) string {
	return "hdfs://" + h.Address + "/" + folder
}

// Files has Hadoop's own client read every file under a folder, and gives their contents by their paths within it.
func (h *HDFS) Files(tb testing.TB, folder string) map[string]string {
	tb.Helper()
	copied := tb.TempDir()
	Run(tb, "java", hadoopArguments(tb, "copy", h.URL(folder), copied)...)
	files := make(map[string]string)
	err := fs.WalkDir(os.DirFS(copied), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := fs.ReadFile(os.DirFS(copied), name)
		files[name] = string(content)
		return err
	})
	require.NoError(tb, err)
	return files
}
