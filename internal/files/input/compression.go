package input

import (
	"bufio"
	"bytes"
	"fmt"
	"io"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
)

const (
	gzipMagic = "\x1f\x8b"
	zstdMagic = "\x28\xb5\x2f\xfd"

	readBufferBytes = 64 << 10
	// maxZstdWindow bounds the memory that a file can ask its decoder for.
	maxZstdWindow = 128 << 20
)

// IsCompressed reports whether a file that begins with these bytes is gzip or zstd.
func IsCompressed(start []byte) bool {
	return bytes.HasPrefix(start, []byte(gzipMagic)) || bytes.HasPrefix(start, []byte(zstdMagic))
}

// Decompress gives read the content of gzip or zstd data, and any other as it is.
func Decompress(data io.Reader, read func(*bufio.Reader) error) error {
	raw := bufio.NewReaderSize(data, readBufferBytes)
	magic, _ := raw.Peek(len(zstdMagic))
	switch {
	case bytes.HasPrefix(magic, []byte(gzipMagic)):
		inflated, err := gzip.NewReader(raw)
		if err != nil {
			return fmt.Errorf("the gzip data is damaged: %w", err)
		}
		return read(bufio.NewReader(inflated))
	case bytes.HasPrefix(magic, []byte(zstdMagic)):
		inflated, err := zstd.NewReader(raw, zstd.WithDecoderMaxWindow(maxZstdWindow))
		if err != nil {
			return fmt.Errorf("the zstd data is damaged: %w", err)
		}
		defer inflated.Close()
		return read(bufio.NewReader(inflated))
	}
	return read(raw)
}
