package localnode

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"recs/internal/base/advice"
)

func TestDefaultDir(t *testing.T) {
	cases := []struct {
		env     map[string]string
		forRoot bool
		want    string
	}{
		{env: map[string]string{"HOME": "/home/ada"}, want: "/home/ada/.local/share/recs-local"},
		{env: map[string]string{"HOME": "/home/ada", "XDG_DATA_HOME": "/data"}, want: "/data/recs-local"},
		{env: map[string]string{"HOME": "/root", "XDG_DATA_HOME": "/data"}, forRoot: true, want: "/var/lib/recs-local"},
		{env: map[string]string{"RECS_LOCAL_DIR": "/srv/node"}, forRoot: true, want: "/srv/node"},
	}
	for _, c := range cases {
		getenv := func(name string) string { return c.env[name] }
		assert.Equal(t, c.want, defaultDir(getenv, c.forRoot))
	}
}

func writeFile(t *testing.T, path, text string) {
	t.Helper()
	require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o755))
	require.NoError(t, os.WriteFile(path, []byte(text), 0o755))
}

func readFile(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	require.NoError(t, err)
	return string(text)
}

func TestTheNodeIsConfiguredForLoopbackAndItsOwnFolder(t *testing.T) {
	node := Node{Dir: t.TempDir()}
	writeFile(t, filepath.Join(node.home(), "config", "jvm.options"), "-Xmx1g\n-XX:+UseG1GC\n-Xlog:file=logs/gc.log\n")
	writeFile(t, filepath.Join(node.ownPath("data"), "index"), "kept")
	require.NoError(t, node.configure(9300))
	require.NoError(t, node.configure(9301))

	assert.Equal(t, "\n-XX:+UseG1GC\n\n", readFile(t, filepath.Join(node.ownPath("config"), "jvm.options")))
	settings := readFile(t, filepath.Join(node.ownPath("config"), "opensearch.yml"))
	assert.Contains(t, settings, "discovery.type: single-node\n")
	assert.Contains(t, settings, "network.host: 127.0.0.1\nhttp.port: 9301\n")
	assert.Equal(t, "kept", readFile(t, filepath.Join(node.ownPath("data"), "index")))
}

func TestANodeOfAClusterIsStillOnLoopback(t *testing.T) {
	settings := Node{Settings: []string{"cluster.name: three"}}.settings(9300)
	assert.Subset(t, settings, []string{"cluster.name: three", "network.host: 127.0.0.1"})
	assert.NotContains(t, settings, "discovery.type: single-node")
}

func TestOnlyAFinishedInstallationIsKept(t *testing.T) {
	programs := t.TempDir()
	t.Setenv("PATH", programs)
	node := Node{Dir: t.TempDir(), Version: "2.19.0"}
	assert.Contains(t, advice.Word(node.install(t.Context()), advice.AsFlag), "of your own with --url")

	leftOver := filepath.Join(node.home(), "half.jar")
	writeFile(t, leftOver, "")
	writeFile(t, filepath.Join(programs, "conda"), "#!/bin/sh\necho \"$@\"\nexit 1\n")
	assert.ErrorContains(t, node.install(t.Context()), "conda-forge opensearch=2.19.0 openjdk=21")
	assert.NoFileExists(t, leftOver)

	require.NoError(t, os.MkdirAll(filepath.Join(node.home(), "plugins"), 0o755))
	assert.NoError(t, node.install(t.Context()), "the installer must not run again")
}

func TestTheLockAndNotTheProcessIDSaysThatTheNodeRuns(t *testing.T) {
	node := Node{Dir: t.TempDir()}
	require.NoError(t, node.saveState(state{Port: 9300, PID: os.Getpid()}))
	assert.Empty(t, node.URL(t.Context()))

	lock, err := acquire(t.Context(), node.runningLockPath())
	require.NoError(t, err)
	defer lock.Close()
	assert.Equal(t, "http://127.0.0.1:9300", node.URL(t.Context()))
}
