package flume

import (
	"compress/zlib"
	"context"
	"crypto/tls"
	"encoding/binary"
	"io"
	"net"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"recs/internal/base/advice"
	"recs/internal/testkit"
)

// dial runs a listener on loopback until ctx or the test ends, and connects to it.
func dial(ctx context.Context, t *testing.T, options Options, events *store) net.Conn {
	t.Helper()
	options.Listen = "127.0.0.1:0"
	listener, err := Bind(options)
	require.NoError(t, err)
	done := make(chan error)
	go func() { done <- listener.Listen(ctx, events) }()
	connection, err := new(net.Dialer).DialContext(ctx, "tcp", listener.Address())
	require.NoError(t, err)
	require.NoError(t, connection.SetDeadline(time.Now().Add(10*time.Second)))
	// The listener must end though the connection is still open.
	t.Cleanup(func() {
		assert.NoError(t, <-done)
		_ = connection.Close()
	})
	return connection
}

func sendView(connection net.Conn) (reply []byte, err error) {
	if _, err := connection.Write(firstFrame(batchCall(eventOf(view)))); err != nil {
		return nil, err
	}
	reply = make([]byte, len(frameOf(1, firstAnswerOK)))
	_, err = io.ReadFull(connection, reply)
	return reply, err
}

// layer is what a client puts over a connection.
type layer func(net.Conn) net.Conn

type deflating struct {
	net.Conn
	writer *zlib.Writer
	reader io.Reader
}

func deflate(below net.Conn) net.Conn {
	return &deflating{Conn: below, writer: zlib.NewWriter(below)}
}

func (d *deflating) Write(p []byte) (int, error) {
	if _, err := d.writer.Write(p); err != nil {
		return 0, err
	}
	return len(p), d.writer.Flush()
}

func (d *deflating) Read(p []byte) (int, error) {
	if d.reader == nil {
		reader, err := zlib.NewReader(d.Conn)
		if err != nil {
			return 0, err
		}
		d.reader = reader
	}
	return d.reader.Read(p)
}

func secure(below net.Conn) net.Conn {
	return tls.Client(below, &tls.Config{InsecureSkipVerify: true})
}

func showing(t *testing.T, pair testkit.KeyPair) layer {
	certificate, err := tls.LoadX509KeyPair(pair.Certificate, pair.Key)
	require.NoError(t, err)
	config := &tls.Config{InsecureSkipVerify: true, Certificates: []tls.Certificate{certificate}}
	return func(below net.Conn) net.Conn { return tls.Client(below, config) }
}

func TestWhoMaySendAndHow(t *testing.T) {
	ours, senders, strangers := testkit.NewKeyPair(t), testkit.NewKeyPair(t), testkit.NewKeyPair(t)
	withTLS := Options{TLSCert: ours.Certificate, TLSKey: ours.Key}
	mutual := Options{TLSCert: ours.Certificate, TLSKey: ours.Key, ClientCA: senders.Certificate}
	cases := map[string]struct {
		options Options
		layers  []layer
		refused bool
	}{
		"plain":                    {},
		"deflate":                  {layers: []layer{deflate}},
		"deflate inside TLS":       {options: withTLS, layers: []layer{secure, deflate}},
		"deflate outside TLS":      {options: withTLS, layers: []layer{deflate, secure}},
		"no TLS where it is asked": {options: withTLS, refused: true},
		"only deflate there":       {options: withTLS, layers: []layer{deflate}, refused: true},
		"TLS where there is none":  {layers: []layer{secure}, refused: true},
		"a sender's certificate":   {options: mutual, layers: []layer{showing(t, senders)}},
		"a stranger's certificate": {options: mutual, layers: []layer{showing(t, strangers)}, refused: true},
		"no certificate":           {options: mutual, layers: []layer{secure}, refused: true},
		"an allowed address":       {options: Options{Allow: []string{"::1", "127.0.0.1"}}},
		"another address":          {options: Options{Allow: []string{"127.0.0.2/31"}}, refused: true},
	}
	for name, c := range cases {
		t.Run(name, func(t *testing.T) {
			events := new(store)
			connection := dial(t.Context(), t, c.options, events)
			for _, over := range c.layers {
				connection = over(connection)
			}
			reply, err := sendView(connection)
			if c.refused {
				assert.Error(t, err)
				assert.Empty(t, events.lines)
				return
			}
			require.NoError(t, err)
			assert.Equal(t, frameOf(1, firstAnswerOK), reply)
		})
	}
}

func TestTheLimitIsOfTheInflatedFrame(t *testing.T) {
	connection := deflate(dial(t.Context(), t, Options{}, new(store)))
	require.NoError(t, binary.Write(connection, binary.BigEndian, []uint32{1, 1, MaxFrameBytes}))
	_, err := connection.Read(make([]byte, 1))
	assert.ErrorIs(t, err, io.ErrUnexpectedEOF)
}

func TestACallThatIsBeingStoredAtShutdownIsAnswered(t *testing.T) {
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	events := &store{refuse: func(string) error {
		stop()
		return nil
	}}
	reply, err := sendView(dial(ctx, t, Options{}, events))
	require.NoError(t, err)
	assert.Equal(t, frameOf(1, firstAnswerOK), reply)
}

func TestOptionsAreChecked(t *testing.T) {
	pair := testkit.NewKeyPair(t)
	keyForAuthority := Options{TLSCert: pair.Certificate, TLSKey: pair.Key, ClientCA: pair.Key}
	cases := map[string]Options{
		"name the senders with --flume-allow or --flume-client-ca": {TLSCert: pair.Certificate, TLSKey: pair.Key},
		"--flume-allow takes addresses and networks":               {Allow: []string{"web-1"}},
		"needs both --flume-tls-cert and --flume-tls-key":          {ClientCA: pair.Certificate},
		"has no PEM certificate":                                   keyForAuthority,
	}
	for want, options := range cases {
		_, err := options.accessAt(net.IPv4zero)
		require.Error(t, err, want)
		assert.Contains(t, advice.Word(err, advice.AsFlag), want)
	}

	_, err := Options{Listen: ":44444"}.accessAt(nil)
	assert.ErrorContains(t, err, "not a loopback address")
	_, err = Options{Allow: []string{"127.0.0.0/8"}}.accessAt(nil)
	assert.NoError(t, err)
}
