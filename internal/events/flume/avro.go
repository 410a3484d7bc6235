package flume

import (
	"bufio"
	"encoding/binary"
	"errors"
	"io"
	"slices"
)

var errNotFlume = errors.New("the frame is no call in the protocol of Flume's Avro source")

// decoder reads the few types of Avro's binary encoding that Flume's protocol has.
type decoder struct {
	in *bufio.Reader
}

// long reads a zigzag number, which Avro writes as Go does.
func (d decoder) long() (int64, error) {
	return binary.ReadVarint(d.in)
}

func (d decoder) length() (int, error) {
	length, err := d.long()
	if err != nil {
		return 0, err
	}
	if length < 0 || length > MaxFrameBytes {
		return 0, errNotFlume
	}
	return int(length), nil
}

// bytes reads bytes or a string into a buffer. Those over the limit are passed over, and do not fit.
func (d decoder) bytes(buffer []byte, limit int) (value []byte, fits bool, err error) {
	length, err := d.length()
	if err != nil {
		return nil, false, err
	}
	if length > limit {
		return buffer[:0], false, d.skip(length)
	}
	value = slices.Grow(buffer[:0], length)[:length]
	_, err = io.ReadFull(d.in, value)
	return value, true, err
}

func (d decoder) skip(length int) error {
	_, err := d.in.Discard(length)
	return err
}

func (d decoder) skipBytes() error {
	length, err := d.length()
	if err != nil {
		return err
	}
	return d.skip(length)
}

// each calls readItem for each item of an array, or each entry of a map.
func (d decoder) each(readItem func() error) error {
	for {
		count, err := d.blockCount()
		if err != nil || count == 0 {
			return err
		}
		for range count {
			if err := readItem(); err != nil {
				return err
			}
		}
	}
}

func (d decoder) blockCount() (int64, error) {
	count, err := d.long()
	if err != nil || count >= 0 {
		return count, err
	}
	// A negative count is followed by the block's size.
	_, err = d.length()
	return -count, err
}

// skipMetadata passes over a map of bytes.
func (d decoder) skipMetadata() error {
	return d.each(func() error {
		if err := d.skipBytes(); err != nil {
			return err
		}
		return d.skipBytes()
	})
}

// optional reads a union of null and one other type.
func (d decoder) optional(readValue func() error) error {
	const absent, present = 0, 1
	branch, err := d.long()
	if err != nil || branch == absent {
		return err
	}
	if branch != present {
		return errNotFlume
	}
	return readValue()
}

// end checks that nothing is left of the frame.
func (d decoder) end() error {
	_, err := d.in.ReadByte()
	if errors.Is(err, io.EOF) {
		return nil
	}
	if err != nil {
		return err
	}
	return errNotFlume
}
