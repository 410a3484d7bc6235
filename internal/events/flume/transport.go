package flume

import (
	"bufio"
	"context"
	"crypto/tls"
	"fmt"
	"io"
	"net"
	"time"

	"github.com/klauspost/compress/zlib"

	"recs/internal/base/advice"
)

// The first bytes of a stream. A plain one begins with 0, the high byte of its first call's number.
const (
	zlibOpening = 0x78
	tlsOpening  = 0x16
)

const (
	readBytes = 32 << 10
	// certificateTimeout keeps strangers from holding the connections that senders need.
	certificateTimeout = 10 * time.Second
)

// stream is a connection under any layers of deflate and TLS. Each Write is sent at once.
type stream struct {
	net.Conn
	reader *bufio.Reader
	// deflater is nil unless the topmost layer is deflate.
	deflater *zlib.Writer
}

func newStream(below net.Conn, source io.Reader) *stream {
	return &stream{Conn: below, reader: bufio.NewReaderSize(source, readBytes)}
}

func (s *stream) Read(p []byte) (int, error) {
	return s.reader.Read(p)
}

func (s *stream) Write(p []byte) (int, error) {
	if s.deflater == nil {
		return s.Conn.Write(p)
	}
	written, err := s.deflater.Write(p)
	if err != nil {
		return written, err
	}
	return written, s.deflater.Flush()
}

// openStream takes deflate on either side of TLS: Flume put it inside while it ran on Netty 3, and now puts it outside.
func openStream(ctx context.Context, socket net.Conn, config *tls.Config) (*stream, error) {
	if config != nil && config.ClientCAs != nil {
		if err := socket.SetDeadline(time.Now().Add(certificateTimeout)); err != nil {
			return nil, err
		}
	}
	outer, err := newStream(socket, socket).inflatedIfDeflated()
	if err != nil {
		return nil, err
	}
	if config == nil {
		return outer, outer.refuseTLS()
	}
	secured := tls.Server(outer, config)
	if err := secured.HandshakeContext(ctx); err != nil {
		return nil, fmt.Errorf("begin TLS: %w", err)
	}
	if err := socket.SetDeadline(time.Time{}); err != nil {
		return nil, err
	}
	return newStream(secured, secured).inflatedIfDeflated()
}

func (s *stream) inflatedIfDeflated() (*stream, error) {
	opening, err := s.reader.Peek(1)
	if err != nil {
		return nil, err
	}
	if opening[0] != zlibOpening {
		return s, nil
	}
	inflater, err := zlib.NewReader(s.reader)
	if err != nil {
		return nil, fmt.Errorf("begin to inflate: %w", err)
	}
	inflated := newStream(s, inflater)
	// Answers are a few bytes each, which are not worth a compressor's memory.
	inflated.deflater, err = zlib.NewWriterLevel(s, zlib.NoCompression)
	return inflated, err
}

func (s *stream) refuseTLS() error {
	opening, err := s.reader.Peek(1)
	if err != nil {
		return endOfIdleStream(err)
	}
	if opening[0] == tlsOpening {
		return advice.Errorf("the sender speaks TLS; give %s and %s",
			advice.Named("flume-tls-cert"), advice.Named("flume-tls-key"))
	}
	return nil
}
