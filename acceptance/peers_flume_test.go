//go:build peers

package acceptance_test

import (
	"path/filepath"
	"slices"
	"strconv"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"recs/internal/testkit"
	"recs/internal/testkit/peers"
)

const flumeDeflate = "compression-type=deflate"

// serveFlume gives a collector whose cluster is down, and the address at which it listens for Flume.
func serveFlume(t *testing.T, flags ...string) (s *shop, web *service, address string) {
	s = offlineShop(t)
	s.dataDir()
	address = peers.FreeAddress(t)
	return s, s.serve(with(flags, "--flume-listen", address)...), address
}

// archivedFromFlume has an id as often as the archive has its event.
func (s *shop) archivedFromFlume() []string {
	var ids []string
	for _, event := range s.archived() {
		// The events that spoil a batch have no id.
		if id := event.Get("body.eventid"); id.Exists() {
			ids = append(ids, id.Str)
		}
	}
	return ids
}

// checkFlumeDelivers expects all events to be archived, once and in order, with no attempt failing.
func checkFlumeDelivers(t *testing.T, options peers.FlumeOptions, flags ...string) *service {
	s, web, address := serveFlume(t, flags...)
	options.Address = address
	sender := peers.StartFlumeSender(t, options)
	sender.Await(func() bool {
		accepted := web.metric("recs_collector_accepted_events_total")
		return accepted == strconv.Itoa(options.Events) || sender.Failures() > 0
	})
	require.Zero(t, sender.Failures(), "%s\n%s", sender.Output(), web.stderr.String())
	acknowledged := sender.Stop()
	assert.Len(t, acknowledged, options.Events)
	assert.True(t, slices.Equal(acknowledged, s.archivedFromFlume()))
	assert.NotContains(t, web.stderr.String(), "closed a connection")
	return web
}

func checkFlumeIsRefused(t *testing.T, options peers.FlumeOptions, reason string, flags ...string) {
	s, web, address := serveFlume(t, flags...)
	options.Address = address
	sender := peers.StartFlumeSender(t, options)
	sender.Await(func() bool { return sender.Failures() > 0 })
	eventually(t, "the log says why", func() bool { return web.hasLogged(reason) })
	assert.Empty(t, sender.Acknowledged())
	assert.Empty(t, s.archivedFromFlume())
}

func TestPeerFlumeSendsInEveryWay(t *testing.T) {
	keys := newFlumeKeys(t)
	deflate := []string{flumeDeflate}
	both := with(keys.flumeSettings(), flumeDeflate)
	cases := map[string]struct {
		way      peers.FlumeWay
		settings []string
		flags    []string
	}{
		"appendBatch":           {},
		"append":                {way: peers.FlumeAppend},
		"deflate":               {settings: deflate},
		"TLS":                   {settings: keys.flumeSettings(), flags: keys.serveFlags()},
		"TLS and deflate":       {settings: both, flags: keys.serveFlags()},
		"an allowed address":    {flags: []string{"--flume-allow", "127.0.0.0/30"}},
		"agent":                 {way: peers.FlumeAgent},
		"agent, TLS, deflating": {way: peers.FlumeAgent, settings: both, flags: keys.serveFlags()},
	}
	for name, c := range cases {
		t.Run(name, func(t *testing.T) {
			checkFlumeDelivers(t, peers.FlumeOptions{Events: 300, Way: c.way, Settings: c.settings}, c.flags...)
		})
	}

	mutual := with(keys.serveFlags(), "--flume-client-ca", keys.certificate)
	t.Run("a client certificate", func(t *testing.T) {
		options := peers.FlumeOptions{Events: 300, Way: peers.FlumeWithCertificate, JavaOptions: keys.javaOptions()}
		checkFlumeDelivers(t, options, mutual...)
	})
	t.Run("Flume's own client shows no certificate", func(t *testing.T) {
		options := peers.FlumeOptions{Settings: keys.flumeSettings(), JavaOptions: keys.javaOptions()}
		checkFlumeIsRefused(t, options, "provide a certificate", mutual...)
	})
	t.Run("an address that is not allowed", func(t *testing.T) {
		checkFlumeIsRefused(t, peers.FlumeOptions{}, "is not in --flume-allow", "--flume-allow", "127.0.0.2")
	})
}

func TestPeerFlumeKeepsTheGoodEventsOfAHugeSpoiltBatch(t *testing.T) {
	web := checkFlumeDelivers(t, peers.FlumeOptions{Events: 25_000, BatchSize: 25_000, Spoil: true})
	assert.Equal(t, strconv.Itoa(peers.FlumeBadEvents), web.metric("recs_collector_rejected_events_total"))
	assert.True(t, web.hasLogged("bad events from Flume"))
}

func TestPeerFlumeLosesAndDoublesNothingAcrossKills(t *testing.T) {
	s := newShop(t)
	s.ok("setup")
	s.dataDir()
	web, acknowledged := s.takeFlumeAcrossKills(time.Millisecond)
	web.drainAndStop()

	s.checkIndexedOnce(acknowledged)
	archived := slices.Sorted(slices.Values(s.archivedFromFlume()))
	assert.True(t, slices.Equal(acknowledged, archived), "%d archived", len(archived))
}

// takeFlumeAcrossKills gives the last server, which still runs, and the sorted ids of the acknowledged events.
func (s *shop) takeFlumeAcrossKills(pause time.Duration, flags ...string) (web *service, acknowledged []string) {
	const kills, eventsBetween = 5, 300
	address := peers.FreeAddress(s.t)
	flags = with(flags, "--flume-listen", address)
	web = s.serve(flags...)
	sender := peers.StartFlumeSender(s.t, peers.FlumeOptions{Address: address, BatchSize: 10, Pause: pause})
	for range kills {
		sender.AwaitMore(eventsBetween)
		web.end(syscall.SIGKILL)
		web = s.serve(flags...)
	}
	sender.AwaitMore(eventsBetween)
	acknowledged = slices.Sorted(slices.Values(sender.Stop()))
	s.t.Logf("%d events were acknowledged, and %d attempts failed", len(acknowledged), sender.Failures())
	s.dropLeases()
	return web, acknowledged
}

func (s *shop) checkIndexedOnce(sortedIDs []string) {
	var indexed []string
	for _, event := range s.documents(s.Events()) {
		indexed = append(indexed, event.Get("event_id").Str)
	}
	slices.Sort(indexed)
	assert.True(s.t, slices.Equal(sortedIDs, indexed), "%d acknowledged, %d indexed", len(sortedIDs), len(indexed))
	assert.Equal(s.t, len(sortedIDs), s.count(s.Events()))
}

// flumeKeys are one key and its self-signed certificate, which serve both ends.
type flumeKeys struct {
	store, certificate, key string
}

const flumeStorePassword = "password"

func newFlumeKeys(t *testing.T) flumeKeys {
	pair := testkit.NewKeyPair(t)
	keys := flumeKeys{store: filepath.Join(t.TempDir(), "keys.p12"), certificate: pair.Certificate, key: pair.Key}
	peers.Run(t, "openssl", "pkcs12", "-export", "-in", keys.certificate, "-inkey", keys.key,
		"-out", keys.store, "-passout", "pass:"+flumeStorePassword)
	return keys
}

func (k flumeKeys) serveFlags() []string {
	return []string{"--flume-tls-cert", k.certificate, "--flume-tls-key", k.key}
}

func (k flumeKeys) flumeSettings() []string {
	return []string{
		"ssl=true", "truststore=" + k.store, "truststore-type=PKCS12", "truststore-password=" + flumeStorePassword,
	}
}

func (k flumeKeys) javaOptions() []string {
	var options []string
	for _, store := range []string{"keyStore", "trustStore"} {
		property := "-Djavax.net.ssl." + store
		options = append(options, property+"="+k.store, property+"Password="+flumeStorePassword)
	}
	return options
}
