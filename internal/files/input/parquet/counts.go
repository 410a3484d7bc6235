package parquet

import (
	"encoding/binary"
	"errors"
)

// largestBlock is far more values than any writer packs together, and so pads its last block to.
const largestBlock = 1 << 16

var errCounts = errors.New("a page's counts do not fit its values")

// scanner moves over encoded data. Once it has run out, it gives zeros.
type scanner struct {
	rest   []byte
	ranOut bool
}

func (s *scanner) varint() uint64 {
	number, length := binary.Uvarint(s.rest)
	if length <= 0 {
		s.ranOut = true
		return 0
	}
	s.rest = s.rest[length:]
	return number
}

func (s *scanner) take(length int) []byte {
	if length > len(s.rest) {
		s.ranOut = true
		return nil
	}
	taken := s.rest[:length]
	s.rest = s.rest[length:]
	return taken
}

// checkRuns returns the runs that hold count values, if they are whole and hold hardly more.
func checkRuns(data []byte, count, bitWidth int) ([]byte, error) {
	s := scanner{rest: data}
	for count > 0 {
		header := s.varint()
		if header == 0 || header>>1 > maxPageValues {
			return nil, errCounts
		}
		length := int(header >> 1)
		isPacked := header&1 == 1
		if isPacked {
			s.take(length * bitWidth)
			length *= 8
		} else {
			s.take((bitWidth + 7) / 8)
		}
		if s.ranOut || length == 0 || length > count+largestBlock {
			return nil, errCounts
		}
		count -= length
	}
	return data[:len(data)-len(s.rest)], nil
}

// skipDeltas returns what follows a series in DELTA_BINARY_PACKED, if that is whole and has count values.
func skipDeltas(data []byte, count int) ([]byte, error) {
	s := scanner{rest: data}
	blockSize := s.varint()
	miniblocks := s.varint()
	claimed := s.varint()
	// The first value stands in the header.
	s.varint()
	left := count - 1
	if claimed != uint64(count) || blockSize > largestBlock || miniblocks == 0 || miniblocks > blockSize {
		return nil, errCounts
	}
	miniblockSize := int(blockSize / miniblocks)
	for left > 0 && !s.ranOut {
		// A block begins with its least delta.
		s.varint()
		for _, bitWidth := range s.take(int(miniblocks)) {
			if left <= 0 {
				break
			}
			if bitWidth > 64 {
				return nil, errCounts
			}
			s.take(miniblockSize * int(bitWidth) / 8)
			left -= miniblockSize
		}
	}
	if s.ranOut {
		return nil, errCounts
	}
	return s.rest, nil
}
