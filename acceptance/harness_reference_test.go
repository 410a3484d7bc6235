package acceptance_test

import (
	"os/exec"
	"testing"

	"github.com/stretchr/testify/require"

	"recs/internal/testkit"
)

// reference runs the shared folder's reference.py, which gives the right answers the slow and plain way.
func reference(t *testing.T, arguments ...string) string {
	t.Helper()
	script := testkit.Shared(t, "tools/reference.py")
	output, err := exec.CommandContext(t.Context(), "python3", with([]string{script}, arguments...)...).Output()
	require.NoError(t, err)
	return string(output)
}
