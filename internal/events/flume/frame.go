package flume

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
)

// MaxFrameBytes is the limit of one call, once it is inflated.
const MaxFrameBytes = 256 << 20

const numberBytes = 4

var (
	errLongFrame = fmt.Errorf("the frame is longer than the limit of %d MiB; "+
		"if the sender is Flume, lower its batch-size", MaxFrameBytes>>20)
	errCutFrame = errors.New("the connection ended within a frame")
)

// frameReader reads frames as Avro's Netty transport writes them: a serial number, a count of
// buffers, and each buffer behind its length. Read gives the buffers' bytes, and then io.EOF.
type frameReader struct {
	source io.Reader
	serial uint32

	buffersLeft  uint32
	leftInBuffer int64
	// size counts the lengths too, so that empty buffers cannot go on for ever.
	size int64
}

// next begins a frame. The one before must have been read to its end.
func (f *frameReader) next() error {
	serial, err := f.readNumber()
	if err != nil {
		return err
	}
	buffers, err := f.readNumber()
	if err != nil {
		return err
	}
	*f = frameReader{source: f.source, serial: serial, buffersLeft: buffers}
	return nil
}

func (f *frameReader) Read(p []byte) (int, error) {
	for f.leftInBuffer == 0 {
		if f.buffersLeft == 0 {
			return 0, io.EOF
		}
		if err := f.nextBuffer(); err != nil {
			return 0, err
		}
	}
	read, err := f.source.Read(p[:min(int64(len(p)), f.leftInBuffer)])
	f.leftInBuffer -= int64(read)
	if read > 0 {
		// The source tells of its end again when it is next asked, which may be after this frame.
		return read, nil
	}
	return 0, withinFrame(err)
}

func (f *frameReader) nextBuffer() error {
	length, err := f.readNumber()
	if err != nil {
		return err
	}
	f.size += numberBytes + int64(length)
	if f.size > MaxFrameBytes {
		return errLongFrame
	}
	f.buffersLeft--
	f.leftInBuffer = int64(length)
	return nil
}

func (f *frameReader) readNumber() (uint32, error) {
	var number [numberBytes]byte
	if _, err := io.ReadFull(f.source, number[:]); err != nil {
		return 0, withinFrame(err)
	}
	return binary.BigEndian.Uint32(number[:]), nil
}

// withinFrame keeps the end of the connection from passing for the end of a frame.
func withinFrame(err error) error {
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return errCutFrame
	}
	return err
}

// frameOf puts a message in a frame of one buffer.
func frameOf(serial uint32, message []byte) []byte {
	frame := binary.BigEndian.AppendUint32(nil, serial)
	frame = binary.BigEndian.AppendUint32(frame, 1)
	frame = binary.BigEndian.AppendUint32(frame, uint32(len(message)))
	return append(frame, message...)
}
