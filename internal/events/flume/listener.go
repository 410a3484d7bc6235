// Package flume takes events as the Avro source of Apache Flume does.
//
// A connection is opened (transport.go) and carries frames (frame.go). Each frame is one call (call.go) in Avro's
// encoding (avro.go), whose events go to the collector in Flume's JSON envelope (batch.go). Frames are read as they
// arrive and are never held whole, so a connection takes little memory however large its batches are.
package flume

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"time"

	"github.com/rs/zerolog"
	"golang.org/x/sync/errgroup"
	"golang.org/x/time/rate"

	"recs/internal/base/advice"
	"recs/internal/base/pause"
	"recs/internal/events/collector"
)

const (
	maxConnections = 1024
	// callTimeout is three times as long as Flume waits by default. Between calls a connection may be idle for ever.
	callTimeout = time.Minute
	// replyTimeout bounds how long a sender that reads nothing can hold up a shutdown.
	replyTimeout = 5 * time.Second
	retryAfter   = 100 * time.Millisecond
)

var errCrowded = fmt.Errorf("%d connections are open already, which is the limit", maxConnections)

// Listener is a collector.Listener. All its events are trusted.
type Listener struct {
	socket *net.TCPListener
	access access

	// Flume tries again and again, so each kind of trouble is logged only now and then.
	refusals, failures, rejections rate.Sometimes
}

// Bind takes the address, so that a mistake shows before the collector runs.
func Bind(options Options) (*Listener, error) {
	address, err := net.ResolveTCPAddr("tcp", options.Listen)
	if err != nil {
		return nil, advice.Errorf("%s must be HOST:PORT: %w", advice.Named("flume-listen"), err)
	}
	access, err := options.accessAt(address.IP)
	if err != nil {
		return nil, err
	}
	socket, err := net.ListenTCP("tcp", address)
	if err != nil {
		return nil, advice.Errorf("%w; name another address with %s", err, advice.Named("flume-listen"))
	}
	return &Listener{
		socket:     socket,
		access:     access,
		refusals:   rate.Sometimes{Interval: time.Minute},
		failures:   rate.Sometimes{Interval: time.Minute},
		rejections: rate.Sometimes{Interval: time.Minute},
	}, nil
}

// Address is the host and port that were bound.
func (l *Listener) Address() string {
	return l.socket.Addr().String()
}

// Close gives up the address. Listen does that too when it returns.
func (l *Listener) Close() {
	_ = l.socket.Close()
}

// Name implements collector.Listener.
func (l *Listener) Name() string {
	return "Flume"
}

// Listen implements collector.Listener. The calls that are being stored when ctx ends still get their answers.
func (l *Listener) Listen(ctx context.Context, acceptor collector.Acceptor) error {
	defer context.AfterFunc(ctx, l.Close)()
	var connections errgroup.Group
	connections.SetLimit(maxConnections)
	for ctx.Err() == nil {
		socket, err := l.socket.AcceptTCP()
		if err != nil {
			warn(ctx, &l.refusals, err, "cannot take a connection from Flume")
			_ = pause.For(ctx, retryAfter)
			continue
		}
		log := zerolog.Ctx(ctx).With().Stringer("sender", socket.RemoteAddr()).Logger()
		l.admit(log.WithContext(ctx), socket, acceptor, &connections)
	}
	return connections.Wait()
}

func (l *Listener) admit(
	ctx context.Context, socket *net.TCPConn, acceptor collector.Acceptor, connections *errgroup.Group,
) {
	end := func(reason error) {
		// A health check connects and leaves without a word.
		if !errors.Is(reason, io.EOF) {
			warn(ctx, &l.refusals, reason, "closed a connection from Flume")
		}
		_ = socket.Close()
	}
	if err := l.access.checkAddress(socket.RemoteAddr()); err != nil {
		end(err)
		return
	}
	started := connections.TryGo(func() error {
		end(l.converse(ctx, socket, acceptor))
		return nil
	})
	if !started {
		end(errCrowded)
	}
}

// converse answers a connection's calls in turn, and gives the reason why it stopped.
func (l *Listener) converse(ctx context.Context, socket *net.TCPConn, acceptor collector.Acceptor) error {
	defer context.AfterFunc(ctx, func() { _ = socket.CloseRead() })()
	stream, err := openStream(ctx, socket, l.access.tls)
	if err != nil {
		return err
	}
	calls := newResponder(stream.reader, acceptor)
	for ctx.Err() == nil {
		if _, err := stream.reader.Peek(1); err != nil {
			return endOfIdleStream(err)
		}
		if err := l.answer(ctx, stream, calls); err != nil {
			return err
		}
	}
	return ctx.Err()
}

// endOfIdleStream takes a stream that was merely cut, as deflate sees it, for one that ended: no call was under way.
func endOfIdleStream(err error) error {
	if errors.Is(err, io.ErrUnexpectedEOF) {
		return io.EOF
	}
	return err
}

func (l *Listener) answer(ctx context.Context, stream *stream, calls *responder) error {
	deadline := time.Now().Add(callTimeout)
	callCtx, cancel := context.WithDeadline(ctx, deadline)
	defer cancel()
	if err := stream.SetReadDeadline(deadline); err != nil {
		return err
	}
	reply, outcome, err := calls.respond(callCtx)
	if err != nil {
		return err
	}
	l.logOutcome(ctx, outcome)

	if err := stream.SetWriteDeadline(time.Now().Add(replyTimeout)); err != nil {
		return err
	}
	if _, err := stream.Write(reply); err != nil {
		return err
	}
	return stream.SetDeadline(time.Time{})
}

func (l *Listener) logOutcome(ctx context.Context, outcome outcome) {
	if outcome.failure != nil {
		warn(ctx, &l.failures, outcome.failure, "refused a batch, which Flume will send again")
		return
	}
	if outcome.rejected == 0 {
		return
	}
	l.rejections.Do(func() {
		zerolog.Ctx(ctx).Warn().Int("events", outcome.rejected).Str("reason", outcome.reason).
			Msg("bad events from Flume are not indexed; unless they are too long, the archive has them")
	})
}

func warn(ctx context.Context, sometimes *rate.Sometimes, err error, message string) {
	if ctx.Err() != nil {
		return
	}
	sometimes.Do(func() { zerolog.Ctx(ctx).Warn().Str("error", advice.Word(err, advice.AsFlag)).Msg(message) })
}
