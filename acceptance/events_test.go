package acceptance_test

import (
	"fmt"
	"io/fs"
	"math/rand/v2"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"recs/internal/events/archive"
	"recs/internal/testkit"
)

func view(id, customer, product string) string {
	return fmt.Sprintf(`{"id":%q,"type":"view","customer_id":%q,"product_id":%q,"timestamp":%d}`, id, customer, product, time.Now().UnixMilli())
}

func (s *shop) dataDir() string {
	s.env["RECS_DATA_DIR"] = filepath.Join(s.dir, "data")
	return s.env["RECS_DATA_DIR"]
}

// archived is every event in the archive, and fails on a line that is not JSON.
func (s *shop) archived() (events []gjson.Result) {
	files, err := archive.List(archive.Dir(s.dataDir()))
	require.NoError(s.t, err)
	for _, file := range files {
		content, err := os.ReadFile(file.Path)
		require.NoError(s.t, err)
		for line := range strings.Lines(string(content)) {
			require.True(s.t, gjson.Valid(line), "%s: %q", file.Path, line)
			events = append(events, gjson.Get(line, "event"))
		}
	}
	return events
}

// senders post batches to whichever service is current, and remember what was acknowledged.
type senders struct {
	service      atomic.Pointer[service]
	acknowledged sync.Map
	count        atomic.Int64
	stop         atomic.Bool
	running      sync.WaitGroup
}

func startSenders(first *service) *senders {
	load := new(senders)
	load.service.Store(first)
	for sender := range 4 {
		load.running.Go(func() {
			const batches = 20_000
			for batch := 0; batch < batches && !load.stop.Load(); batch++ {
				var ids, events []string
				for i := range 10 {
					ids = append(ids, fmt.Sprint(sender, "-", batch, "-", i))
					events = append(events, view(ids[i], fmt.Sprint("c", batch%50), fmt.Sprint("p", i)))
				}
				if reply, err := load.service.Load().try("POST", "/v1/events", "["+strings.Join(events, ",")+"]"); err == nil && reply.status == http.StatusOK {
					for _, id := range ids {
						load.acknowledged.Store(id, true)
					}
					load.count.Add(int64(len(ids)))
				}
				time.Sleep(5 * time.Millisecond)
			}
		})
	}
	return load
}

func (load *senders) awaitMore(t *testing.T, events int64) {
	t.Helper()
	wanted := load.count.Load() + events
	eventually(t, "more events are acknowledged", func() bool { return load.count.Load() >= wanted })
}

// checkNothingLost stops the load, lets the service catch up, and ends it.
func (load *senders) checkNothingLost(t *testing.T, s *shop) {
	t.Helper()
	load.stop.Store(true)
	load.running.Wait()
	last := load.service.Load()
	eventually(t, "the backlog is gone", func() bool {
		return strings.Contains(last.admin("/metrics").text, "\nrecs_collector_backlog_bytes 0\n")
	})
	require.Zero(t, last.end(syscall.SIGTERM), last.stderr.String())
	indexed, archived := map[string]gjson.Result{}, map[string]bool{}
	for _, event := range s.documents(s.Events()) {
		indexed[event.Get("event_id").Str] = event
	}
	for _, event := range s.archived() {
		archived[event.Get("id").Str] = true
	}
	assert.Equal(t, len(indexed), s.count(s.Events()), "no event is in two indices")
	for id := range load.acknowledged.Range {
		key, _ := id.(string)
		require.True(t, indexed[key].Exists() && archived[key], "the event %s was lost", key)
	}
}

func TestCollectorLosesNothingAcrossKillsOutagesAndTornWrites(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	s.ok("setup")
	proxy, dir, random := s.proxied(), s.dataDir(), rand.New(rand.NewPCG(1, 2))
	load := startSenders(s.serve("--roll-after", "200ms"))
	for kill := range 20 {
		proxy.Set(map[bool]testkit.Fault{true: testkit.Down}[kill%5 >= 3])
		load.awaitMore(t, int64(100+random.IntN(1000)))
		load.service.Load().end(syscall.SIGKILL)
		open, _ := filepath.Glob(filepath.Join(archive.Dir(dir), "*/*/*/*/*"+archive.OpenSuffix))
		for _, path := range open {
			file, err := os.OpenFile(path, os.O_APPEND|os.O_WRONLY, 0)
			require.NoError(t, err)
			_, err = file.WriteString(`{"recs":1,"event":{"id":"to`)
			require.NoError(t, err)
			require.NoError(t, file.Close())
		}
		load.service.Store(s.serve("--roll-after", "200ms"))
	}
	s.dropLeases()
	proxy.Set(nil)
	load.checkNothingLost(t, s)
	left, err := fs.Glob(os.DirFS(dir), "archive/*/*/*/*/*"+archive.OpenSuffix)
	require.NoError(t, err)
	assert.Empty(t, left)
}

func TestFullDiskAndFullBacklogAreRefusedNotDropped(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	s.ok("setup")
	s.dataDir()
	s.env["RECS_ADMIN_TOKEN"] = adminToken
	// Past this size the kernel cuts a write short and fails the rest, as on a full disk.
	limited := s.served(s.launch(s.command("sh", "-c", "ulimit -f 200; exec recs serve --json --listen 127.0.0.1:0")))
	load := startSenders(limited)
	big := view("big", "c", "p")[:1] + `"pad":"` + strings.Repeat("x", 5000) + `",` + view("big", "c", "p")[1:]
	eventually(t, "the disk is full", func() bool { return limited.call("POST", "/v1/events", big).status == http.StatusServiceUnavailable })
	limited.end(syscall.SIGKILL)
	load.service.Store(s.serve())
	load.awaitMore(t, 100)
	load.checkNothingLost(t, s)

	s.env["RECS_URL"] = "http://127.0.0.1:1"
	alone := s.serve("--max-backlog", "1")
	batch := strings.Repeat(big+"\n", 300)
	assert.Equal(t, http.StatusOK, alone.call("POST", "/v1/events", batch).status)
	assert.Equal(t, http.StatusServiceUnavailable, alone.call("POST", "/v1/events", batch).status)
	assert.Contains(t, s.fails(1, "serve", "--listen", "127.0.0.1:0"), "another recs")
}

func TestCollectorNamesBadEventsAndKeepsTheirNeighbours(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	s.dataDir()
	web := s.serve("--max-rate", "1")
	deep := strings.Repeat(`{"a":`, 40) + "1" + strings.Repeat("}", 40)
	reply := web.call("POST", "/v1/events", "[\n"+view("1", "7", "A")+`, 5, {"id":"late","timestamp":"soon"}, `+deep+",\n{\"type\":\"view\",\n\"customer_id\":7,\"product_id\":\"B\",\"email\":\"a@example.org\"}]", "Content-Type", "text/plain")
	assert.Equal(t, http.StatusOK, reply.status)
	assert.Equal(t, "1: 2:late 3:", spelt(reply.Get("errors"), "index", "id"))
	eventually(t, "both are recently viewed", func() bool { return web.admin("/v1/customers/7/recently-viewed").Get("products.#").Int() == 2 })
	assert.Equal(t, "a@example.org", s.archived()[1].Get("email").Str)
	assert.NotContains(t, s.do("GET", "/"+s.Events()+"/_search", "").Raw, "example.org")

	var wild []string
	for year := range 300 {
		wild = append(wild, fmt.Sprintf(`{"type":"cart","timestamp":"%04d-05-05"}`, 2040+year*20))
	}
	assert.EqualValues(t, 300, web.call("POST", "/v1/events", strings.Join(wild, "\n")).Get("accepted").Int())
	eventually(t, "reports follow", func() bool { return s.ok("report", "overview").Get("visits").Int() == 301 })
	indices, err := s.Indices(t.Context(), s.Events())
	require.NoError(t, err)
	assert.Len(t, indices, 2)

	for body, status := range map[string]int{"": 400, "[{": 400, "nonsense": 400, strings.Repeat(" ", 5<<20): 413, strings.Repeat("{}\n", 10_001): 413, strings.Repeat("{}\n", 9999): 429} {
		reply := web.call("POST", "/v1/events", body)
		assert.Equal(t, status, reply.status, "%.20q", body)
		assert.Equal(t, "application/problem+json", reply.header.Get("Content-Type"))
	}
}

func TestRoutingThenReplayThroughANewConfiguration(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	s.ok("setup")
	s.dataDir()
	s.configure("events: {index: [view], ignore_customers: [007], ignore_agents: [bot]}")
	web := s.serve()
	web.call("POST", "/v1/events", view("staff", "007", "A")+"\n"+`{"id":"s","query":"mug","device":{"type":"phone"}}`+"\n"+`{"id":"v","query":"mug","product_id":"A"}`)
	web.call("POST", "/v1/events", view("crawl", "", "A"), "User-Agent", "ExampleBot/2")
	require.Zero(t, web.end(syscall.SIGTERM))
	assert.Len(t, s.archived(), 4)
	assert.Equal(t, 1, s.count(s.Events()))
	assert.Contains(t, s.ok("report", "searches").Get("note").Str, "no data")

	s.configure("events: {keep: [device.type], ignore_agents: [bot]}")
	assert.Zero(t, s.ok("replay", "--until", "2h").Get("read").Int())
	assert.EqualValues(t, 4, s.ok("replay", "--since", "1h", "--timezone", "Europe/Athens").Get("read").Int())
	assert.Equal(t, 3, s.count(s.Events()))
	assert.Equal(t, "mug:1", s.rows("searches", "--where", "extra.device_type=phone"))
}

func TestRetentionAppliesOnlyWhenConfigured(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	s.load(`{"query":"old","timestamp":"2021-05-05"}` + "\n" + view("new", "c", "A"))
	s.dataDir()
	old := s.file("data/archive/2021/05/05/00/events.jsonl", "{}\n")
	require.Zero(t, s.serve().end(syscall.SIGTERM))
	assert.Equal(t, 2, s.count(s.Events()))
	assert.FileExists(t, old)
	s.serve("--retention", "1y", "--archive-retention", "1y")
	eventually(t, "the old search is gone", func() bool { return s.rows("searches") == "" })
	assert.Equal(t, 1, s.count(s.Events()))
	assert.NoDirExists(t, filepath.Join(s.dir, "data/archive/2021"))
}

func TestFollowTailsAShopsOwnLog(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	s.configure("events:\n  fields: {type: what, timestamp: at, customer_id: user.id, product_id: pid, url: link}\n  types: {Looked At: view}\n  url: {query: [keyphrase], filters: [Color]}\n")
	s.ok("setup")
	line := func(product string) string {
		return `{"what":"looked at","at":"2026-03-02 09:00:00","user":{"id":5},"pid":"` + product + `","link":"/s?keyphrase=Red+Mug&page=2&Color=red&mail=x"}` + "\n"
	}
	log := s.file("logs/clicks.log", line("A"))
	follower := s.start("import", "events", log, "--follow")
	eventually(t, "the first line is in", func() bool { return s.count(s.Events()) == 1 })
	require.Zero(t, follower.end(syscall.SIGTERM))

	s.file("logs/clicks.log", line("A")+line("B"))
	require.NoError(t, os.Rename(log, log+".1"))
	s.file("logs/clicks.log", line("C"))
	s.start("import", "events", log, "--follow")
	eventually(t, "the rotated file's end and the new file are in", func() bool { return s.rows("products") == "A:1 B:1 C:1" && s.rows("searches") == "red mug:1" })
	assert.Equal(t, "Color=red:1", s.rows("filters"))
	assert.Equal(t, "2:1", s.rows("pagination"))
}

func TestViewedTogetherFillsAheadOfBestSellers(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	s.load(baskets(1, "A B", "BEST", "BEST"))
	views := []string{view("w1", "c", "W"), view("w2", "d", "W")}
	for _, visitor := range []string{"c", "d", "e"} {
		views = append(views, view("a"+visitor, visitor, "A"), view("v"+visitor, visitor, "V"))
	}
	s.load(strings.Join(views, "\n"), "--sync")
	assert.Equal(t, "B:bought_together:1 V:viewed_together:0 BEST:best_seller:0", spelt(s.ok("recommend", "A").Get("recommendations"), "id", "source", "count"))
	assert.Equal(t, "B:1", s.lists()["A"])
}
