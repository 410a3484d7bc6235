package parquet

import (
	"encoding/binary"
	"errors"
	"fmt"

	"github.com/parquet-go/parquet-go/encoding/delta"
	"github.com/parquet-go/parquet-go/encoding/rle"
	"github.com/parquet-go/parquet-go/format"
)

const lengthBytes = 4

// values are those of a page or a dictionary, without the nulls.
type values struct {
	count int
	data  []byte
	// Either all have one width, or each lies between two offsets.
	width   int
	offsets []uint32
}

func (v *values) at(index int) []byte {
	if v.width > 0 {
		return v.data[index*v.width:][:v.width]
	}
	return v.data[v.offsets[index]:v.offsets[index+1]]
}

func (v *values) size() int {
	return cap(v.data) + 4*cap(v.offsets)
}

// decodeValues may overwrite data.
func decodeValues(t valueType, encoding format.Encoding, data []byte, count int) (values, error) {
	isInteger := t.physical == format.Int32 || t.physical == format.Int64
	switch {
	case count == 0:
		return values{}, nil
	case count*t.width > maxPageBytes:
		return values{}, errLongPage
	case t.physical == format.Boolean:
		return decodeBooleans(encoding, data, count)
	case encoding == format.Plain && t.width == 0:
		return decodeLengthPrefixed(data, count)
	case encoding == format.DeltaBinaryPacked && isInteger:
		return decodeDeltaIntegers(data, count, t.width)
	case encoding == format.DeltaLengthByteArray && t.width == 0:
		return decodeDeltaLengths(data, count)
	case encoding == format.DeltaByteArray:
		return decodeSharedPrefixes(data, count, t.width)
	case len(data) < count*t.width:
		return values{}, errShortPage
	case encoding == format.Plain:
		return values{count: count, data: data, width: t.width}, nil
	case encoding == format.ByteStreamSplit && t.width > 0:
		return joinStreams(data, count, t.width), nil
	}
	return values{}, unknownEncoding(encoding)
}

func unknownEncoding(encoding format.Encoding) error {
	return refusal(fmt.Sprintf("recs does not read the encoding %s here; export it as plain values", encoding))
}

func decodeBooleans(encoding format.Encoding, data []byte, count int) (values, error) {
	if encoding == format.RLE {
		runs, _, err := cutLengthPrefixed(data)
		if err != nil {
			return values{}, err
		}
		flags, err := decodeLevels(runs, count, 1)
		return values{count: count, data: flags, width: 1}, err
	}
	if 8*len(data) < count {
		return values{}, errShortPage
	}
	flags := make([]byte, count)
	for i := range flags {
		flags[i] = data[i/8] >> (i % 8) & 1
	}
	return values{count: count, data: flags, width: 1}, nil
}

func cutLengthPrefixed(data []byte) (value, rest []byte, err error) {
	if len(data) < lengthBytes {
		return nil, nil, errShortPage
	}
	end := lengthBytes + int(binary.LittleEndian.Uint32(data))
	if end > len(data) {
		return nil, nil, errShortPage
	}
	return data[lengthBytes:end], data[end:], nil
}

func decodeLengthPrefixed(data []byte, count int) (values, error) {
	if len(data) < count*lengthBytes {
		return values{}, errShortPage
	}
	decoded := values{count: count, data: data[:0], offsets: make([]uint32, 1, count+1)}
	for range count {
		value, rest, err := cutLengthPrefixed(data)
		if err != nil {
			return values{}, err
		}
		data = rest
		decoded.data = append(decoded.data, value...)
		decoded.offsets = append(decoded.offsets, uint32(len(decoded.data)))
	}
	return decoded, nil
}

// joinStreams undoes BYTE_STREAM_SPLIT, which stores all first bytes, then all second bytes, and so on.
func joinStreams(data []byte, count, width int) values {
	joined := make([]byte, count*width)
	for i := range joined {
		joined[i] = data[i%width*count+i/width]
	}
	return values{count: count, data: joined, width: width}
}

func decodeDeltaIntegers(data []byte, count, width int) (values, error) {
	numbers, _, err := cutDeltas(data, count)
	if err != nil {
		return values{}, err
	}
	plain := make([]byte, 0, count*width+8)
	for i, number := range numbers {
		plain = binary.LittleEndian.AppendUint64(plain[:i*width], uint64(number))
	}
	return values{count: count, data: plain, width: width}, nil
}

func decodeDeltaLengths(data []byte, count int) (values, error) {
	lengths, rest, err := cutDeltas(data, count)
	if err != nil {
		return values{}, err
	}
	decoded := values{count: count, data: rest, offsets: make([]uint32, 1, count+1)}
	end := 0
	for _, length := range lengths {
		end += int(uint32(length))
		if end > len(rest) {
			return values{}, errShortPage
		}
		decoded.offsets = append(decoded.offsets, uint32(end))
	}
	return decoded, nil
}

// decodeSharedPrefixes reads values that each begin with some bytes of the one before.
func decodeSharedPrefixes(data []byte, count, width int) (values, error) {
	prefixes, rest, err := cutDeltas(data, count)
	if err != nil {
		return values{}, err
	}
	suffixes, err := decodeDeltaLengths(rest, count)
	if err != nil {
		return values{}, err
	}
	decoded := values{count: count, offsets: make([]uint32, 1, count+1)}
	var value []byte
	for i, prefix := range prefixes {
		shared := int(uint32(prefix))
		if shared > len(value) {
			return values{}, errShortPage
		}
		value = append(value[:shared], suffixes.at(i)...)
		if width > 0 && len(value) != width {
			return values{}, errors.New("a value has the wrong length")
		}
		if len(decoded.data)+len(value) > maxPageBytes {
			return values{}, errLongPage
		}
		decoded.data = append(decoded.data, value...)
		decoded.offsets = append(decoded.offsets, uint32(len(decoded.data)))
	}
	return decoded, nil
}

// cutDeltas decodes the numbers that data begins with. Of 32-bit ones, only the low half is meant.
func cutDeltas(data []byte, count int) (numbers []int64, rest []byte, err error) {
	rest, err = skipDeltas(data, count)
	if err != nil {
		return nil, nil, err
	}
	numbers, err = new(delta.BinaryPackedEncoding).DecodeInt64(nil, data)
	if err != nil {
		return nil, nil, err
	}
	return numbers, rest, nil
}

// decodeLevels reads runs of numbers of up to 8 bits.
func decodeLevels(data []byte, count, bitWidth int) ([]byte, error) {
	runs, err := checkRuns(data, count, bitWidth)
	if err != nil {
		return nil, err
	}
	decoded, err := (&rle.Encoding{BitWidth: bitWidth}).DecodeLevels(make([]byte, 0, count), runs)
	if err != nil {
		return nil, err
	}
	return decoded[:count], nil
}

// decodeIndexes reads places in a dictionary.
func decodeIndexes(data []byte, count, dictionarySize int) ([]int32, error) {
	if count == 0 {
		return nil, nil
	}
	if len(data) == 0 || data[0] > 32 {
		return nil, errShortPage
	}
	bitWidth := int(data[0])
	runs, err := checkRuns(data[1:], count, bitWidth)
	if err != nil {
		return nil, err
	}
	indexes, err := (&rle.Encoding{BitWidth: bitWidth}).DecodeInt32(make([]int32, 0, count), runs)
	if err != nil {
		return nil, err
	}
	for _, index := range indexes[:count] {
		if index < 0 || int(index) >= dictionarySize {
			return nil, errors.New("a value is not in its dictionary")
		}
	}
	return indexes[:count], nil
}
