package peers

import (
	"archive/zip"
	"crypto/rand"
	"fmt"
	"io"
	"io/fs"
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

// conda-forge and Maven have no release in common, so the plugin is told that it was built for the node's.
const (
	securedVersion = "2.19.1"
	pluginBuiltFor = "2.19.4"
	securityPlugin = "org.opensearch.plugin:opensearch-security:" + pluginBuiltFor + ".0:zip"
)

// securedUser runs the node for root, whom OpenSearch refuses. It is nobody.
const securedUser = 65534

const securedSettings = `discovery.type: single-node
network.host: 127.0.0.1
http.port: %d
transport.port: %d
cluster.routing.allocation.disk.threshold_enabled: false
plugins.security.allow_default_init_securityindex: true
plugins.security.authcz.admin_dn: ["CN=admin"]
plugins.security.ssl.http.enabled: true
plugins.security.ssl.http.pemcert_filepath: node.pem
plugins.security.ssl.http.pemkey_filepath: node.key
plugins.security.ssl.http.pemtrustedcas_filepath: ca.pem
plugins.security.ssl.transport.pemcert_filepath: node.pem
plugins.security.ssl.transport.pemkey_filepath: node.key
plugins.security.ssl.transport.pemtrustedcas_filepath: ca.pem
`

// SecuredNode is OpenSearch with its security plugin. It speaks only TLS, and begins with no users.
type SecuredNode struct {
	URL    string
	CAFile string
	// admin shows the certificate that may do anything.
	admin *http.Client
}

// StartSecuredNode needs a Java from 11 to 21 on the PATH.
func StartSecuredNode(tb testing.TB) SecuredNode {
	tb.Helper()
	// The node's user can enter neither the cache nor the test's own folder.
	home, err := os.MkdirTemp("", "recs-secured-") //nolint:usetesting // As above.
	require.NoError(tb, err)
	tb.Cleanup(func() { require.NoError(tb, os.RemoveAll(home)) })
	installSecured(tb, home)

	config := filepath.Join(home, "config")
	port := FreePort(tb)
	writeSecured(tb, filepath.Join(config, "opensearch.yml"), fmt.Sprintf(securedSettings, port, FreePort(tb)))
	node := SecuredNode{
		URL:    "https://127.0.0.1:" + strconv.Itoa(port),
		CAFile: filepath.Join(config, "ca.pem"),
		admin:  &http.Client{Transport: &http.Transport{TLSClientConfig: certifyNode(tb, config)}},
	}
	Start(tb, securedCommand(tb, home)).Await(func() bool {
		return node.try(tb, http.MethodGet, "/_plugins/_security/api/roles", "") == nil
	})
	return node
}

func installSecured(tb testing.TB, home string) {
	tb.Helper()
	installed := filepath.Join(Conda(tb, "opensearch="+securedVersion), "libexec", "opensearch")
	require.NoError(tb, os.CopyFS(home, os.DirFS(installed)))
	for _, folder := range []string{"plugins", "logs", "tmp"} {
		require.NoError(tb, os.MkdirAll(filepath.Join(home, folder), 0o700))
	}
	plugin := filepath.Join(home, "plugins", "opensearch-security")
	unzipPlugin(tb, Artifact(tb, securityPlugin), plugin)

	descriptor := filepath.Join(plugin, "plugin-descriptor.properties")
	properties, err := os.ReadFile(descriptor)
	require.NoError(tb, err)
	const key = "opensearch.version="
	writeSecured(tb, descriptor, strings.Replace(string(properties), key+pluginBuiltFor, key+securedVersion, 1))

	// The plugin's sample users, and the roles that it gives to everyone, are left out.
	security := filepath.Join(home, "config", "opensearch-security")
	require.NoError(tb, os.Rename(filepath.Join(plugin, "config"), security))
	const empty = "_meta: {type: %s, config_version: 2}\n"
	writeSecured(tb, filepath.Join(security, "internal_users.yml"), fmt.Sprintf(empty, "internalusers"))
	writeSecured(tb, filepath.Join(security, "roles_mapping.yml"), fmt.Sprintf(empty, "rolesmapping"))
}

func unzipPlugin(tb testing.TB, path, into string) {
	tb.Helper()
	archive, err := zip.OpenReader(path)
	require.NoError(tb, err)
	defer func() { require.NoError(tb, archive.Close()) }()
	require.NoError(tb, os.CopyFS(into, archive))
}

func writeSecured(tb testing.TB, path, content string) {
	tb.Helper()
	require.NoError(tb, os.WriteFile(path, []byte(content), 0o600))
}

func securedCommand(tb testing.TB, home string) *exec.Cmd {
	tb.Helper()
	java, err := exec.LookPath("java")
	require.NoError(tb, err)
	java, err = filepath.EvalSymlinks(java)
	require.NoError(tb, err)
	command := exec.CommandContext(tb.Context(), filepath.Join(home, "bin", "opensearch"))
	command.Dir = home
	command.Env = []string{
		"PATH=" + os.Getenv("PATH"),
		"OPENSEARCH_JAVA_HOME=" + filepath.Dir(filepath.Dir(java)),
		"OPENSEARCH_JAVA_OPTS=-Xms512m -Xmx512m -XX:TieredStopAtLevel=1",
		"OPENSEARCH_TMPDIR=" + filepath.Join(home, "tmp"),
	}
	if os.Geteuid() != 0 {
		return command
	}
	command.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: securedUser, Gid: securedUser}}
	err = filepath.WalkDir(home, func(path string, _ fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		return os.Lchown(path, securedUser, securedUser)
	})
	require.NoError(tb, err)
	return command
}

// Do sends a request that must succeed, as the administrator.
func (n SecuredNode) Do(tb testing.TB, method, path, body string) {
	tb.Helper()
	require.NoError(tb, n.try(tb, method, path, body))
}

func (n SecuredNode) try(tb testing.TB, method, path, body string) error {
	tb.Helper()
	request, err := http.NewRequestWithContext(tb.Context(), method, n.URL+path, strings.NewReader(body))
	require.NoError(tb, err)
	request.Header.Set("Content-Type", "application/json")
	response, err := n.admin.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	reply, err := io.ReadAll(response.Body)
	if response.StatusCode >= http.StatusMultipleChoices {
		return fmt.Errorf("%s %s: %s: %s", method, path, response.Status, reply)
	}
	return err
}

// AddUser makes a user who has one role, and gives the password.
func (n SecuredNode) AddUser(tb testing.TB, name, role string) string {
	tb.Helper()
	password := rand.Text()
	user := fmt.Sprintf(`{"password":%q,"opendistro_security_roles":[%q]}`, password, role)
	n.Do(tb, http.MethodPut, "/_plugins/_security/api/internalusers/"+name, user)
	return password
}
