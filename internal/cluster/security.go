package cluster

import (
	"context"
	"net/http"
	"strings"

	"github.com/tidwall/gjson"
)

// Privileges are Elasticsearch's, in the form of a role.
type Privileges struct {
	Cluster []string          `json:"cluster"`
	Indices []IndexPrivileges `json:"indices"`
}

// IndexPrivileges apply to indices, aliases and patterns, each by its own name.
type IndexPrivileges struct {
	Names      []string `json:"names"`
	Privileges []string `json:"privileges"`
}

type privilegesQuestion struct {
	Cluster []string          `json:"cluster"`
	Index   []IndexPrivileges `json:"index"`
}

// MissingPrivileges lists what the user lacks, with an entry such as "read, write on shop" for each place.
// It fails on a cluster without Elasticsearch's security.
func (c *Client) MissingPrivileges(ctx context.Context, wanted Privileges) ([]string, error) {
	reply, err := c.withoutRetries().Do(ctx, Request{
		Method: http.MethodPost,
		Path:   "/_security/user/_has_privileges",
		Body:   privilegesQuestion{Cluster: wanted.Cluster, Index: wanted.Indices},
	})
	if err != nil {
		return nil, err
	}
	if !gjson.Get(reply, "has_all_requested").Exists() {
		return nil, c.notACluster()
	}
	missing := appendMissing(nil, "the cluster", gjson.Get(reply, "cluster"))
	for name, answers := range gjson.Get(reply, "index").ForEach {
		missing = appendMissing(missing, name.Str, answers)
	}
	return missing, nil
}

func appendMissing(missing []string, place string, answers gjson.Result) []string {
	var lacking []string
	for privilege, held := range answers.ForEach {
		if !held.Bool() {
			lacking = append(lacking, privilege.Str)
		}
	}
	if len(lacking) == 0 {
		return missing
	}
	return append(missing, strings.Join(lacking, ", ")+" on "+place)
}

// OwnRoles are the names of the user's roles. It fails on a cluster without OpenSearch's security plugin.
func (c *Client) OwnRoles(ctx context.Context) ([]string, error) {
	reply, err := c.withoutRetries().Do(ctx, Request{Method: http.MethodGet, Path: "/_plugins/_security/authinfo"})
	if err != nil {
		return nil, err
	}
	var names []string
	for _, name := range gjson.Get(reply, "roles").Array() {
		names = append(names, name.Str)
	}
	return names, nil
}
