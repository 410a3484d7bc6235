package doctor

import (
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"recs/internal/cluster"
	"recs/internal/ops/roles"
	"recs/internal/storage"
)

// privilegesOn checks a cluster that knows one path, and answers there by the request's body.
func privilegesOn(t *testing.T, path string, answer func(body string) string) verdict {
	t.Helper()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != path {
			w.WriteHeader(http.StatusBadRequest)
			return
		}
		body, _ := io.ReadAll(r.Body)
		_, _ = io.WriteString(w, answer(string(body)))
	}))
	defer server.Close()
	client, err := cluster.New(cluster.Config{URLs: []string{server.URL}})
	require.NoError(t, err)
	target := roles.Target{Names: storage.Names{Prefix: "recs"}, Products: []string{"shop", "shop-v1"}}
	return checkPrivileges(t.Context(), client, cluster.Server{}, target)
}

func TestPrivilegesOnElasticsearch(t *testing.T) {
	const lacking = `{"has_all_requested": false, "cluster": {"monitor": true, "manage_enrich": false},
		"index": {"shop": {"write": true}, "shop-v1": {"read": true, "write": false, "manage": false}}}`
	const missing = " lacks manage_enrich on the cluster; write, manage on shop-v1;"
	// A user falls short of the first question that holds the key.
	cases := map[string]verdict{
		"nothing":                             pass("may run every command"),
		"manage_enrich":                       warn("the privileges of recs-write, and for recs-sync" + missing),
		`"index":[{"names":["recs-*"],"privi`: warn("none of recs's roles, and for recs-read" + missing),
	}
	for denied, want := range cases {
		assertVerdict(t, want, privilegesOn(t, "/_security/user/_has_privileges", func(body string) string {
			if strings.Contains(body, denied) {
				return lacking
			}
			return `{"has_all_requested": true}`
		}))
	}
}

func TestPrivilegesOnOpenSearch(t *testing.T) {
	cases := map[string]verdict{
		`["own_index", "recs-setup"]`: pass("recs-setup, which is for every command"),
		`["all_access"]`:              pass("every command"),
		`["recs-read", "recs-sync"]`:  warn("has the role recs-sync"),
		`["other-setup"]`:             warn("none of recs's roles"),
	}
	for held, want := range cases {
		answer := func(string) string { return `{"roles": ` + held + `}` }
		assertVerdict(t, want, privilegesOn(t, "/_plugins/_security/authinfo", answer))
	}
}

func TestPrivilegesWithoutSecurity(t *testing.T) {
	assertVerdict(t, pass("does not list"), privilegesOn(t, "/", nil))
}
