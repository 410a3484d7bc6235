package acceptance_test

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"recs/internal/testkit"
)

func TestMistakesGetOneClearMessage(t *testing.T) {
	t.Parallel()
	const secret = "hunter2"
	s := offlineShop(t)
	// This cluster's refusal repeats the credentials that it was sent.
	refusing := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		http.Error(w, r.Header.Get("Authorization"), http.StatusUnauthorized)
	}))
	defer refusing.Close()
	dead := testkit.DeadURL(t)
	deadWithPassword := strings.Replace(dead, "//", "//me:"+secret+"@", 1)
	orders := s.file("o.csv", baskets(1, "A B"))
	noOrderColumn := s.file("v.csv", "Vorgang,sku\n1,A\n1,B\n")
	twoOrderColumns := s.file("w.csv", "order no,order number,sku\n1,2,A\n")
	latin1 := s.file("x.csv", "order,sku\n1,L\xf6ffel\n")
	misspeltSetting := s.file("c.yaml", "urll: x")
	misspeltEventsKey := s.file("d.yaml", "events: {kep: [a]}")

	check := func(code int, want string, arguments ...string) {
		t.Helper()
		message := s.fails(code, arguments...)
		assert.Contains(t, message, want)
		assert.Equal(t, 1, strings.Count(message, "recs: "), message)
		assert.NotContains(t, message, secret)
	}
	check(exitFailed, "cannot reach the cluster at "+dead, "status", "--url", deadWithPassword)
	check(exitFailed, "refused the credentials", "import", orders, "--url", refusing.URL, "--api-key", secret)
	check(exitFailed, "there is no file nope.csv", "import", "nope.csv")
	check(exitFailed, `"Z" is in neither`, "recommend", "Z", "--file", orders)
	check(exitFailed, "--column order=NAME", "import", noOrderColumn)
	check(exitFailed, "equally good", "import", twoOrderColumns)
	check(exitFailed, "--encoding", "import", latin1)
	check(exitUsage, "must look like", "status", "--url", "me:"+secret+"@host")
	check(exitUsage, "unknown flag", "sync", "--fast")
	check(exitUsage, "unknown command", "synch")
	check(exitUsage, "needs a file", "import")
	check(exitUsage, "--ranking", "sync", "--ranking", "best")
	check(exitUsage, "--prefix", "status", "--prefix", "*")
	check(exitUsage, "the reports are", "report", "weather")
	check(exitUsage, "is not a setting", "status", "--config", misspeltSetting)
	check(exitUsage, "invalid keys", "status", "--config", misspeltEventsKey)
}

func TestFlagsBeatVariablesWhichBeatTheFile(t *testing.T) {
	t.Parallel()
	s := offlineShop(t)
	orders := s.file("o.csv", baskets(1, "A 00417 B C D"))
	s.configure("limit: 1\nhide: [00417]\n")
	assert.Equal(t, "B", spelt(s.recommended("A", "--file", orders), "id"))
	s.env["RECS_LIMIT"] = "2"
	assert.Equal(t, "B C", spelt(s.recommended("A", "--file", orders), "id"))
	assert.Equal(t, "B C D", spelt(s.recommended("A", "--file", orders, "--limit", "3"), "id"))
	assert.Contains(t, s.run("import", orders, "--dry-run").stdout, `{"order_id":"1","product_id":"00417"`)
}

func TestAStandingFormatBreaksNoOtherCommand(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	s.load(`{"query":"mug"}`)
	s.configure("format: ndjson\n")
	for _, command := range []string{"report searches", "facets query"} {
		result := s.run(strings.Fields(command)...)
		require.Zero(t, result.code, result.stderr)
		assert.Contains(t, result.stdout, "QUERY")
	}
	assert.Contains(t, s.fails(exitUsage, "report", "searches", "--format", "ndjson"), "table, csv or json")

	s.configure("format: table\n")
	result := s.run("export", "--file", s.file("orders.csv", baskets(1, "A B")))
	require.Zero(t, result.code, result.stderr)
	assert.True(t, strings.HasPrefix(result.stdout, "{"), result.stdout)
}

func TestLengthsUnderADayAreRefusedWhereTheyLoseData(t *testing.T) {
	t.Parallel()
	const (
		advice = "(m is minutes, and mo is months); for a year, write 12mo or 365d"
		serve  = "serve --listen 127.0.0.1:0"
	)
	cases := []struct{ command, flag, variable string }{
		{command: serve, flag: "retention", variable: "RECS_RETENTION"},
		{command: serve, flag: "archive-retention", variable: "RECS_ARCHIVE_RETENTION"},
		{command: "sync", flag: "window", variable: "RECS_WINDOW"},
		{command: "sync", flag: "half-life", variable: "RECS_HALF_LIFE"},
	}
	for _, c := range cases {
		s := offlineShop(t)
		assert.Contains(t, s.refused(c.command+" --"+c.flag+" 12m"), advice)

		s.configure(c.flag + ": 12m")
		assert.Contains(t, s.refused(c.command), advice)

		s.configure("")
		s.env[c.variable] = "23h"
		assert.Contains(t, s.refused(c.command), advice)
	}

	s := offlineShop(t)
	assert.Contains(t, s.refused("delete events --yes --until 12m"), advice)
	assert.Contains(t, s.refused("delete events --yes --since 12m"), advice)
}
