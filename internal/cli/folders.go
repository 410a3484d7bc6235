package cli

import (
	"cmp"
	"context"
	"path/filepath"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"recs/internal/events/datadir"
	"recs/internal/storage"
)

// identityTimeout keeps a cluster that is down from delaying a server's start.
const identityTimeout = 3 * time.Second

// userDir is recs's folder under an XDG variable, or under its default in the home. It is empty with neither.
func (e *Env) userDir(variable, inHome string) string {
	if base := e.Getenv(variable); base != "" {
		return filepath.Join(base, "recs")
	}
	if home := e.Getenv("HOME"); home != "" {
		return filepath.Join(home, inHome, "recs")
	}
	return ""
}

func (e *Env) configDir() string {
	return e.userDir("XDG_CONFIG_HOME", ".config")
}

func (e *Env) cacheDir() string {
	return e.userDir("XDG_CACHE_HOME", ".cache")
}

func addDataDirFlag(flags *pflag.FlagSet, dir *string) {
	flags.StringVar(dir, "data-dir", "",
		"the `folder` of the event archive and the queue (default ~/.local/share/recs/PREFIX)")
}

// dataDir is the given folder, or else the one that this machine keeps for the shop.
func (e *Env) dataDir(ctx context.Context, shop *storage.Shop, given string) string {
	if given != "" {
		return given
	}
	identify := func() string {
		ctx, cancel := context.WithTimeout(ctx, identityTimeout)
		defer cancel()
		// A cluster that is down is known by its URLs alone.
		identity, _ := shop.Impatient().Identity(ctx)
		return identity
	}
	base := cmp.Or(e.userDir("XDG_DATA_HOME", ".local/share"), "recs-data")
	owner := datadir.Cluster{URLs: strings.Split(shop.Cluster(), ","), Installation: identify}
	return datadir.Default(base, e.global.prefix, owner)
}
