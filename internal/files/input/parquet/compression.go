package parquet

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"sync"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/snappy"
	"github.com/klauspost/compress/zstd"
	"github.com/parquet-go/parquet-go/format"
	"github.com/pierrec/lz4/v4"
)

var errPageSize = errors.New("a page does not unpack to the size that it claims")

var zstdDecoder = sync.OnceValues(func() (*zstd.Decoder, error) {
	return zstd.NewReader(nil, zstd.WithDecodeAllCapLimit(true), zstd.WithDecoderMaxMemory(maxPageBytes))
})

// decompress never yields more than size bytes, whatever the data itself says.
func decompress(codec format.CompressionCodec, packed []byte, size int) ([]byte, error) {
	if codec == format.Uncompressed {
		return packed, nil
	}
	if size == 0 {
		return nil, nil
	}
	page := make([]byte, size)
	filled, err := decompressInto(page, codec, packed)
	if err != nil {
		return nil, err
	}
	if filled != size {
		return nil, errPageSize
	}
	return page, nil
}

func decompressInto(page []byte, codec format.CompressionCodec, packed []byte) (int, error) {
	switch codec {
	case format.Snappy:
		if size, err := snappy.DecodedLen(packed); err != nil || size != len(page) {
			return 0, errPageSize
		}
		unpacked, err := snappy.Decode(page, packed)
		return len(unpacked), err
	case format.Zstd:
		decoder, err := zstdDecoder()
		if err != nil {
			return 0, err
		}
		unpacked, err := decoder.DecodeAll(packed, page[:0])
		return copy(page, unpacked), err
	case format.Gzip:
		stream, err := gzip.NewReader(bytes.NewReader(packed))
		if err != nil {
			return 0, err
		}
		return readWhole(stream, page)
	case format.Brotli:
		return readWhole(brotli.NewReader(bytes.NewReader(packed)), page)
	case format.Lz4Raw:
		return lz4.UncompressBlock(packed, page)
	default:
		return 0, refusal(fmt.Sprintf("recs does not unpack %s; export it with Snappy, gzip or zstd", codec))
	}
}

// readWhole reads on to the stream's end, where its checksum is.
func readWhole(stream io.Reader, page []byte) (int, error) {
	filled, err := io.ReadFull(stream, page)
	if err != nil {
		return 0, err
	}
	beyond, err := io.Copy(io.Discard, io.LimitReader(stream, 1))
	return filled + int(beyond), err
}
