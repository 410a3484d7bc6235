package roles

import (
	"net/http"
	"slices"

	"recs/internal/cluster"
	"recs/internal/storage"
)

// Target is the indices that the roles are for.
type Target struct {
	Names storage.Names
	// Products are the names or patterns of the shop's own index, if it has one: an alias, and what is behind it.
	Products []string
}

// indices leaves out what has no names or no privileges.
func (t Target) indices(grant Grant) []cluster.IndexPrivileges {
	all := []cluster.IndexPrivileges{
		{Names: []string{t.Names.Named("*")}, Privileges: grant.Prefixed},
		{Names: []string{t.Names.Events()}, Privileges: grant.Events},
		{Names: t.Products, Privileges: grant.Products},
		{Names: []string{"*"}, Privileges: grant.EveryIndex},
	}
	return slices.DeleteFunc(all, func(some cluster.IndexPrivileges) bool {
		return len(some.Names) == 0 || len(some.Privileges) == 0
	})
}

// OnElasticsearch is all that the role grants there.
func (r Role) OnElasticsearch(target Target) cluster.Privileges {
	grant := r.whole(func(role Role) Grant { return role.Elasticsearch })
	return cluster.Privileges{Cluster: grant.Cluster, Indices: target.indices(grant)}
}

type openSearchRole struct {
	Cluster []string            `json:"cluster_permissions"`
	Indices []openSearchIndices `json:"index_permissions"`
}

type openSearchIndices struct {
	Patterns []string `json:"index_patterns"`
	Actions  []string `json:"allowed_actions"`
}

func (r Role) onOpenSearch(target Target) openSearchRole {
	grant := r.whole(func(role Role) Grant { return role.OpenSearch })
	body := openSearchRole{Cluster: grant.Cluster}
	for _, some := range target.indices(grant) {
		body.Indices = append(body.Indices, openSearchIndices{Patterns: some.Names, Actions: some.Privileges})
	}
	return body
}

// Requests make the roles, on each kind of server.
type Requests struct {
	Elasticsearch []cluster.Request `json:"elasticsearch"`
	OpenSearch    []cluster.Request `json:"opensearch"`
}

// RequestsFor are for an administrator to send.
func RequestsFor(target Target) Requests {
	var requests Requests
	for _, role := range All {
		name := role.Name(target.Names)
		requests.Elasticsearch = append(requests.Elasticsearch, cluster.Request{
			Method: http.MethodPut,
			Path:   "/_security/role/" + name,
			Body:   role.OnElasticsearch(target),
		})
		requests.OpenSearch = append(requests.OpenSearch, cluster.Request{
			Method: http.MethodPut,
			Path:   "/_plugins/_security/api/roles/" + name,
			Body:   role.onOpenSearch(target),
		})
	}
	return requests
}
