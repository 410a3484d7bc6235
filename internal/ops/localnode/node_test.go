package localnode_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"recs/internal/ops/localnode"
)

// fakeDocker is the only program on the PATH. Its engine answers, and no container of it is ever running.
func fakeDocker(t *testing.T, onRun string) (path string) {
	t.Helper()
	dir := t.TempDir()
	t.Setenv("PATH", dir)
	path = filepath.Join(dir, "docker")
	script := "#!/bin/sh\ncase $1 in\nversion) echo 27.0;;\ninspect) echo false;;\nrun) " + onRun + ";;\nesac\n"
	require.NoError(t, os.WriteFile(path, []byte(script), 0o700))
	return path
}

// newNode is on a port that no other test's node has.
func newNode(t *testing.T) localnode.Node {
	t.Helper()
	return localnode.Node{Dir: t.TempDir(), Port: localnode.FreePort(19250)}
}

func TestAFailedFirstStartDoesNotTieTheNodeToDocker(t *testing.T) {
	failures := []struct{ onRun, want string }{
		{onRun: "echo pull access denied; exit 125", want: "pull access denied"},
		{onRun: "echo 0123abcd", want: "stopped as it started"},
	}
	for _, failure := range failures {
		docker := fakeDocker(t, failure.onRun)
		node := newNode(t)
		_, err := node.Up(t.Context())
		require.ErrorContains(t, err, failure.want)

		require.NoError(t, os.Remove(docker))
		_, err = node.Up(t.Context())
		assert.ErrorContains(t, err, "micromamba", "it must turn to OpenSearch")
	}
}

func TestANodeThatHasRunInDockerStaysThere(t *testing.T) {
	docker := fakeDocker(t, "exit 125")
	require.NoError(t, os.Remove(docker))
	node := newNode(t)
	state := filepath.Join(node.Dir, "node.json")
	require.NoError(t, os.WriteFile(state, []byte(`{"port":19250,"container":"recs-local"}`), 0o600))
	for range 2 {
		_, err := node.Up(t.Context())
		assert.ErrorContains(t, err, "delete "+state)
	}
}
