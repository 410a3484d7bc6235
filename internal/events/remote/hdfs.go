package remote

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net"
	"net/url"
	"os/user"
	"path"
	"strings"

	"github.com/colinmarc/hdfs/v2"
)

const (
	nameNodePort = "8020"
	// The group may read, as in the data folder.
	filePermissions = 0o640
	dirPermissions  = 0o750
)

var errKerberos = errors.New("the name node turned the connection away, as one that requires Kerberos does; " +
	"recs speaks only HDFS's simple authentication")

// hdfsStore connects anew for each operation, so that none inherits a broken connection.
type hdfsStore struct {
	nameNodes []string
	user      string
	root      string
}

func openHDFS(address *url.URL, getenv func(string) string) (Store, error) {
	name := cmp.Or(address.User.Username(), getenv("HADOOP_USER_NAME"))
	if name == "" {
		current, err := user.Current()
		if err != nil {
			return nil, fmt.Errorf("name the user, as in hdfs://USER@HOST:PORT/FOLDER: %w", err)
		}
		name = current.Username
	}
	first := net.JoinHostPort(address.Hostname(), cmp.Or(address.Port(), nameNodePort))
	nameNodes := append([]string{first}, address.Query()["standby"]...)
	return &hdfsStore{nameNodes: nameNodes, user: name, root: address.Path}, nil
}

// connect gives a client whose connections end with ctx or at hangUp.
func (s *hdfsStore) connect(ctx context.Context) (client *hdfs.Client, hangUp func(), err error) {
	ctx, cancel := context.WithCancel(ctx)
	dialWithin := func(_ context.Context, network, address string) (net.Conn, error) {
		conn, err := dial(ctx, network, address)
		if err != nil {
			return nil, err
		}
		context.AfterFunc(ctx, func() { _ = conn.Close() })
		return conn, nil
	}
	client, err = hdfs.NewClient(hdfs.ClientOptions{
		Addresses:        s.nameNodes,
		User:             s.user,
		NamenodeDialFunc: dialWithin,
		DatanodeDialFunc: dialWithin,
	})
	if err != nil {
		cancel()
		return nil, nil, err
	}
	return client, func() {
		_ = client.Close()
		cancel()
	}, nil
}

func (s *hdfsStore) with(ctx context.Context, work func(*hdfs.Client) error) error {
	client, hangUp, err := s.connect(ctx)
	if err != nil {
		return err
	}
	defer hangUp()
	return explain(work(client))
}

// explain words the refusal of a whole connection, of which the library sees only that it answers no call.
func explain(err error) error {
	if err != nil && strings.HasSuffix(err.Error(), "unexpected sequence number") {
		return errKerberos
	}
	return err
}

func (s *hdfsStore) List(ctx context.Context) (objects []Object, err error) {
	err = s.with(ctx, func(client *hdfs.Client) error {
		objects, err = s.listFolder(client, "")
		return err
	})
	return objects, err
}

func (s *hdfsStore) listFolder(client *hdfs.Client, folder string) ([]Object, error) {
	entries, err := client.ReadDir(path.Join(s.root, folder))
	if err != nil {
		return nil, ignoreMissing(err)
	}
	var objects []Object
	for _, entry := range entries {
		name := path.Join(folder, entry.Name())
		if !entry.IsDir() {
			objects = append(objects, Object{Name: name, Size: entry.Size(), Tag: tagOf(entry)})
			continue
		}
		within, err := s.listFolder(client, name)
		if err != nil {
			return nil, err
		}
		objects = append(objects, within...)
	}
	return objects, nil
}

func tagOf(file fs.FileInfo) string {
	return fmt.Sprint(file.Size(), "-", file.ModTime().UnixMilli())
}

// ListOld gives nothing: what a snapshot holds, no client can change.
func (*hdfsStore) ListOld(context.Context) ([]Object, error) {
	return nil, nil
}

type hdfsReader struct {
	io.Reader
	hangUp func()
}

func (r hdfsReader) Close() error {
	r.hangUp()
	return nil
}

func (s *hdfsStore) Open(ctx context.Context, object Object) (io.ReadCloser, error) {
	client, hangUp, err := s.connect(ctx)
	if err != nil {
		return nil, err
	}
	file, err := client.Open(path.Join(s.root, object.Name))
	if err != nil {
		hangUp()
		return nil, explain(err)
	}
	return hdfsReader{Reader: file, hangUp: hangUp}, nil
}

func (s *hdfsStore) Remove(ctx context.Context, object Object) error {
	return s.with(ctx, func(client *hdfs.Client) error {
		if err := client.Remove(path.Join(s.root, object.Name)); err != nil {
			return ignoreMissing(err)
		}
		s.removeEmptyFolders(client, path.Dir(object.Name))
		return nil
	})
}

// removeEmptyFolders stops at the first that holds anything, which the name node refuses to remove.
func (s *hdfsStore) removeEmptyFolders(client *hdfs.Client, folder string) {
	for ; folder != "."; folder = path.Dir(folder) {
		if client.Remove(path.Join(s.root, folder)) != nil {
			return
		}
	}
}

func ignoreMissing(err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}
