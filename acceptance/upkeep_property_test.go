package acceptance_test

import (
	"flag"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// upkeep does random things to a shop, and to a plain model of the events that should remain in it.
type upkeep struct {
	t      *testing.T
	s      *shop
	random *rand.Rand
	web    *service
	// start is that of the twenty hours in which all events lie, so that public ones are believed too.
	start time.Time
	made  int

	stored    map[string]modelEvent
	importOf  map[string]string
	forgotten []string
	files     [][]modelEvent
	posts     []modelPost
}

type modelPost struct {
	events  []modelEvent
	trusted bool
}

const upkeepHours = 20

func (u *upkeep) newEvents(public bool) []modelEvent {
	events := randomEvents(u.random, 40+u.random.IntN(80))
	for i := range events {
		e := &events[i]
		u.made++
		e.ID = fmt.Sprint("e", u.made)
		// No two share a time, so the first event of each search is certain.
		e.Time = u.start.UnixMilli() + int64(u.random.IntN(upkeepHours*360))*10_000 + int64(u.made)
		if e.Customer != "" {
			e.Customer = fmt.Sprintf("customer-%02d", u.random.IntN(30))
		}
		if public {
			// A public event that has only guessed a query id follows rules of its own.
			e.QueryID = ""
		}
	}
	return events
}

func (u *upkeep) note(events []modelEvent, importID string) {
	for _, e := range events {
		if !slices.Contains(u.forgotten, e.Customer) {
			u.stored[e.ID] = e
			u.importOf[e.ID] = importID
		}
	}
}

func (u *upkeep) encode(events []modelEvent) string {
	encoded, err := json.Marshal(events)
	require.NoError(u.t, err)
	return string(encoded)
}

// run may first kill the command at some point, as often happens to one before it is run again.
func (u *upkeep) run(arguments ...string) string {
	if u.random.IntN(2) == 0 {
		doomed := u.s.start(arguments...)
		time.Sleep(time.Duration(u.random.IntN(400)) * time.Millisecond)
		doomed.end([]syscall.Signal{syscall.SIGKILL, syscall.SIGTERM}[u.random.IntN(2)])
	}
	return u.s.ok(arguments...).Get("id").Str
}

func (u *upkeep) importFile(events []modelEvent) {
	u.note(events, u.run("import", u.s.file("events.json", u.encode(events))))
}

func (u *upkeep) importNew() {
	u.files = append(u.files, u.newEvents(false))
	u.importFile(u.files[len(u.files)-1])
}

func (u *upkeep) importAgain() {
	u.importFile(u.files[u.random.IntN(len(u.files))])
}

func (u *upkeep) send(post modelPost) {
	if post.trusted {
		u.web.postTrusted(u.encode(post.events))
	} else {
		u.web.post(u.encode(post.events))
	}
	u.note(post.events, "")
}

func (u *upkeep) postNew() {
	trusted := u.random.IntN(2) == 0
	u.posts = append(u.posts, modelPost{events: u.newEvents(!trusted), trusted: trusted})
	u.send(u.posts[len(u.posts)-1])
}

func (u *upkeep) postAgain() {
	u.send(u.posts[u.random.IntN(len(u.posts))])
}

func (u *upkeep) deleteSpan() {
	since := u.start.Add(time.Duration(u.random.IntN(upkeepHours)) * time.Hour)
	until := since.Add(3 * time.Hour)
	u.run("delete", "events", "--yes", "--since", since.Format(time.RFC3339), "--until", until.Format(time.RFC3339))
	maps.DeleteFunc(u.stored, func(_ string, e modelEvent) bool {
		return e.Time >= since.UnixMilli() && e.Time < until.UnixMilli()
	})
}

func (u *upkeep) deleteImport() {
	file := u.files[u.random.IntN(len(u.files))]
	doomed := u.importOf[file[0].ID]
	if doomed == "" {
		return
	}
	u.run("delete", "--yes", "--import", doomed)
	maps.DeleteFunc(u.stored, func(id string, _ modelEvent) bool { return u.importOf[id] == doomed })
}

func (u *upkeep) forget() {
	customer := fmt.Sprintf("customer-%02d", u.random.IntN(30))
	u.run("forget", customer)
	u.s.checkGone(customer)
	u.forgotten = append(u.forgotten, customer)
	maps.DeleteFunc(u.stored, func(_ string, e modelEvent) bool { return e.Customer == customer })
}

func (u *upkeep) replay() {
	u.run("replay")
}

func (u *upkeep) killCollector() {
	u.web.end(syscall.SIGKILL)
	u.web = u.s.serve()
}

func (u *upkeep) check() {
	u.web.drain()
	eventually(u.t, "the summaries have caught up", func() bool {
		require.NoError(u.t, u.s.Refresh(u.t.Context(), u.s.Events()))
		overview := u.s.ok("report", "overview")
		return !overview.Get("note").Exists()
	})
	all := modelScope{until: math.MaxInt64, matches: func(modelEvent) bool { return true }}
	days := all.checkCounts(u.t, u.s, slices.Collect(maps.Values(u.stored)))
	for _, row := range u.s.ok("report", "trend", "--interval", "day").Get("rows").Array() {
		assert.Equal(u.t, days[row.Get("key").Str], row.Get("count").Int())
	}
	u.s.checkGone(u.forgotten...)
}

func TestReportsStayExactThroughImportsPostsDeletesForgetsReplaysAndKills(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	s.load("category_id,name,family\nk0,Zero,low\nk1,One,low\nk2,Two,high\n", "--shards", "2")
	s.dataDir()
	u := &upkeep{
		t:        t,
		s:        s,
		random:   rand.New(rand.NewPCG(*upkeepSeed, 0)),
		web:      s.serve(),
		start:    time.Now().Add(-(upkeepHours + 1) * time.Hour).Truncate(time.Hour),
		stored:   make(map[string]modelEvent),
		importOf: make(map[string]string),
	}
	u.importNew()
	u.postNew()
	actions := map[string]func(){
		"import": u.importNew, "import again": u.importAgain, "post": u.postNew, "post again": u.postAgain,
		"delete a span": u.deleteSpan, "delete an import": u.deleteImport, "forget": u.forget, "replay": u.replay,
		"kill the collector": u.killCollector,
	}
	for round := range 6 {
		names := slices.Sorted(maps.Keys(actions))
		u.random.Shuffle(len(names), func(i, j int) { names[i], names[j] = names[j], names[i] })
		t.Logf("round %d: %s", round, strings.Join(names[:6], ", "))
		for _, name := range names[:6] {
			actions[name]()
		}
		u.check()
		require.False(t, t.Failed())
	}
}

var upkeepSeed = flag.Uint64("upkeep-seed", 12, "the seed of the test that mixes imports, posts, erasures and kills")
