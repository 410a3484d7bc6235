package cli

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestEveryCommandOnAClusterHasARole(t *testing.T) {
	for _, cmd := range commandTree(NewRoot(&Env{})) {
		path := cmd.CommandPath()
		isLocal := path == "recs demo" || strings.HasPrefix(path, "recs local")
		if !isLocal && cmd.Runnable() && path != "recs rules" {
			assert.NotEmpty(t, roleAdvice(cmd), path)
		}
	}
}

func TestACommandThatAlsoSyncsNeedsThatRole(t *testing.T) {
	cmd, _, err := NewRoot(&Env{}).Find([]string{"import"})
	require.NoError(t, err)
	require.NoError(t, cmd.ParseFlags([]string{"--sync", "--prefix", "de"}))
	assert.Contains(t, roleAdvice(cmd), "`recs import --sync` needs the role de-sync,")
}
