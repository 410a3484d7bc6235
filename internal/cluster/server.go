package cluster

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/elastic/go-elasticsearch/v8/esapi"
	"github.com/tidwall/gjson"

	"recs/internal/base/advice"
)

// Server is what kind of cluster answers.
type Server struct {
	// Elasticsearch has transforms, enrich and random_sampler; OpenSearch has none of them.
	Elasticsearch bool `json:"elasticsearch"`
	// Serverless is Elastic's. It has no scripted_metric or random_sampler, and its Version means nothing.
	Serverless bool `json:"serverless,omitzero"`
	// Version is empty for an OpenSearch in compatibility mode, which passes for 7.10.2.
	Version string `json:"version"`
}

func (s Server) String() string {
	switch {
	case s.Serverless:
		return "Elasticsearch Serverless"
	case s.Elasticsearch:
		return "Elasticsearch " + s.Version
	case s.Version == "":
		return "OpenSearch in compatibility mode"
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

// Server needs the cluster privilege "monitor". It fails for a kind on which recs cannot work.
func (c *Client) Server(ctx context.Context) (Server, error) {
	reply, err := c.send(ctx, esapi.InfoRequest{})
	if IsNotFound(err) {
		// Under a name of the shop's own, a collection shows only by having nothing at its root.
		return Server{}, fmt.Errorf("%w. If that is right and names a collection: %w", c.notACluster(), errCollection)
	}
	if err != nil {
		return Server{}, err
	}
	number := gjson.Get(reply, "version.number")
	if !number.Exists() {
		return Server{}, c.notACluster()
	}
	flavor := gjson.Get(reply, "version.build_flavor").Str
	switch {
	case gjson.Get(reply, "version.distribution").Str == "opensearch":
		return Server{Version: number.Str}, nil
	case strings.Contains(gjson.Get(reply, "tagline").Str, "OpenSearch"):
		return Server{}, nil
	}
	server := Server{Elasticsearch: true, Serverless: flavor == "serverless", Version: number.Str}
	if flavor == "oss" && !server.AtLeast(8, 0, 0) {
		return Server{}, fmt.Errorf("%s runs the open-source build of %s, which is too old; "+
			"upgrade it to OpenSearch 2.19 or later", c.name, server)
	}
	return server, nil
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
