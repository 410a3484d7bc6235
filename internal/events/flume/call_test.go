package flume

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/iotest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"recs/internal/events/collector"
)

const view = `{"type":"view","product_id":"MUG"}`

var (
	handshake     = make([]byte, hashBytes+1+hashBytes+1)
	firstAnswerOK = []byte{matchBoth, null, null, null, emptyMap, noError, statusOK}
)

// store is a collector that keeps its lines in memory.
type store struct {
	// refuse may be nil.
	refuse func(body string) error

	mutex    sync.Mutex
	lines    []string
	rejected int
}

func (s *store) Accept(body string, sender collector.Sender) (collector.Receipt, error) {
	if !sender.Trusted || len(body) > collector.MaxBodyBytes {
		panic("the request is public, or too long")
	}
	if s.refuse != nil {
		if err := s.refuse(body); err != nil {
			return collector.Receipt{}, err
		}
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.lines = append(s.lines, strings.Split(strings.TrimSuffix(body, "\n"), "\n")...)
	return collector.Receipt{}, nil
}

func (s *store) CountRejected() {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.rejected++
}

func long(number int) []byte {
	return binary.AppendVarint(nil, int64(number))
}

func text(value string) []byte {
	return append(long(len(value)), value...)
}

func eventOf(body string) []byte {
	return slices.Concat(long(0), text(body))
}

func eventWithHeader(name, value, body string) []byte {
	return slices.Concat(long(1), text(name), text(value), long(0), text(body))
}

func call(message string, parameters ...[]byte) []byte {
	return slices.Concat(long(0), text(message), slices.Concat(parameters...))
}

func batchCall(events ...[]byte) []byte {
	return call(appendBatchMessage, long(len(events)), slices.Concat(events...), long(0))
}

// firstFrame has the handshake in a buffer of its own, and an empty buffer last.
func firstFrame(call []byte) []byte {
	frame := binary.BigEndian.AppendUint32(nil, 1)
	frame = binary.BigEndian.AppendUint32(frame, 3)
	for _, buffer := range [][]byte{handshake, call, nil} {
		frame = binary.BigEndian.AppendUint32(frame, uint32(len(buffer)))
		frame = append(frame, buffer...)
	}
	return frame
}

func requireOK(t *testing.T, events *store, call []byte) {
	t.Helper()
	reply, _, err := newResponder(bytes.NewReader(firstFrame(call)), events).respond(t.Context())
	require.NoError(t, err)
	require.Equal(t, frameOf(1, firstAnswerOK), reply)
}

func TestCallsFollowOneHandshakeHoweverTheyAreCut(t *testing.T) {
	event := eventOf(view)
	sizedBlock := call(appendBatchMessage, long(-1), long(len(event)), event, long(1), event, long(0))
	frames := slices.Concat(
		firstFrame(call(pingMessage)),
		frameOf(2, call(appendMessage, eventWithHeader(`a "b"`, "c\n", "{\n\"id\": \"e\"\r\n}\n"))),
		frameOf(3, sizedBlock),
		frameOf(4, call(appendBatchMessage, long(0))),
	)
	ok := []byte{emptyMap, noError, statusOK}
	events := new(store)
	calls := newResponder(iotest.OneByteReader(bytes.NewReader(frames)), events)
	for i, want := range [][]byte{{matchBoth, null, null, null, emptyMap, noError}, ok, ok, ok} {
		reply, _, err := calls.respond(t.Context())
		require.NoError(t, err)
		assert.Equal(t, frameOf(uint32(i+1), want), reply)
	}
	wrapped := `{"headers":{},"body":` + view + "}"
	assert.Equal(t, []string{`{"headers":{"a \"b\"":"c\n"},"body":{"id": "e"}}`, wrapped, wrapped}, events.lines)
}

func TestABodyThatIsNoJSONObjectIsHandedOnAsText(t *testing.T) {
	for body, want := range map[string]string{
		"":                 "",
		"two\nlines":       "two\nlines",
		view + "\n" + view: view + "\n" + view,
		"{\"q\":\"\xe9\"}": `"{\"q\":\"\xe9\"}"`,
	} {
		events := new(store)
		requireOK(t, events, batchCall(eventOf(body)))
		require.Len(t, events.lines, 1)
		assert.Equal(t, want, gjson.Get(events.lines[0], "body").Str)
	}
}

func TestAnEventThatIsTooLongIsCountedAndItsNeighboursAreKept(t *testing.T) {
	tooLong := strings.Repeat("x", collector.MaxEventBytes+1)
	emptyHeaders := bytes.Repeat([]byte{0, 0}, collector.MaxEventBytes)
	cases := map[string][]byte{
		"a long body":      eventOf(tooLong),
		"a long header":    eventWithHeader("a", tooLong, view),
		"too many headers": slices.Concat(long(collector.MaxEventBytes), emptyHeaders, long(0), text(view)),
	}
	for name, bad := range cases {
		events := new(store)
		requireOK(t, events, batchCall(eventOf(view), bad, eventOf(view)))
		assert.Len(t, events.lines, 2, name)
		assert.Equal(t, 1, events.rejected, name)
	}
}

func TestABatchIsSplitUntilTheCollectorTakesIt(t *testing.T) {
	const count = 3 * collector.MaxBatch
	var batch [][]byte
	for i := range count {
		batch = append(batch, eventOf(fmt.Sprintf(`{"id":%d,"pad":"%150s"}`, i, "")))
	}
	batch = slices.Insert(batch, 7, eventOf(`{"id":"too many by itself"}`))
	events := &store{refuse: func(body string) error {
		if strings.Count(body, "\n") > 1000 || strings.Contains(body, "by itself") {
			return collector.ErrTooMany
		}
		return nil
	}}
	requireOK(t, events, batchCall(batch...))
	require.Len(t, events.lines, count)
	assert.EqualValues(t, count-1, gjson.Get(events.lines[count-1], "body.id").Int())
	assert.Equal(t, 1, events.rejected)
}

func TestTheRateIsWaitedOutAndAFullDiskFailsOnlyItsCall(t *testing.T) {
	refusals := []error{collector.ErrUnavailable, collector.ErrTooFast, nil}
	events := &store{refuse: func(string) error {
		refusal := refusals[0]
		refusals = refusals[1:]
		return refusal
	}}
	batch := batchCall(eventOf(view))
	calls := newResponder(bytes.NewReader(slices.Concat(firstFrame(batch), frameOf(2, batch))), events)
	for _, status := range []byte{statusFailed, statusOK} {
		reply, _, err := calls.respond(t.Context())
		require.NoError(t, err)
		assert.Equal(t, status, reply[len(reply)-1])
	}
	assert.Len(t, events.lines, 1)
}

func TestABrokenFrameGetsNoAnswerAndStoresNothing(t *testing.T) {
	good := batchCall(eventOf(view))
	whole := firstFrame(good)
	cases := map[string]struct {
		frame []byte
		want  error
	}{
		"cut short":         {frame: whole[:len(whole)-10], want: errCutFrame},
		"half a call":       {frame: firstFrame(good[:len(good)-5]), want: errNotFlume},
		"more than a call":  {frame: firstFrame(slices.Concat(good, good)), want: errNotFlume},
		"another message":   {frame: firstFrame(call("close")), want: errNotFlume},
		"a long name":       {frame: firstFrame(call("appendBatches")), want: errNotFlume},
		"a negative length": {frame: firstFrame(call(appendMessage, long(0), long(-1))), want: errNotFlume},
		"HTTP":              {frame: []byte("POST /v1/events HTTP/1.1\r\n"), want: errLongFrame},
	}
	for name, c := range cases {
		events := new(store)
		_, _, err := newResponder(bytes.NewReader(c.frame), events).respond(t.Context())
		assert.ErrorIs(t, err, c.want, name)
		assert.Empty(t, events.lines, name)
	}
}

// buffers is a frame's buffers of 1 MiB, without end.
type buffers struct{}

func (buffers) Read(p []byte) (int, error) {
	binary.BigEndian.PutUint32(p, 1<<20)
	return len(p), nil
}

func TestTheLimitIsOfAllOfAFramesBuffers(t *testing.T) {
	frame := frameReader{source: buffers{}}
	require.NoError(t, frame.next())
	read, err := io.Copy(io.Discard, &frame)
	assert.ErrorIs(t, err, errLongFrame)
	assert.LessOrEqual(t, read, int64(MaxFrameBytes))
}

func FuzzCalls(f *testing.F) {
	batch := batchCall(eventWithHeader("timestamp", "1", view), eventOf("text"))
	f.Add(slices.Concat(firstFrame(batch), frameOf(2, batch)))
	f.Add(batch)
	f.Add(call(appendMessage, eventOf(view)))
	f.Fuzz(func(t *testing.T, data []byte) {
		events := new(store)
		// As a call in a sound frame, the data reaches further than it does as a stream.
		for _, stream := range [][]byte{data, firstFrame(data)} {
			calls := newResponder(bytes.NewReader(stream), events)
			for {
				if _, _, err := calls.respond(t.Context()); err != nil {
					break
				}
			}
		}
		for _, line := range events.lines {
			require.True(t, gjson.Valid(line), line)
			envelope := gjson.Parse(line).Map()
			require.Len(t, envelope, 2, line)
			require.True(t, envelope["headers"].IsObject(), line)
			require.True(t, envelope["body"].IsObject() || envelope["body"].Type == gjson.String, line)
		}
	})
}
