package flume

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"

	"recs/internal/base/pause"
	"recs/internal/base/rawjson"
	"recs/internal/events/collector"
	"recs/internal/files/input"
)

// partBytes is how much of a batch is gathered before it is stored. A smaller batch is stored whole or not at all.
const partBytes = 1 << 20

var errLongEvent = fmt.Errorf("the event is longer than the limit of %d KiB", collector.MaxEventBytes>>10)

// outcome is what became of a call's events.
type outcome struct {
	// failure says why the sender must send them again. Bad events are no cause for that: they would never get better.
	failure error
	// rejected counts the bad events, and reason is that of one of them.
	rejected int
	reason   string
}

// batch hands one call's events to the collector. It is used again for later calls.
type batch struct {
	acceptor collector.Acceptor
	outcome  outcome
	// lines are the envelopes that are not stored yet.
	lines []byte
	// headers and text are scratch space.
	headers, text []byte
}

func (b *batch) reset() {
	b.outcome = outcome{}
	b.lines = b.lines[:0]
}

// readEvent fails only if the frame cannot be read.
func (b *batch) readEvent(ctx context.Context, d decoder) error {
	headersFit, err := b.readHeaders(d)
	if err != nil {
		return err
	}
	body, bodyFits, err := b.readText(d)
	if err != nil {
		return err
	}
	if !headersFit || !bodyFits {
		b.reject(errLongEvent)
		return nil
	}
	body = strings.TrimSpace(body)
	if !utf8.ValidString(body) {
		// Quoting keeps its bytes, and keeps it from passing for an event with other letters.
		body = strconv.Quote(body)
	}

	envelope := rawjson.NewObject(b.lines)
	envelope.Append("headers", func(dst []byte) []byte { return append(dst, b.headers...) })
	if input.CheckObject(body) == nil {
		envelope.Raw("body", body)
	} else {
		envelope.String("body", body)
	}
	b.lines = append(envelope.Close(), '\n')
	if len(b.lines) >= partBytes {
		b.flush(ctx)
	}
	return nil
}

// readHeaders leaves a JSON object in b.headers.
func (b *batch) readHeaders(d decoder) (fit bool, err error) {
	headers := rawjson.NewObject(b.headers[:0])
	fit = true
	size := 0
	err = d.each(func() error {
		name, nameFits, err := b.readText(d)
		if err != nil {
			return err
		}
		value, valueFits, err := b.readText(d)
		if err != nil {
			return err
		}
		size += len(name) + len(value) + len(`"":"",`)
		fit = fit && nameFits && valueFits && size <= collector.MaxEventBytes
		if fit {
			// Raw alone escapes the name.
			headers.Raw(name, string(rawjson.AppendString(b.text[:0], value)))
		}
		return nil
	})
	b.headers = headers.Close()
	return fit, err
}

func (b *batch) readText(d decoder) (text string, fits bool, err error) {
	b.text, fits, err = d.bytes(b.text, collector.MaxEventBytes)
	return string(b.text), fits, err
}

func (b *batch) reject(reason error) {
	b.acceptor.CountRejected()
	b.outcome.rejected++
	b.outcome.reason = reason.Error()
}

// flush stores nothing more after a failure, since the whole batch will come again.
func (b *batch) flush(ctx context.Context) {
	if len(b.lines) > 0 && b.outcome.failure == nil {
		b.outcome.failure = b.store(ctx, string(b.lines))
	}
	b.lines = b.lines[:0]
}

// store halves lines that are too many events for the collector. Only it can tell, since one line may make many.
func (b *batch) store(ctx context.Context, lines string) error {
	receipt, err := b.acceptInTurn(ctx, lines)
	if receipt.Rejected > 0 {
		b.outcome.rejected += receipt.Rejected
		b.outcome.reason = receipt.Errors[0].Reason
	}
	if !errors.Is(err, collector.ErrTooMany) && !errors.Is(err, collector.ErrMalformed) {
		return err
	}
	first, second := halve(lines)
	if second == "" {
		b.reject(err)
		return nil
	}
	if err := b.store(ctx, first); err != nil {
		return err
	}
	return b.store(ctx, second)
}

// acceptInTurn waits out the limit on the rate. Were a large batch
// refused for it, its first part would use up the rate each time that it came again.
func (b *batch) acceptInTurn(ctx context.Context, lines string) (collector.Receipt, error) {
	for {
		receipt, err := b.acceptor.Accept(lines, collector.Sender{Trusted: true, ArchiveRejected: true})
		if !errors.Is(err, collector.ErrTooFast) {
			return receipt, err
		}
		if pause.For(ctx, retryAfter) != nil {
			return receipt, err
		}
	}
}

// halve cuts at a line's end near the middle. second is empty only if there is one line.
func halve(lines string) (first, second string) {
	end := strings.LastIndexByte(lines[:len(lines)/2], '\n')
	if end < 0 {
		end = strings.IndexByte(lines, '\n')
	}
	return lines[:end+1], lines[end+1:]
}
