package flume

import (
	"bufio"
	"context"
	"errors"
	"io"

	"recs/internal/events/collector"
)

// The protocol's messages. Avro lets any client send the nameless one, as a ping.
const (
	appendMessage      = "append"
	appendBatchMessage = "appendBatch"
	pingMessage        = ""
)

const hashBytes = 16

// The pieces of an answer, in Avro's encoding.
const (
	matchBoth    = 0
	null         = 0
	emptyMap     = 0
	noError      = 0
	statusOK     = 0
	statusFailed = 2
)

// responder answers the calls of one connection.
type responder struct {
	frame   frameReader
	decoder decoder
	batch   batch
	// greeted says that the handshake is done. Only a connection's first call has one.
	greeted bool
}

func newResponder(source io.Reader, acceptor collector.Acceptor) *responder {
	r := &responder{frame: frameReader{source: source}, batch: batch{acceptor: acceptor}}
	r.decoder = decoder{in: bufio.NewReader(&r.frame)}
	return r
}

// respond reads a call, stores its events, and gives the frame that answers it.
// After an error the connection is of no more use.
func (r *responder) respond(ctx context.Context) ([]byte, outcome, error) {
	r.batch.reset()
	message, err := r.readCall(ctx)
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return nil, outcome{}, errNotFlume
	}
	if err != nil {
		return nil, outcome{}, err
	}
	r.batch.flush(ctx)

	var answer []byte
	if !r.greeted {
		// Flume's releases all encode calls and answers alike, though the text and so the hash of
		// their protocols may differ. So whichever the client has is the right one, and none is sent back.
		answer = append(answer, matchBoth, null, null, null)
		r.greeted = true
	}
	answer = append(answer, emptyMap, noError)
	if message != pingMessage {
		answer = append(answer, statusOf(r.batch.outcome))
	}
	return frameOf(r.frame.serial, answer), r.batch.outcome, nil
}

func statusOf(outcome outcome) byte {
	if outcome.failure != nil {
		return statusFailed
	}
	return statusOK
}

func (r *responder) readCall(ctx context.Context) (message string, err error) {
	if err := r.frame.next(); err != nil {
		return "", err
	}
	if !r.greeted {
		if err := r.skipHandshake(); err != nil {
			return "", err
		}
	}
	if err := r.decoder.skipMetadata(); err != nil {
		return "", err
	}
	name, fits, err := r.decoder.bytes(nil, len(appendBatchMessage))
	if err != nil {
		return "", err
	}
	if !fits {
		return "", errNotFlume
	}
	if err := r.readParameters(ctx, string(name)); err != nil {
		return "", err
	}
	return string(name), r.decoder.end()
}

// skipHandshake passes over the client's hash and protocol, its guess of the server's hash, and its metadata.
func (r *responder) skipHandshake() error {
	d := r.decoder
	if err := d.skip(hashBytes); err != nil {
		return err
	}
	if err := d.optional(d.skipBytes); err != nil {
		return err
	}
	if err := d.skip(hashBytes); err != nil {
		return err
	}
	return d.optional(d.skipMetadata)
}

func (r *responder) readParameters(ctx context.Context, message string) error {
	readEvent := func() error { return r.batch.readEvent(ctx, r.decoder) }
	switch message {
	case appendMessage:
		return readEvent()
	case appendBatchMessage:
		return r.decoder.each(readEvent)
	case pingMessage:
		return nil
	}
	return errNotFlume
}
