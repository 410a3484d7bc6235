package acceptance_test

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"recs/internal/events/archive"
	"recs/internal/testkit"
)

// openArchiveFiles are those that a collector is writing, or was when it died.
func (s *shop) openArchiveFiles() []string {
	const hourFolders = "*/*/*/*"
	paths, err := filepath.Glob(filepath.Join(archive.Dir(s.dataDir()), hourFolders, "*"+archive.OpenSuffix))
	require.NoError(s.t, err)
	return paths
}

func TestCollectorLosesNothingAcrossKillsOutagesAndTornWrites(t *testing.T) {
	t.Parallel()
	const tornLine = `{"recs":1,"event":{"id":"to`
	s := newShop(t)
	s.ok("setup")
	s.dataDir()
	proxy := s.proxied()
	random := rand.New(rand.NewPCG(1, 2))
	load := startSenders(s.serve("--roll-after", "200ms"))

	for life := range 20 {
		// The cluster is up for three of the collector's lives, then down for two.
		if life%5 < 3 {
			proxy.Set(nil)
		} else {
			proxy.Set(testkit.Down)
		}
		load.awaitMore(t, int64(100+random.IntN(1000)))
		load.service.Load().end(syscall.SIGKILL)
		for _, path := range s.openArchiveFiles() {
			appendTo(t, path, tornLine)
		}
		load.service.Store(s.serve("--roll-after", "200ms"))
	}

	s.dropLeases()
	proxy.Set(nil)
	load.checkNothingLost(t, s)
	assert.Empty(t, s.openArchiveFiles())
}

func TestFullDiskAndFullBacklogAreRefusedNotDropped(t *testing.T) {
	t.Parallel()
	padding := `{"pad":"` + strings.Repeat("x", 5000) + `",`
	bigEvent := strings.Replace(view("big", "c", "p"), "{", padding, 1)
	s := newShop(t)
	s.ok("setup")
	s.dataDir()
	s.env["RECS_ADMIN_TOKEN"] = adminToken

	// Past this size the kernel cuts a write short and fails the rest, as on a full disk.
	const serveOnASmallDisk = "ulimit -f 200; exec recs serve --json --listen 127.0.0.1:0"
	limited := s.served(s.launch(s.command("sh", "-c", serveOnASmallDisk)))
	load := startSenders(limited)
	eventually(t, "the disk is full", func() bool {
		return limited.offer(bigEvent).status == http.StatusServiceUnavailable
	})
	limited.end(syscall.SIGKILL)
	load.service.Store(s.serve())
	load.awaitMore(t, 100)
	load.checkNothingLost(t, s)

	s.env["RECS_URL"] = testkit.DeadURL(t)
	alone := s.serve("--max-backlog", "1")
	batch := strings.Repeat(bigEvent+"\n", 300)
	assert.Equal(t, http.StatusOK, alone.offer(batch).status)
	assert.Equal(t, http.StatusServiceUnavailable, alone.offer(batch).status)
	assert.Contains(t, s.fails(exitFailed, "serve", "--listen", "127.0.0.1:0"), "another recs")
}

func TestCollectorNamesBadEventsAndKeepsTheirNeighbours(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	s.dataDir()
	web := s.serve("--max-rate", "1")

	const (
		noObject   = `5`
		badTime    = `{"id":"late","timestamp":"soon"}`
		onTwoLines = `{"type":"view",` + "\n" + `"customer_id":7,"product_id":"B","email":"a@example.org"}`
	)
	tooDeep := strings.Repeat(`{"a":`, 40) + "1" + strings.Repeat("}", 40)
	batch := fmt.Sprintf("[\n%s, %s, %s, %s,\n%s]", view("1", "7", "A"), noObject, badTime, tooDeep, onTwoLines)
	reply := web.post(batch, "Content-Type", "text/plain")
	assert.Equal(t, "1: 2:late 3:", spelt(reply.Get("errors"), "index", "id"))
	eventually(t, "both are recently viewed", func() bool {
		return web.admin("/v1/customers/7/recently-viewed").Get("products.#").Int() == 2
	})
	assert.Equal(t, "a@example.org", s.archived()[1].Get("email").Str)
	assert.NotContains(t, s.do("GET", "/"+s.Events()+"/_search", "").Raw, "example.org")

	checkWildYearsMakeNoIndices(t, s, web)
	checkBadBodiesAreRefused(t, web)
}

func checkWildYearsMakeNoIndices(t *testing.T, s *shop, web *service) {
	var wild []string
	for i := range 300 {
		wild = append(wild, fmt.Sprintf(`{"type":"cart","timestamp":"%04d-05-05"}`, 2040+20*i))
	}
	assert.EqualValues(t, 300, web.post(linesOf(wild...)).Get("accepted").Int())
	eventually(t, "reports follow", func() bool { return s.report("overview").Get("visits").Int() == 301 })
	indices, err := s.Indices(t.Context(), s.Events())
	require.NoError(t, err)
	assert.Len(t, indices, 2)
}

func checkBadBodiesAreRefused(t *testing.T, web *service) {
	cases := map[string]struct {
		body string
		want int
	}{
		"empty":           {body: "", want: http.StatusBadRequest},
		"cut short":       {body: "[{", want: http.StatusBadRequest},
		"no JSON":         {body: "nonsense", want: http.StatusBadRequest},
		"too many bytes":  {body: strings.Repeat(" ", 5<<20), want: http.StatusRequestEntityTooLarge},
		"too many events": {body: strings.Repeat("{}\n", 10_001), want: http.StatusRequestEntityTooLarge},
		"over the rate":   {body: strings.Repeat("{}\n", 9999), want: http.StatusTooManyRequests},
	}
	for name, c := range cases {
		reply := web.offer(c.body)
		assert.Equal(t, c.want, reply.status, name)
		assert.Equal(t, "application/problem+json", reply.header.Get("Content-Type"), name)
	}
}

func TestRoutingThenReplayThroughANewConfiguration(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	s.ok("setup")
	s.dataDir()
	s.configure("events: {index: [view], ignore_customers: [007], ignore_agents: [bot]}")
	web := s.serve()
	web.post(linesOf(
		view("staff", "007", "A"),
		`{"id":"s","query":"mug","device":{"type":"phone"}}`,
		`{"id":"v","query":"mug","product_id":"A"}`,
	))
	web.post(view("crawl", "", "A"), "User-Agent", "ExampleBot/2")
	require.Zero(t, web.end(syscall.SIGTERM))
	assert.Len(t, s.archived(), 4)
	assert.Equal(t, 1, s.count(s.Events()))
	assert.Contains(t, s.report("searches").Get("note").Str, "no data")

	s.configure("events: {keep: [device.type], ignore_agents: [bot]}")
	assert.Zero(t, s.ok("replay", "--until", "2h").Get("read").Int())
	assert.EqualValues(t, 4, s.ok("replay", "--since", "1h", "--timezone", "Europe/Athens").Get("read").Int())
	assert.Equal(t, 3, s.count(s.Events()))
	assert.Equal(t, "mug:1", s.rows("searches", "--where", "extra.device_type=phone"))
}

func TestTwoClustersWithOnePrefixShareNoDataFolder(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	s.ok("setup")
	firstCluster := s.env["RECS_URL"]
	s.serve().drainAndStop()

	s.env["RECS_URL"] = testkit.DeadURL(t)
	other := s.serve()
	other.post(`{"query":"for the other cluster"}`)
	other.end(syscall.SIGKILL)

	// The first cluster is known again under another address.
	s.env["RECS_URL"] = firstCluster
	s.proxied()
	web := s.serve()
	web.post(`{"query":"mine"}`)
	web.drainAndStop()
	assert.Equal(t, "mine:1", s.rows("searches"))
	collectors := s.ok("collectors").Get("collectors").Array()
	require.Len(t, collectors, 1)
	assert.Equal(t, filepath.Join(s.dir, ".local/share/recs", s.Prefix), collectors[0].Get("folder").Str)
}
