// Package roles defines the roles under which recs's commands run on a secured cluster.
// The printed roles, the manual's tables and the doctor's check all follow from it.
package roles

import (
	"slices"

	"recs/internal/storage"
)

// Role may do all that the roles before it in All may, and what it adds.
type Role struct {
	// Suffix ends the role's name.
	Suffix   string
	Commands []string
	// Elasticsearch and OpenSearch are what it adds on each.
	Elasticsearch, OpenSearch Grant
}

// Grant is privileges, by what they apply to.
type Grant struct {
	Cluster []string
	// Prefixed are on all indices under the prefix, and Events on those of events.
	Prefixed, Events []string
	// Products are on the shop's own index.
	Products   []string
	EveryIndex []string
}

// The roles. Those of OpenSearch name its built-in action groups, and single actions where a group gives too much.
var (
	Read = Role{
		Suffix: "read",
		Commands: []string{
			"recommend", "export", "evaluate", "report", "facets", "recently-viewed", "customer", "status",
			"rules list", "collectors",
		},
		Elasticsearch: Grant{
			Cluster:  []string{"monitor_transform"},
			Prefixed: []string{"read", "view_index_metadata"},
			Products: []string{"read", "view_index_metadata"},
		},
		OpenSearch: Grant{
			Cluster:  []string{"indices:data/read/mget", "indices:data/read/msearch", "indices:data/read/scroll*"},
			Prefixed: []string{"read", "indices:admin/get"},
			Products: []string{"read", "indices:admin/get"},
		},
	}
	Write = Role{
		Suffix: "write",
		Commands: []string{
			"import", "serve", "rules add", "rules remove", "replay", "delete", "forget", "collectors remove",
		},
		Elasticsearch: Grant{
			Prefixed: []string{"write", "maintenance", "auto_configure"},
			Events:   []string{"delete_index"},
		},
		OpenSearch: Grant{
			Cluster:  []string{"indices:data/write/bulk"},
			Prefixed: []string{"write", "indices:admin/refresh*"},
			Events:   []string{"create_index", "indices:admin/delete"},
		},
	}
	Sync = Role{
		Suffix:   "sync",
		Commands: []string{"sync"},
		Elasticsearch: Grant{
			// The self-test, which a sync runs once for each version of the server, installs a template.
			Cluster: []string{
				"monitor", "manage_index_templates", "manage_pipeline", "manage_transform", "manage_enrich",
			},
			Prefixed: []string{"manage"},
			Products: []string{"write", "manage"},
		},
		OpenSearch: Grant{
			Cluster:  []string{"cluster_manage_pipelines"},
			Products: []string{"write", "indices:admin/refresh*"},
		},
	}
	// Setup reads every index's settings, to remove no pipeline that one of them relies on.
	Setup = Role{
		Suffix:        "setup",
		Commands:      []string{"setup", "doctor", "teardown"},
		Elasticsearch: Grant{EveryIndex: []string{"monitor"}},
		OpenSearch: Grant{
			Cluster: []string{
				"cluster:monitor/main", "cluster:monitor/nodes/stats", "cluster_manage_index_templates",
			},
			Prefixed:   []string{"manage"},
			EveryIndex: []string{"indices:monitor/settings/get"},
		},
	}
)

// All are in order, the least first.
var All = []Role{Read, Write, Sync, Setup}

// For is the least role that may run a command, such as "rules add". There is none if it needs no cluster.
func For(command string) (Role, bool) {
	for _, role := range All {
		if slices.Contains(role.Commands, command) {
			return role, true
		}
	}
	return Role{}, false
}

// Name is the role's name in the cluster.
func (r Role) Name(names storage.Names) string {
	return names.Named(r.Suffix)
}

// whole is all that the role grants on one kind of server, with what the lesser roles do.
func (r Role) whole(added func(Role) Grant) Grant {
	var whole Grant
	for _, role := range All {
		grant := added(role)
		whole.Cluster = append(whole.Cluster, grant.Cluster...)
		whole.Prefixed = append(whole.Prefixed, grant.Prefixed...)
		whole.Events = append(whole.Events, grant.Events...)
		whole.Products = append(whole.Products, grant.Products...)
		whole.EveryIndex = append(whole.EveryIndex, grant.EveryIndex...)
		if role.Suffix == r.Suffix {
			break
		}
	}
	return whole
}
