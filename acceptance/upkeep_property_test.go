package acceptance_test

import (
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

var upkeepSeed = flag.Uint64("upkeep-seed", 12, "the seed of the test that mixes imports, posts, erasures and kills")

func TestReportsStayExactThroughImportsPostsDeletesForgetsReplaysAndKills(t *testing.T) {
	t.Parallel()
	const rounds, actionsInARound = 6, 6
	u := newUpkeep(t)
	u.importNew()
	u.postNew()
	actions := map[string]func(){
		"import":             u.importNew,
		"import again":       u.importAgain,
		"post":               u.postNew,
		"post again":         u.postAgain,
		"delete a span":      u.deleteSpan,
		"delete an import":   u.deleteImport,
		"forget":             u.forget,
		"replay":             u.replay,
		"kill the collector": u.killCollector,
	}
	for round := range rounds {
		names := slices.Sorted(maps.Keys(actions))
		u.random.Shuffle(len(names), func(i, j int) { names[i], names[j] = names[j], names[i] })
		names = names[:actionsInARound]
		t.Logf("round %d: %s", round, strings.Join(names, ", "))
		for _, name := range names {
			actions[name]()
		}
		u.check()
		require.False(t, t.Failed())
	}
}

// upkeep does random things to a shop, and to a plain model of the events that should remain in it.
type upkeep struct {
	t      *testing.T
	shop   *shop
	random *rand.Rand
	web    *service
	// start is that of the hours in which all events lie.
	start      time.Time
	eventsMade int

	// stored and importOf go by an event's id. A posted event has no import.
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

// upkeepHours is less than a day, so that the times of public events are believed too.
const upkeepHours = 20

func newUpkeep(t *testing.T) *upkeep {
	s := newShop(t)
	s.load(modelCategories, "--shards", "2")
	s.dataDir()
	return &upkeep{
		t:        t,
		shop:     s,
		random:   rand.New(rand.NewPCG(*upkeepSeed, 0)),
		web:      s.serve(),
		start:    time.Now().Add(-(upkeepHours + 1) * time.Hour).Truncate(time.Hour),
		stored:   make(map[string]modelEvent),
		importOf: make(map[string]string),
	}
}

func (u *upkeep) someCustomer() string {
	return fmt.Sprintf("customer-%02d", u.random.IntN(30))
}

func (u *upkeep) newEvents() []modelEvent {
	const slot = 10 * time.Second
	const slots = int(upkeepHours * time.Hour / slot)
	events := randomEvents(u.random, 40+u.random.IntN(80))
	for i := range events {
		e := &events[i]
		u.eventsMade++
		e.ID = fmt.Sprint("e", u.eventsMade)
		// No two share a time, so the first event of each search is certain.
		slotBegins := u.start.Add(time.Duration(u.random.IntN(slots)) * slot)
		e.Time = slotBegins.UnixMilli() + int64(u.eventsMade)
		if e.Customer != "" {
			e.Customer = u.someCustomer()
		}
	}
	return events
}

// expect adds events to the model.
func (u *upkeep) expect(events []modelEvent, importID string) {
	for _, e := range events {
		if !slices.Contains(u.forgotten, e.Customer) {
			u.stored[e.ID] = e
			u.importOf[e.ID] = importID
		}
	}
}

func (u *upkeep) expectGone(isGone func(modelEvent) bool) {
	maps.DeleteFunc(u.stored, func(_ string, e modelEvent) bool { return isGone(e) })
}

// run may first kill the command at some point, as often happens to one before it is run again.
func (u *upkeep) run(arguments ...string) (importID string) {
	if u.random.IntN(2) == 0 {
		doomed := u.shop.start(arguments...)
		time.Sleep(time.Duration(u.random.IntN(400)) * time.Millisecond)
		doomed.end(oneOf(u.random, []syscall.Signal{syscall.SIGKILL, syscall.SIGTERM}))
	}
	return u.shop.ok(arguments...).Get("id").Str
}

func (u *upkeep) importFile(events []modelEvent) {
	importID := u.run("import", u.shop.file("events.json", encodeEvents(u.t, events)))
	u.expect(events, importID)
}

func (u *upkeep) importNew() {
	events := u.newEvents()
	u.files = append(u.files, events)
	u.importFile(events)
}

func (u *upkeep) importAgain() {
	u.importFile(oneOf(u.random, u.files))
}

func (u *upkeep) send(post modelPost) {
	body := encodeEvents(u.t, post.events)
	if post.trusted {
		u.web.postTrusted(body)
	} else {
		u.web.post(body)
	}
	u.expect(post.events, "")
}

func (u *upkeep) postNew() {
	trusted := u.random.IntN(2) == 0
	events := u.newEvents()
	if !trusted {
		// A public event that has only guessed a query id follows rules of its own.
		for i := range events {
			events[i].QueryID = ""
		}
	}
	post := modelPost{events: events, trusted: trusted}
	u.posts = append(u.posts, post)
	u.send(post)
}

func (u *upkeep) postAgain() {
	u.send(oneOf(u.random, u.posts))
}

func (u *upkeep) deleteSpan() {
	since := u.start.Add(time.Duration(u.random.IntN(upkeepHours)) * time.Hour)
	until := since.Add(3 * time.Hour)
	u.run("delete", "events", "--yes", "--since", since.Format(time.RFC3339), "--until", until.Format(time.RFC3339))
	u.expectGone(func(e modelEvent) bool { return e.Time >= since.UnixMilli() && e.Time < until.UnixMilli() })
}

func (u *upkeep) deleteImport() {
	file := oneOf(u.random, u.files)
	doomed := u.importOf[file[0].ID]
	if doomed == "" {
		return
	}
	u.run("delete", "--yes", "--import", doomed)
	u.expectGone(func(e modelEvent) bool { return u.importOf[e.ID] == doomed })
}

func (u *upkeep) forget() {
	customer := u.someCustomer()
	u.run("forget", customer)
	u.shop.checkGone(customer)
	u.forgotten = append(u.forgotten, customer)
	u.expectGone(func(e modelEvent) bool { return e.Customer == customer })
}

func (u *upkeep) replay() {
	u.run("replay")
}

func (u *upkeep) killCollector() {
	u.web.end(syscall.SIGKILL)
	u.web = u.shop.serve()
}

func (u *upkeep) check() {
	u.web.drain()
	eventually(u.t, "the summaries have caught up", func() bool {
		require.NoError(u.t, u.shop.Refresh(u.t.Context(), u.shop.Events()))
		return !u.shop.report("overview").Get("note").Exists()
	})
	everything := modelScope{}
	everything.reportsOn(slices.Collect(maps.Values(u.stored))).check(u.t, u.shop)
	u.shop.checkGone(u.forgotten...)
}
