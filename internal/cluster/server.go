package cluster

import (
	"context"
	"fmt"
	"net/http"
	"slices"

	"github.com/elastic/go-elasticsearch/v8/esapi"
	"github.com/tidwall/gjson"

	"recs/internal/base/advice"
)

// Server is what kind of cluster answers.
type Server struct {
	// Elasticsearch has transforms, enrich and random_sampler; OpenSearch has none of them.
	Elasticsearch bool   `json:"elasticsearch"`
	Version       string `json:"version"`
}

func (s Server) String() string {
	if s.Elasticsearch {
		return "Elasticsearch " + s.Version
	}
	return "OpenSearch " + s.Version
}

// AtLeast compares the version with major.minor.patch.
func (s Server) AtLeast(major, minor, patch int) bool {
	var ownMajor, ownMinor, ownPatch int
	// A part that is missing or no number stays 0.
	_, _ = fmt.Sscanf(s.Version, "%d.%d.%d", &ownMajor, &ownMinor, &ownPatch)
	return slices.Compare([]int{ownMajor, ownMinor, ownPatch}, []int{major, minor, patch}) >= 0
}

// Server needs the cluster privilege "monitor".
func (c *Client) Server(ctx context.Context) (Server, error) {
	reply, err := c.send(ctx, esapi.InfoRequest{})
	if err != nil {
		return Server{}, err
	}
	number := gjson.Get(reply, "version.number")
	if !number.Exists() {
		return Server{}, c.notACluster()
	}
	distribution := gjson.Get(reply, "version.distribution").Str
	return Server{Elasticsearch: distribution != "opensearch", Version: number.Str}, nil
}

func (c *Client) notACluster() error {
	return advice.Errorf("%s does not answer like Elasticsearch or OpenSearch; check %s", c.name, advice.Named("url"))
}

// FullestDisk is the used share, from 0 to 1, of the fullest node's disk.
func (c *Client) FullestDisk(ctx context.Context) (used float64, err error) {
	reply, err := c.send(ctx, esapi.NodesStatsRequest{Metric: []string{"fs"}})
	if err != nil {
		return 0, err
	}
	for _, node := range gjson.Get(reply, "nodes").ForEach {
		total := node.Get("fs.total.total_in_bytes").Float()
		available := node.Get("fs.total.available_in_bytes").Float()
		if total > 0 {
			used = max(used, 1-available/total)
		}
	}
	return used, nil
}

type privileges struct {
	Cluster []string          `json:"cluster"`
	Index   []indexPrivileges `json:"index"`
}

type indexPrivileges struct {
	Names      []string `json:"names"`
	Privileges []string `json:"privileges"`
}

// MissingPrivileges lists which of the cluster privileges, and of those on pattern, the user lacks.
// It fails on a cluster without Elasticsearch's security.
func (c *Client) MissingPrivileges(
	ctx context.Context, onCluster []string, pattern string, onIndices []string,
) (missing []string, err error) {
	wanted := privileges{
		Cluster: onCluster,
		Index:   []indexPrivileges{{Names: []string{pattern}, Privileges: onIndices}},
	}
	request := Request{Method: http.MethodPost, Path: "/_security/user/_has_privileges", Body: wanted}
	reply, err := c.withoutRetries().Do(ctx, request)
	if err != nil {
		return nil, err
	}
	for _, path := range []string{"cluster", "index.*"} {
		for privilege, held := range gjson.Get(reply, path).ForEach {
			if !held.Bool() {
				missing = append(missing, privilege.Str)
			}
		}
	}
	return missing, nil
}
