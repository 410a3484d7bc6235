// Package peers installs and starts the real programs that recs works with, for `make test-peers` and the benchmarks.
// They come from Maven and conda-forge, are kept in the user's cache, and listen on loopback only.
package peers

import (
	"fmt"
	"hash/crc32"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gofrs/flock"
	"github.com/stretchr/testify/require"
)

// Installed gives the cache's folder of a name, which install has filled, now or in an earlier run.
func Installed(tb testing.TB, name string, install func(dir string)) string {
	tb.Helper()
	cache, err := os.UserCacheDir()
	require.NoError(tb, err)
	dir := filepath.Join(cache, "recs-peers", name)
	require.NoError(tb, os.MkdirAll(filepath.Dir(dir), 0o755))

	lock := flock.New(dir + ".lock")
	require.NoError(tb, lock.Lock())
	defer func() { require.NoError(tb, lock.Unlock()) }()
	done := dir + ".done"
	if _, err := os.Stat(done); err == nil {
		return dir
	}
	require.NoError(tb, os.RemoveAll(dir))
	install(dir)
	require.NoError(tb, os.WriteFile(done, nil, 0o644))
	return dir
}

// Run runs a program that must succeed, and gives what it printed.
func Run(tb testing.TB, program string, arguments ...string) string {
	tb.Helper()
	output, err := exec.CommandContext(tb.Context(), program, arguments...).CombinedOutput()
	require.NoError(tb, err, "%s %v\n%s", program, arguments, output)
	return string(output)
}

func mavenInto(tb testing.TB, dir string, arguments ...string) {
	tb.Helper()
	Run(tb, "mvn", append(arguments, "--batch-mode", "--quiet", "-DoutputDirectory="+dir)...)
}

// Artifact gives the path of one of Maven's files, named as GROUP:ARTIFACT:VERSION:PACKAGING.
func Artifact(tb testing.TB, coordinates string) string {
	tb.Helper()
	dir := Installed(tb, strings.ReplaceAll(coordinates, ":", "_"), func(dir string) {
		mavenInto(tb, dir, "dependency:copy", "-Dartifact="+coordinates)
	})
	files, err := os.ReadDir(dir)
	require.NoError(tb, err)
	require.Len(tb, files, 1)
	return filepath.Join(dir, files[0].Name())
}

// Classpath holds the dependencies that a pom.xml names.
func Classpath(tb testing.TB, pom string) string {
	tb.Helper()
	content, err := os.ReadFile(pom)
	require.NoError(tb, err)
	dir := Installed(tb, fmt.Sprintf("jars-%08x", crc32.ChecksumIEEE(content)), func(dir string) {
		mavenInto(tb, dir, "dependency:copy-dependencies", "--file", pom)
	})
	return filepath.Join(dir, "*")
}

// Conda gives the prefix of an environment that has one of conda-forge's packages, named as NAME=VERSION.
func Conda(tb testing.TB, spec string) string {
	tb.Helper()
	return Installed(tb, strings.ReplaceAll(spec, "=", "-"), func(dir string) {
		Run(tb, "micromamba", "create", "--yes", "--quiet", "--prefix", dir, "--channel", "conda-forge", spec)
	})
}
