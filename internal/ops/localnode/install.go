package localnode

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/rs/zerolog"

	"recs/internal/base/advice"
)

const defaultVersion = "3.5.0"

var errNoInstaller = advice.Errorf("a local node needs Docker, or micromamba, mamba or conda.\n"+
	"Install one of them and run this again, or name a cluster of your own with %s", advice.Named("url"))

func (n Node) version() string {
	return cmp.Or(n.Version, defaultVersion)
}

// condaPrefix is the conda environment that holds OpenSearch and its Java.
func (n Node) condaPrefix() string {
	return filepath.Join(cmp.Or(n.Programs, n.Dir), "opensearch-"+n.version())
}

// home is OpenSearch's own folder within that.
func (n Node) home() string {
	return filepath.Join(n.condaPrefix(), "libexec", "opensearch")
}

// install fetches OpenSearch unless it is there. What an interrupted installation left is replaced.
func (n Node) install(ctx context.Context) error {
	prefix := n.condaPrefix()
	if _, err := makeDir(filepath.Dir(prefix)); err != nil {
		return err
	}
	lock, err := acquire(ctx, prefix+".lock")
	if err != nil {
		return err
	}
	defer lock.Close()

	// The package lacks this folder and the node needs it, so it also marks a finished installation.
	plugins := filepath.Join(n.home(), "plugins")
	if _, err := os.Stat(plugins); err == nil {
		return nil
	}
	installer, err := findInstaller()
	if err != nil {
		return err
	}
	zerolog.Ctx(ctx).Info().Msgf("installing OpenSearch %s from conda-forge into %s, once", n.version(), prefix)
	if err := os.RemoveAll(prefix); err != nil {
		return err
	}
	output, err := exec.CommandContext(ctx, installer, n.installerArguments()...).CombinedOutput()
	if err != nil {
		return fmt.Errorf("%s could not install OpenSearch: %w\n%s", installer, err, output)
	}
	return os.Mkdir(plugins, 0o755) //nolint:gosec // The node may run as another user.
}

func findInstaller() (string, error) {
	for _, name := range []string{"micromamba", "mamba", "conda"} {
		if _, err := exec.LookPath(name); err == nil {
			return name, nil
		}
	}
	return "", errNoInstaller
}

func (n Node) installerArguments() []string {
	arguments := []string{
		"create", "--yes", "--quiet",
		"--prefix", n.condaPrefix(),
		"--override-channels", "--channel", "conda-forge",
		"opensearch=" + n.version(),
	}
	if strings.HasPrefix(n.version(), "2.") {
		arguments = append(arguments, "openjdk=21")
	}
	return arguments
}
