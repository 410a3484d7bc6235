package collector

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"recs/internal/base/advice"
	"recs/internal/cluster"
	"recs/internal/events/archive"
	"recs/internal/events/delivery"
	"recs/internal/events/event"
	"recs/internal/events/normalize"
	"recs/internal/files/input"
	"recs/internal/privacy/pseudonym"
	"recs/internal/storage"
)

const view = `{"type":"view","product_id":"MUG"}`

// refusingShop is in a cluster that refuses every request, so events stay in the queue.
func refusingShop(t *testing.T) *storage.Shop {
	t.Helper()
	refusing := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(http.StatusUnauthorized)
	}))
	t.Cleanup(refusing.Close)
	client, err := cluster.New(cluster.Config{URLs: []string{refusing.URL}})
	require.NoError(t, err)
	return storage.NewShop(client, "test")
}

func inFolder(dir string) Options {
	return Options{Options: archive.Options{DataDir: dir}}
}

// open gives a collector that is never run.
func open(t *testing.T, options Options) *Collector {
	t.Helper()
	c, err := Open(refusingShop(t), options)
	require.NoError(t, err)
	t.Cleanup(func() { shut(c) })
	return c
}

func shut(c *Collector) {
	_ = c.writer.Close()
	_ = c.writer.Release()
}

func queued(t *testing.T, c *Collector) []archive.Entry {
	t.Helper()
	lines, err := c.queue.Peek()
	require.NoError(t, err)
	var entries []archive.Entry
	for line := range strings.Lines(lines) {
		entry, err := archive.ParseLine(line)
		require.NoError(t, err)
		entries = append(entries, entry)
	}
	return entries
}

func TestABadEventIsRejectedAloneByItsPlace(t *testing.T) {
	c := open(t, inFolder(t.TempDir()))
	body := strings.Join([]string{
		view,
		`{"id":"e1","time":"3/4/26"}`,
		`{"query":"` + strings.Repeat("x", MaxEventBytes) + `"}`,
		`{"recs":2,"trust":"trusted","event":` + view + `}`,
		view,
	}, "\n")
	receipt, err := c.Accept(body, Sender{})
	require.NoError(t, err)

	assert.Equal(t, 2, receipt.Accepted)
	require.Len(t, receipt.Errors, 3)
	assert.Equal(t, "e1", receipt.Errors[0].ID)
	assert.Contains(t, receipt.Errors[0].Reason, "--date-format")
	assert.Equal(t, Rejection{Index: 2, Reason: "the event is longer than the limit of 64 KiB"}, receipt.Errors[1])
	assert.Contains(t, receipt.Errors[2].Reason, "a line of an archive")

	entries := queued(t, c)
	require.Len(t, entries, 2)
	assert.NotEqual(t, entries[0].Location, entries[1].Location, "with neither id nor time, each is a new event")
}

func TestABadEventIsArchivedForASenderThatKeepsNone(t *testing.T) {
	c := open(t, inFolder(t.TempDir()))
	const undated = `{"type":"view","product_id":"MUG","customer_id":"ann@example.com","time":"3/4/26"}`
	receipt, err := c.Accept(undated, Sender{Trusted: true, ArchiveRejected: true})
	require.NoError(t, err)
	assert.Equal(t, 1, receipt.Rejected)

	lines, err := c.queue.Peek()
	require.NoError(t, err)
	assert.NotContains(t, lines, "ann@")
	record := input.Record{JSON: strings.TrimSpace(lines)}
	_, err = delivery.NewPreparer(delivery.Options{}).Prepare(record)
	require.Error(t, err)
	mended := delivery.Options{Input: input.Options{DateFormat: "%d/%m/%y"}}
	prepared, err := delivery.NewPreparer(mended).Prepare(record)
	require.NoError(t, err)
	assert.Equal(t, "2026.04", prepared.Partition)
}

func TestWhatIsSentAgainAfterACrashIsArchivedOnce(t *testing.T) {
	const answered = `{"id":"e1","type":"view","product_id":"MUG","time":"2026-03-02T09:00:00Z"}`
	corrected := strings.Replace(answered, "MUG", "POT", 1)
	dir := t.TempDir()
	crashed := open(t, inFolder(dir))
	_, err := crashed.Accept(answered+"\n"+view, Sender{Trusted: true})
	require.NoError(t, err)
	require.NoError(t, crashed.writer.Release())

	restarted := open(t, inFolder(dir))
	receipt, err := restarted.Accept(answered+"\n"+view+"\n"+corrected, Sender{Trusted: true})
	require.NoError(t, err)
	assert.Equal(t, 3, receipt.Accepted)

	files, err := archive.List(archive.Dir(dir))
	require.NoError(t, err)
	var events []string
	for _, file := range files {
		require.NoError(t, file.EachLine(func(line string) error {
			entry, err := archive.ParseLine(line)
			events = append(events, entry.Event)
			return err
		}))
	}
	assert.Equal(t, []string{answered, view, view, corrected}, events, "one with neither id nor time is new each time")
}

func TestWhatIsSentAgainLongAfterACrashIsKept(t *testing.T) {
	const sent = `{"id":"e1","type":"view","product_id":"MUG","time":"2026-03-02T09:00:00Z"}`
	linesAt := func(now time.Time, beforeCrash string) string {
		reader := newRequestReader(normalize.Config{}, unansweredOf(beforeCrash))
		require.NoError(t, reader.read(sent, Sender{Trusted: true}, now, new(storage.Tombstones)))
		return string(reader.lines)
	}
	archived := linesAt(time.Now(), "")
	assert.Empty(t, linesAt(time.Now(), archived))
	assert.Contains(t, linesAt(time.Now().Add(time.Hour), archived), sent)
}

func TestNothingIsKeptOfARefusedRequest(t *testing.T) {
	c := open(t, inFolder(t.TempDir()))
	_, err := c.Accept(" \n", Sender{})
	require.ErrorIs(t, err, ErrMalformed)
	_, err = c.Accept(strings.Repeat(view+"\n", MaxBatch+1), Sender{Trusted: true})
	require.ErrorIs(t, err, ErrTooMany)
	assert.Empty(t, queued(t, c))
}

func TestTrustDecidesWhoseTimeAndCustomerAreBelieved(t *testing.T) {
	const old = `{"type":"view","customer_id":"ann","timestamp":"2021-03-02T09:00:00Z"}`
	signedBy := func(signer string) func(string) bool {
		return func(customer string) bool { return customer == signer }
	}
	for _, want := range []struct {
		sender            Sender
		trust             archive.Trust
		partition         string
		redated, unsigned int
	}{
		{sender: Sender{Trusted: true, HasSignature: signedBy("bob")}, trust: archive.Trusted, partition: "2021.03"},
		{sender: Sender{}, trust: archive.Public, partition: event.Undated, redated: 1},
		{sender: Sender{HasSignature: signedBy("ann")}, trust: archive.Public, partition: event.Undated, redated: 1},
		{
			sender:    Sender{HasSignature: signedBy("bob")},
			trust:     archive.Unsigned,
			partition: event.Undated,
			redated:   1,
			unsigned:  1,
		},
	} {
		c := open(t, inFolder(t.TempDir()))
		receipt, err := c.Accept(old, want.sender)
		require.NoError(t, err)
		assert.Equal(t, want.redated, receipt.Redated)
		assert.Equal(t, want.unsigned, receipt.Unsigned)
		entry := queued(t, c)[0]
		assert.Equal(t, want.trust, entry.Trust)
		assert.Equal(t, want.partition, entry.Location.Partition)
	}
}

func TestNoAddressReachesTheArchive(t *testing.T) {
	c := open(t, inFolder(t.TempDir()))
	_, err := c.Accept(`{"customer_id":"ann@shop.example","query":"for bob@shop.example"}`, Sender{})
	require.NoError(t, err)
	want := fmt.Sprintf(`{"customer_id":%q,"query":"for [email]"}`, pseudonym.Digest("ann@shop.example"))
	assert.JSONEq(t, want, queued(t, c)[0].Event)
}

func TestAForgottenCustomerIsAcknowledgedButNotKeptEvenAfterARestart(t *testing.T) {
	options := inFolder(t.TempDir())
	first := open(t, options)
	var tombstones storage.Tombstones
	tombstones.Forget("ann", false)
	first.setTombstones(&tombstones)
	shut(first)

	second := open(t, options)
	receipt, err := second.Accept(`{"type":"view","customer_id":"ann"}`, Sender{})
	require.NoError(t, err)
	assert.Equal(t, Receipt{Accepted: 1}, receipt)
	assert.Empty(t, queued(t, second))
}

func TestAFolderHasOneCollector(t *testing.T) {
	options := inFolder(t.TempDir())
	open(t, options)
	_, err := Open(refusingShop(t), options)
	require.ErrorIs(t, err, archive.ErrInUse)
	assert.Contains(t, advice.Word(err, advice.AsFlag), "; name another with --data-dir")
}

func TestBlockedEventsAreSetAsideAndCountAgainstTheBacklog(t *testing.T) {
	options := inFolder(t.TempDir())
	options.MaxBacklog = 10
	first := open(t, options)
	line := delivery.ArchiveRecord(`{"recs":1,"received":"2026-03-02T09:00:00Z","event":` + view + `}`)
	kept := keeper{collector: first}
	require.NoError(t, kept.keep(t.Context(), []delivery.Refusal{
		{Record: line, Reason: errors.New("read-only"), Blocked: true},
		{Record: line, Reason: errors.New("bad")},
	}))
	assert.EqualValues(t, 1, first.Undeliverable.Load())
	shut(first)

	second := open(t, options)
	health := second.Health()
	assert.EqualValues(t, 1, health.SetAside)
	assert.Equal(t, time.Date(2026, 3, 2, 9, 0, 0, 0, time.UTC), health.OldestWaiting.UTC())
	assert.True(t, health.Full)
	_, err := second.Accept(view, Sender{})
	assert.ErrorIs(t, err, ErrUnavailable)
}

// lateListener hands over one event as the collector stops.
type lateListener struct {
	listening chan struct{}
	err       error
}

func (l *lateListener) Name() string { return "a test" }

func (l *lateListener) Listen(ctx context.Context, acceptor Acceptor) error {
	close(l.listening)
	<-ctx.Done()
	_, l.err = acceptor.Accept(view, Sender{Trusted: true})
	return nil
}

func TestAListenersLastEventsAreKeptThoughTheClusterRefuses(t *testing.T) {
	listener := &lateListener{listening: make(chan struct{})}
	options := inFolder(t.TempDir())
	options.Install = func(context.Context) error { return errors.New("refused") }
	options.Listeners = []Listener{listener}
	c, err := Open(refusingShop(t), options)
	require.NoError(t, err)

	ctx, stop := context.WithCancel(t.Context())
	go func() {
		<-listener.listening
		stop()
	}()
	require.NoError(t, c.Run(ctx))
	require.NoError(t, listener.err)
	assert.Len(t, queued(t, open(t, options)), 1)
}
