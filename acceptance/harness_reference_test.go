package acceptance_test

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"recs/internal/testkit"
)

// referenceScript, in the shared folder, gives the right answers the slow and plain way.
const referenceScript = "tools/reference.py"

// reference returns what the script prints.
func reference(t *testing.T, arguments ...string) string {
	t.Helper()
	script := testkit.Shared(t, referenceScript)
	output, err := exec.CommandContext(t.Context(), "python3", with([]string{script}, arguments...)...).Output()
	require.NoError(t, err)
	return string(output)
}

// cachedReference is for commands of the script that write no file. An answer takes up to half a minute,
// so it is kept in the user's cache folder, under a hash of all that it depends on.
func cachedReference(t *testing.T, arguments ...string) string {
	t.Helper()
	cache, err := os.UserCacheDir()
	if err != nil {
		return reference(t, arguments...)
	}
	path := filepath.Join(cache, "recs-tests", "reference-"+hashOfQuestion(t, arguments))
	if kept, err := os.ReadFile(path); err == nil {
		return string(kept)
	}
	answer := reference(t, arguments...)
	if err := writeWhole(path, answer); err != nil {
		t.Logf("the reference's answer is not kept: %v", err)
	}
	return answer
}

// hashOfQuestion covers the script and its arguments. One that names a file counts by the file's content.
func hashOfQuestion(t *testing.T, arguments []string) string {
	hash := sha256.New()
	for _, part := range with(arguments, testkit.Shared(t, referenceScript)) {
		if content, err := os.ReadFile(part); err == nil {
			part = string(content)
		}
		fmt.Fprintf(hash, "%d:%s", len(part), part)
	}
	return hex.EncodeToString(hash.Sum(nil))
}

// writeWhole lets no other run of the tests read half a file.
func writeWhole(path, content string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	temporary := path + "." + rand.Text()
	if err := os.WriteFile(temporary, []byte(content), 0o600); err != nil {
		return err
	}
	return os.Rename(temporary, path)
}
