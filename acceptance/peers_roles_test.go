//go:build peers

package acceptance_test

import (
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"recs/internal/analytics/report"
	"recs/internal/cluster"
	"recs/internal/ops/roles"
	"recs/internal/storage"

	"recs/internal/testkit/peers"
)

// securedShop has a user for each printed role, and its products in an index of its own behind an alias.
type securedShop struct {
	*shop
	node      peers.SecuredNode
	alias     string
	passwords map[string]string
	// ran has the commands that have succeeded under their own role.
	ran map[string]bool
}

func newSecuredShop(t *testing.T, node peers.SecuredNode, prefix string) *securedShop {
	t.Helper()
	s := &securedShop{
		shop:      offlineShop(t),
		node:      node,
		alias:     "own-" + prefix,
		passwords: make(map[string]string),
		ran:       make(map[string]bool),
	}
	s.Names = storage.Names{Prefix: prefix}
	s.env["RECS_URL"] = node.URL
	s.env["RECS_CA_FILE"] = node.CAFile
	s.env["RECS_PREFIX"] = prefix
	s.dataDir()

	s.putRoles("--products-index", s.alias, "--behind-alias", s.alias+"-v*")
	for _, role := range roles.All {
		s.passwords[role.Suffix] = node.AddUser(t, role.Name(s.Names), role.Name(s.Names))
	}
	s.passwords["stranger"] = node.AddUser(t, s.Named("stranger"), "kibana_read_only")
	s.rebuildProducts("-v1")
	s.Client = s.as(roles.Sync.Suffix).client()
	return s
}

func (s *securedShop) putRoles(flags ...string) {
	for _, request := range s.ok(with([]string{"setup", "--print-roles"}, flags...)...).Get("opensearch").Array() {
		s.node.Do(s.t, request.Get("method").Str, request.Get("path").Str, request.Get("body").Raw)
	}
}

// rebuildProducts moves the alias to a new index, as the shop would.
func (s *securedShop) rebuildProducts(version string) {
	index := s.alias + version
	s.node.Do(s.t, "PUT", "/"+index, `{"mappings":{"properties":{"sku":{"type":"keyword"}}}}`)
	for sku, title := range map[string]string{"A": "Mug", "B": "Tea", "C": "Pot"} {
		product := fmt.Sprintf(`{"sku":%q,"title":%q,"category":"Kitchen"}`, sku, title)
		s.node.Do(s.t, "PUT", "/"+index+"/_doc/"+sku+"?refresh", product)
	}
	const move = `{"actions":[{"remove":{"index":"%[1]s-v*","alias":"%[1]s*"}},{"add":{"index":%[2]q,"alias":%[1]q}}]}`
	s.node.Do(s.t, "POST", "/_aliases", fmt.Sprintf(move, s.alias, index))
}

// as makes a user the one that commands run under from now on.
func (s *securedShop) as(user string) *securedShop {
	s.env["RECS_USERNAME"] = s.Named(user)
	s.env["RECS_PASSWORD"] = s.passwords[user]
	return s
}

func (s *securedShop) client() *cluster.Client {
	client, err := cluster.New(cluster.Config{
		URLs:     []string{s.node.URL},
		CAFile:   s.node.CAFile,
		Username: s.env["RECS_USERNAME"],
		Password: s.env["RECS_PASSWORD"],
	})
	require.NoError(s.t, err)
	return client
}

// prove runs a command under the role below its own, which must be refused, and then under its own.
func (s *securedShop) prove(command string, arguments ...string) string {
	s.t.Helper()
	role, found := roles.For(command)
	require.True(s.t, found, command)
	line := with(strings.Fields(command), arguments...)

	refusal := s.as(userBelow(role)).run(line...)
	assert.Equal(s.t, exitFailed, refusal.code, "%v", line)
	assert.Equal(s.t, 1, strings.Count(refusal.stderr, "(403)"), "%v: %s", line, refusal.stderr)
	assert.Contains(s.t, refusal.stderr, "needs the role "+role.Name(s.Names), "%v", line)
	assert.NotContains(s.t, refusal.stderr, "older recs", "%v", line)
	return s.allowed(command, arguments...)
}

// allowed runs a command under its own role, and gives its output.
func (s *securedShop) allowed(command string, arguments ...string) string {
	s.t.Helper()
	role, _ := roles.For(command)
	result := s.as(role.Suffix).run(with(strings.Fields(command), arguments...)...)
	assert.Zero(s.t, result.code, "%s %v: %s%s", command, arguments, result.stderr, result.stdout)
	assert.NotContains(s.t, result.stderr, "(403)", "%s %v", command, arguments)
	s.ran[command] = true
	return result.stdout
}

func userBelow(role roles.Role) string {
	place := slices.IndexFunc(roles.All, func(other roles.Role) bool { return other.Suffix == role.Suffix })
	if place == 0 {
		return "stranger"
	}
	return roles.All[place-1].Suffix
}

func TestPeerSecuredOpenSearch(t *testing.T) {
	t.Parallel()
	node := peers.StartSecuredNode(t)
	t.Run("each command runs under its role, and not under a lesser", func(t *testing.T) {
		s := newSecuredShop(t, node, "shop")
		s.proveLists()
		s.proveEvents()
		s.proveUpkeep()
		var commands []string
		for _, role := range roles.All {
			commands = append(commands, role.Commands...)
		}
		assert.ElementsMatch(t, commands, slices.Collect(maps.Keys(s.ran)))
	})
	t.Run("roles without the shop's index", func(t *testing.T) {
		s := newSecuredShop(t, node, "bare")
		s.allowed("setup", "--products-index", s.alias, "--products-id-field", "sku")
		s.allowed("import", s.file("orders.csv", baskets(1, "A B")))
		s.allowed("sync")
		s.putRoles()
		s.as(roles.Setup.Suffix).expectOwnIndexDenied(s.alias)
	})
}

func (s *securedShop) proveLists() {
	s.prove("setup", "--products-index", s.alias, "--products-id-field", "sku")
	s.prove("import", s.file("orders.csv", baskets(1, "A B", "A B C")))
	s.allowed("import", "products", s.file("products.csv", "sku,name,colour\nD,Lid,red\n"), "--replace")
	s.allowed("import", "categories", s.file("categories.csv", "id,name\nKitchen,Kitchenware\n"))
	s.prove("sync")
	assert.Equal(s.t, "B:2 C:1", s.listsIn(s.alias)["A"])
	s.rebuildProducts("-v2")
	s.allowed("sync", "--full", "--products-id-field", "_id")
	assert.Equal(s.t, "B:2 C:1", s.listsIn(s.alias + "-v2")["A"])

	assert.Contains(s.t, s.prove("recommend", "A"), "Tea")
	s.prove("export")
	rule := gjson.Get(s.prove("rules add", "hide", "C", "--json"), "id").Str
	assert.Contains(s.t, s.prove("rules list"), rule)
	s.prove("rules remove", rule)
	s.allowed("import", s.generateOrders(600))
	s.prove("evaluate")
}

func (s *securedShop) proveEvents() {
	s.allowed("import", "events", s.file("old.jsonl", `{"query":"old","timestamp":"2021-05-05"}`))
	web := s.as(roles.Write.Suffix).serve("--retention", "365d")
	web.postTrusted(linesOf(view("1", "ada", "A"), view("2", "bob", "B")))
	web.drain()
	assert.Contains(s.t, web.get("/v1/recommendations?product=A").text, "Tea")
	assert.Equal(s.t, http.StatusOK, web.admin("/v1/reports/overview").status)
	eventually(s.t, "the old month is deleted", func() bool {
		months, err := s.Indices(s.t.Context(), s.EventsOf("2021*"))
		return err == nil && len(months) == 0
	})
	assert.Zero(s.t, web.end(syscall.SIGTERM))
	assert.NotContains(s.t, web.stderr.String(), "(403)")
	s.ran["serve"] = true

	s.prove("replay")
	assert.Contains(s.t, s.prove("report", "products"), "Mug")
	for _, definition := range report.Definitions {
		s.allowed("report", definition.Name)
	}
	assert.Contains(s.t, s.prove("facets", "category"), "Kitchen")
	assert.Contains(s.t, s.prove("recently-viewed", "ada"), "Mug")
	s.prove("customer", "ada")
	s.prove("forget", "ada", "--yes")
}

func (s *securedShop) proveUpkeep() {
	s.allowed("sync")
	s.prove("status")
	collector := gjson.Get(s.prove("collectors", "--json"), "collectors.0.id").Str
	s.prove("collectors remove", collector)
	s.prove("delete", "events", "--since", "2021-01-01", "--yes")

	assert.Contains(s.t, s.as("stranger").run("doctor").stdout, "none of recs's roles")
	lesser := s.as(roles.Write.Suffix).run("doctor")
	assert.Equal(s.t, exitFailed, lesser.code)
	assert.Contains(s.t, lesser.stdout, "has the role shop-write")
	findings := s.allowed("doctor")
	assert.Contains(s.t, findings, "has the role shop-setup")
	assert.Contains(s.t, findings, s.alias+" can be read")
	assert.NotContains(s.t, findings, "(403)")

	s.prove("teardown", "--yes", "--remove-field")
	assert.Empty(s.t, s.listsIn(s.alias))
}
