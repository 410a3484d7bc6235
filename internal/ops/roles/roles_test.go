package roles

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"recs/internal/storage"
)

var defaultNames = storage.Names{Prefix: "recs"}

func quoted(words []string) string {
	if len(words) == 0 {
		return ""
	}
	return "`" + strings.Join(words, "`, `") + "`"
}

// grantRows are a role's rows in the manual's table of privileges.
func grantRows(role Role) string {
	places := []struct {
		name                      string
		elasticsearch, openSearch []string
	}{
		{name: "The cluster", elasticsearch: role.Elasticsearch.Cluster, openSearch: role.OpenSearch.Cluster},
		{name: "`recs-*`", elasticsearch: role.Elasticsearch.Prefixed, openSearch: role.OpenSearch.Prefixed},
		{name: "`recs-events-*`", elasticsearch: role.Elasticsearch.Events, openSearch: role.OpenSearch.Events},
		{name: "Your index", elasticsearch: role.Elasticsearch.Products, openSearch: role.OpenSearch.Products},
		{name: "`*`", elasticsearch: role.Elasticsearch.EveryIndex, openSearch: role.OpenSearch.EveryIndex},
	}
	var rows strings.Builder
	for _, place := range places {
		if len(place.elasticsearch)+len(place.openSearch) > 0 {
			fmt.Fprintf(&rows, "| `%s` | %s | %s | %s |\n",
				role.Name(defaultNames), place.name, quoted(place.elasticsearch), quoted(place.openSearch))
		}
	}
	return rows.String()
}

func TestTheManualHasTheRoles(t *testing.T) {
	var tables strings.Builder
	tables.WriteString("| Role | Commands |\n|---|---|\n")
	for _, role := range All {
		fmt.Fprintf(&tables, "| `%s` | %s |\n", role.Name(defaultNames), quoted(role.Commands))
	}
	tables.WriteString("\n| Role | Adds, on | Elasticsearch | OpenSearch |\n|---|---|---|---|\n")
	for _, role := range All {
		tables.WriteString(grantRows(role))
	}
	manual, err := os.ReadFile("../../../docs/operating.md")
	require.NoError(t, err)
	if !strings.Contains(string(manual), tables.String()+"\n") {
		t.Errorf("docs/operating.md should have these tables:\n%s", tables.String())
	}
}

func TestARoleHoldsTheLesserOnesAndNoGreater(t *testing.T) {
	target := Target{Names: storage.Names{Prefix: "de"}, Products: []string{"shop", "shop-v*"}}
	request, err := json.Marshal(RequestsFor(target).Elasticsearch[1])
	require.NoError(t, err)
	assert.JSONEq(t, `{"method": "PUT", "path": "/_security/role/de-write", "body": {
		"cluster": ["monitor_transform"],
		"indices": [
			{"names": ["de-*"],
				"privileges": ["read", "view_index_metadata", "write", "maintenance", "auto_configure"]},
			{"names": ["de-events-*"], "privileges": ["delete_index"]},
			{"names": ["shop", "shop-v*"], "privileges": ["read", "view_index_metadata"]}
		]}}`, string(request))
}

func TestAShopWithNoIndexOfItsOwnGetsNoEmptyGrant(t *testing.T) {
	for _, role := range All {
		for _, some := range role.OnElasticsearch(Target{Names: defaultNames}).Indices {
			assert.NotEmpty(t, some.Names, role.Suffix)
		}
	}
}
