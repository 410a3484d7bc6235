package acceptance_test

import (
	"io"
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"recs/internal/cluster"
	"recs/internal/storage"
	"recs/internal/testkit"
	"recs/internal/testkit/hosted"
)

// doMainJob takes a shop from nothing to lists, reports and an erasure, and back to nothing.
func (s *shop) doMainJob() (doctorsFindings string) {
	t := s.t
	s.dataDir()
	s.ok("setup")
	assert.Empty(t, s.ok("setup").Get("created").Array())
	findings := s.ok("doctor")

	s.load("order,sku,customer id\n1,A,gone-1\n1,B,gone-1\n2,A,stays\n2,B,stays\n")
	own := s.buildStrictIndex("-1")
	synced := s.ok("sync", "--products-index", own, "--products-id-field", "sku")
	assert.Equal(t, "builtin", synced.Get("engine").Str)
	assert.Equal(t, map[string]string{"1": "B:2", "2": "A:2"}, s.listsIn(own))
	assert.Equal(t, "B:Tea", spelt(s.recommended("A"), "id", "name"))
	assert.Zero(t, s.ok("sync").Get("patched").Int())

	web := s.serve()
	web.post(linesOf(view("1", "gone-1", "A"), view("2", "stays", "A")))
	web.drainAndStop()
	assert.Equal(t, 2, s.count(s.Events()))
	assert.Equal(t, "A:2", s.rows("products"))

	assertFields(t, `{"events":1,"order_lines":2,"archive_events":1}`, s.ok("forget", "gone-1"))
	assert.NotContains(t, s.everythingInTheCluster(), "gone-1")
	s.ok("status")

	s.ok("teardown", "--yes")
	left, err := s.Indices(t.Context(), s.Named("*"))
	require.NoError(t, err)
	assert.Empty(t, left)
	return findings.Get("checks").Raw
}

func TestTheMainJobOnAnImitationOfServerless(t *testing.T) {
	t.Parallel()
	s := elasticShop(t, "auto")
	project := new(hosted.Serverless)
	s.proxied().Set(project.Serve)
	s.env["RECS_API_KEY"] = hosted.APIKey
	for _, flag := range []string{"--shards", "--replicas", "--lifecycle"} {
		assert.Regexp(t, "Serverless .* leave out "+flag, s.fails(exitFailed, "setup", flag, "2"))
	}

	client, err := cluster.New(cluster.Config{URLs: []string{s.env["RECS_URL"]}, APIKey: hosted.APIKey})
	require.NoError(t, err)
	setUp := func() (identity string) {
		s.ok("setup")
		identity, err := storage.NewShop(client, s.Prefix).Identity(t.Context())
		require.NoError(t, err)
		return identity
	}
	first := setUp()
	assert.NotEmpty(t, first, "an installation is known without its indices' uuids")
	assert.Equal(t, first, setUp())

	findings := s.doMainJob()
	assert.Contains(t, findings, "Elasticsearch Serverless")
	assert.Empty(t, project.Refused())
}

func amazonShop(t *testing.T) (*shop, *hosted.Amazon) {
	s := shopAt(t, testkit.URL(t))
	domain := new(hosted.Amazon)
	s.proxied().Set(domain.Serve)
	return s, domain
}

func TestTheMainJobOnAnImitationOfAmazonsService(t *testing.T) {
	t.Parallel()
	s, domain := amazonShop(t)
	// Amazon's library reads the process's own variables.
	s.ownProcesses = true
	s.env["AWS_EC2_METADATA_DISABLED"] = "true"
	s.env["AWS_ACCESS_KEY_ID"] = hosted.AccessKey
	s.env["AWS_SECRET_ACCESS_KEY"] = hosted.SecretKey
	s.env["AWS_SESSION_TOKEN"] = hosted.SessionToken
	s.env["RECS_SIGV4_REGION"] = hosted.Region

	findings := s.doMainJob()
	assert.Contains(t, findings, "compatibility mode")
	for _, refusal := range domain.Refused() {
		assert.Regexp(t, "awareness attributes|_has_privileges", refusal, "only these two are learnt by trying")
	}
}

func TestAmazonsRefusalsNameTheirCause(t *testing.T) {
	t.Parallel()
	s, _ := amazonShop(t)
	assert.Contains(t, s.fails(exitFailed, "setup"), "RECS_SIGV4_REGION")

	s.env["RECS_USERNAME"] = hosted.Username
	s.env["RECS_PASSWORD"] = hosted.Password
	assert.Regexp(t, "3 zones.* --replicas 2", s.fails(exitFailed, "setup", "--replicas", "1"))
}

func TestServicesThatCannotWorkAreRefusedWithTheCause(t *testing.T) {
	t.Parallel()
	const legacyInfo = `{"version":{"number":"7.10.2","build_flavor":"oss"},"tagline":"You Know, for Search"}`
	for cause, root := range map[string]http.HandlerFunc{
		"OpenSearch Serverless": http.NotFound,
		"upgrade it to OpenSearch": func(w http.ResponseWriter, _ *http.Request) {
			_, _ = io.WriteString(w, legacyInfo)
		},
	} {
		s := newShop(t)
		s.proxied().Set(func(w http.ResponseWriter, r *http.Request, next http.Handler) {
			if r.URL.Path == "/" {
				next = root
			}
			next.ServeHTTP(w, r)
		})
		for _, command := range []string{"setup", "doctor"} {
			assert.Contains(t, s.fails(exitFailed, command), cause)
		}
	}
}
