package peers

import (
	"archive/zip"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/require"
)

const (
	elasticsearchVersion = "8.19.21"
	// elasticsearchUser is "nobody", since Elasticsearch refuses to run as root.
	elasticsearchUser = 65534
)

// Elasticsearch starts Elastic's test distribution, and gives its URL. That is the real engine without its modules:
// it has no `GET /`, scripts, ingest processors, deleting or updating by query, transforms or enrich.
func Elasticsearch(tb testing.TB) string {
	tb.Helper()
	home := unpackElasticsearch(tb)
	temporary := filepath.Join(filepath.Dir(home), "tmp")
	require.NoError(tb, os.Mkdir(temporary, 0o700))
	port := strconv.Itoa(FreePort(tb))
	command := exec.CommandContext(tb.Context(), "bash", filepath.Join(home, "bin", "elasticsearch"),
		"-Enetwork.host=127.0.0.1",
		"-Ehttp.port="+port,
		"-Etransport.port="+strconv.Itoa(FreePort(tb)),
		"-Ediscovery.type=single-node",
		"-Expack.security.enabled=false",
		"-Ecluster.routing.allocation.disk.threshold_enabled=false",
	)
	// Start ends the launcher together with the server, which is its child.
	command.Cancel = nil
	command.Dir = home
	command.Env = []string{
		"PATH=" + os.Getenv("PATH"),
		"ES_JAVA_HOME=" + defaultJavaHome(tb),
		"ES_JAVA_OPTS=-Xms512m -Xmx512m -XX:TieredStopAtLevel=1",
		"ES_TMPDIR=" + temporary,
	}
	if os.Geteuid() == 0 {
		require.NoError(tb, filepath.WalkDir(filepath.Dir(home), giveToElasticsearch))
		user := &syscall.Credential{Uid: elasticsearchUser, Gid: elasticsearchUser}
		command.SysProcAttr = &syscall.SysProcAttr{Credential: user}
	}

	url := "http://127.0.0.1:" + port
	Start(tb, command).Await(func() bool { return isGreen(tb, url) })
	return url
}

// unpackElasticsearch uses neither the cache nor the test's own folder, which another user cannot enter.
func unpackElasticsearch(tb testing.TB) (home string) {
	tb.Helper()
	const artifact = "org.elasticsearch.distribution.integ-test-zip:elasticsearch:" + elasticsearchVersion + ":zip"
	archive, err := zip.OpenReader(Artifact(tb, artifact))
	require.NoError(tb, err)
	defer archive.Close()

	dir, err := os.MkdirTemp("", "recs-elasticsearch-") //nolint:usetesting // Another user must enter it.
	require.NoError(tb, err)
	tb.Cleanup(func() { require.NoError(tb, os.RemoveAll(dir)) })
	require.NoError(tb, os.CopyFS(dir, archive))
	return filepath.Join(dir, "elasticsearch-"+elasticsearchVersion)
}

func giveToElasticsearch(path string, _ os.DirEntry, err error) error {
	if err != nil {
		return err
	}
	return os.Lchown(path, elasticsearchUser, elasticsearchUser)
}

// defaultJavaHome is that of the java on PATH.
func defaultJavaHome(tb testing.TB) string {
	tb.Helper()
	_, rest, found := strings.Cut(Run(tb, "java", "-XshowSettings:properties", "-version"), "java.home = ")
	require.True(tb, found, "java does not tell its home")
	home, _, _ := strings.Cut(rest, "\n")
	return home
}

func isGreen(tb testing.TB, url string) bool {
	tb.Helper()
	health := url + "/_cluster/health?wait_for_status=green&timeout=1s"
	request, err := http.NewRequestWithContext(tb.Context(), http.MethodGet, health, nil)
	require.NoError(tb, err)
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return false
	}
	defer response.Body.Close()
	return response.StatusCode == http.StatusOK
}
