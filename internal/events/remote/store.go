// Package remote keeps the archive's closed files in HDFS or S3, in the same hourly folders.
// A file there is whole or absent. Several collectors may share one place, since their files' names differ.
package remote

import (
	"context"
	"errors"
	"io"
	"net"
	"time"
)

// stallLimit is how long a store may neither take nor send a byte.
const stallLimit = 30 * time.Second

// ErrChanged means that another process rewrote or removed a file first.
var ErrChanged = errors.New("another process changed the file meanwhile")

// Object is a file in a store.
type Object struct {
	// Name is its path under the store's folder.
	Name string
	Size int64
	// Tag changes whenever its content does.
	Tag string
	// Version names an old copy that a bucket keeps, and is empty for the present file.
	Version string
}

// Store is a folder in HDFS or S3. It is safe for concurrent use.
type Store interface {
	// List gives the files at any depth, drafts included, by name. The folder need not exist.
	List(ctx context.Context) ([]Object, error)
	// ListOld gives the copies that the store keeps of files that were replaced or removed.
	ListOld(ctx context.Context) ([]Object, error)
	// Open fails with fs.ErrNotExist for a file that is not there. ctx must outlast the reading.
	Open(ctx context.Context, object Object) (io.ReadCloser, error)
	// Put makes a file appear whole or not at all. Given a Tag, it replaces only the file that has
	// it, and otherwise fails with ErrChanged.
	Put(ctx context.Context, object Object, content *io.SectionReader) error
	// Remove takes a file that is not there for removed.
	Remove(ctx context.Context, object Object) error
}

// dial gives a connection that fails once it stalls, however long the whole transfer takes.
func dial(ctx context.Context, network, address string) (net.Conn, error) {
	dialer := net.Dialer{Timeout: stallLimit}
	conn, err := dialer.DialContext(ctx, network, address)
	if err != nil {
		return nil, err
	}
	return impatientConn{Conn: conn}, nil
}

type impatientConn struct {
	net.Conn
}

func (c impatientConn) Read(p []byte) (int, error) {
	if err := c.SetDeadline(time.Now().Add(stallLimit)); err != nil {
		return 0, err
	}
	return c.Conn.Read(p)
}

func (c impatientConn) Write(p []byte) (int, error) {
	if err := c.SetDeadline(time.Now().Add(stallLimit)); err != nil {
		return 0, err
	}
	return c.Conn.Write(p)
}
