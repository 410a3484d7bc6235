// Package datadir is a collector's data folder as a whole: whose it is, and erasing customers from it.
package datadir

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/zeebo/xxh3"
)

// Label says whose a data folder is.
type Label struct {
	// ID is the collector's in its cluster.
	ID string `json:"id"`
	// URLs and Installation are those of the cluster that it last fed.
	URLs         []string `json:"urls"`
	Installation string   `json:"installation,omitempty"`
	// ArchiveURL is where it uploaded to when it last ran, or empty.
	ArchiveURL string `json:"archive_url,omitempty"`
}

func labelPath(dir string) string {
	return filepath.Join(dir, "collector.json")
}

// ReadLabel gives the zero label for a folder that has none.
func ReadLabel(dir string) (Label, error) {
	saved, err := os.ReadFile(labelPath(dir))
	if errors.Is(err, fs.ErrNotExist) {
		return Label{}, nil
	}
	if err != nil {
		return Label{}, err
	}
	var label Label
	if err := json.Unmarshal(saved, &label); err != nil {
		return Label{}, fmt.Errorf("%s is damaged; delete it: %w", labelPath(dir), err)
	}
	return label, nil
}

// Claim labels a folder as that of the cluster at some URLs. The folder keeps its id.
func Claim(dir string, urls []string) (Label, error) {
	label, err := ReadLabel(dir)
	if err != nil || label.ID != "" && slices.Equal(label.URLs, urls) {
		return label, err
	}
	if label.ID == "" {
		label.ID = strings.ToLower(rand.Text()[:8])
	}
	label.URLs = urls
	return label, label.Save(dir)
}

// Save replaces a folder's label.
func (l Label) Save(dir string) error {
	return SaveJSON(labelPath(dir), l)
}

// SaveJSON replaces a small file in one step. Only the holder of the folder's lock may call it.
func SaveJSON(path string, value any) error {
	encoded, err := json.Marshal(value)
	if err != nil {
		return err
	}
	draft, err := os.OpenFile(path+".tmp", os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return err
	}
	_, err = draft.Write(encoded)
	if err := errors.Join(err, draft.Sync(), draft.Close()); err != nil {
		return err
	}
	return os.Rename(draft.Name(), path)
}

// Cluster is the one that a default folder is wanted for.
type Cluster struct {
	URLs []string
	// Installation asks the cluster for its identity, and gives empty if it cannot.
	Installation func() string
}

// Default is the data folder of a prefix in a cluster, under base. The first cluster to use a prefix on
// a machine gets the plain name. A cluster is known by any of its URLs, or else by its identity.
func Default(base, prefix string, cluster Cluster) string {
	plain := filepath.Join(base, prefix)
	others, _ := fs.Glob(os.DirFS(base), prefix+"@*")
	labels := make(map[string]Label)
	for _, name := range append([]string{prefix}, others...) {
		// A folder whose label cannot be read is reported by whoever then opens it.
		label, _ := ReadLabel(filepath.Join(base, name))
		if slices.ContainsFunc(label.URLs, func(url string) bool { return slices.Contains(cluster.URLs, url) }) {
			return filepath.Join(base, name)
		}
		if label.ID != "" {
			labels[filepath.Join(base, name)] = label
		}
	}
	if len(labels) == 0 {
		return plain
	}

	installation := cluster.Installation()
	for dir, label := range labels {
		if installation != "" && label.Installation == installation {
			return dir
		}
	}
	if _, taken := labels[plain]; !taken {
		return plain
	}
	return fmt.Sprintf("%s@%08x", plain, uint32(xxh3.HashString(strings.Join(cluster.URLs, ","))))
}
