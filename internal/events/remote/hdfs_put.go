package remote

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"strings"
	"time"

	"github.com/colinmarc/hdfs/v2"

	"recs/internal/base/pause"
)

const (
	// A draft is named .NAME.RANDOM.recs-draft. Hadoop's jobs pass over what begins with a dot.
	draftSuffix = ".recs-draft"

	replicationPoll = 50 * time.Millisecond
)

func draftPrefix(target string) string {
	return "." + path.Base(target) + "."
}

func isDraft(name string) bool {
	return strings.HasSuffix(name, draftSuffix)
}

// Put writes a draft, removes all other drafts of the file, checks the tag, and renames. So of two
// processes that replace one file, the later finds either its draft gone or the tag changed.
func (s *hdfsStore) Put(ctx context.Context, object Object, content *io.SectionReader) error {
	target := path.Join(s.root, object.Name)
	draft := path.Join(path.Dir(target), draftPrefix(target)+rand.Text()[:8]+draftSuffix)
	return s.with(ctx, func(client *hdfs.Client) error {
		if err := client.MkdirAll(path.Dir(target), dirPermissions); err != nil {
			return err
		}
		err := writeDraft(ctx, client, draft, content)
		if err == nil {
			err = publishDraft(client, draft, target, object.Tag)
		}
		if err != nil {
			// If this fails too, the next attempt or scrub removes it.
			_ = client.Remove(draft)
		}
		if isRemovedInHDFS(err) {
			return ErrChanged
		}
		return err
	})
}

// isRemovedInHDFS also knows the errors of a write, which the library passes on as Java's.
func isRemovedInHDFS(err error) bool {
	if thrown, ok := errors.AsType[javaError](err); ok {
		return thrown.Exception() == "java.io.FileNotFoundException"
	}
	return errors.Is(err, fs.ErrNotExist)
}

type javaError interface {
	error
	Exception() string
}

func writeDraft(ctx context.Context, client *hdfs.Client, draft string, content io.Reader) error {
	defaults, err := client.ServerDefaults()
	if err != nil {
		return err
	}
	file, err := client.CreateFile(draft, defaults.Replication, defaults.BlockSize, filePermissions)
	if err != nil {
		return err
	}
	if _, err := io.Copy(file, content); err != nil {
		// Closing ends the writer's goroutines.
		_ = file.Close()
		return err
	}
	// The name node may hear of the last block a moment after the data nodes have taken it.
	ctx, cancel := context.WithTimeout(ctx, stallLimit)
	defer cancel()
	for {
		err := file.Close()
		if !hdfs.IsErrReplicating(err) || pause.For(ctx, replicationPoll) != nil {
			return err
		}
	}
}

func publishDraft(client *hdfs.Client, draft, target, tag string) error {
	if err := removeOtherDrafts(client, draft, target); err != nil {
		return err
	}
	if tag == "" {
		return client.Rename(draft, target)
	}
	original, err := client.Stat(target)
	if err != nil {
		return err
	}
	if tagOf(original) != tag {
		return ErrChanged
	}
	if err := copyAccess(client, original, draft); err != nil {
		return fmt.Errorf("keep its owner: %w", err)
	}
	return client.Rename(draft, target)
}

func removeOtherDrafts(client *hdfs.Client, draft, target string) error {
	entries, err := client.ReadDir(path.Dir(target))
	if err != nil {
		return err
	}
	for _, entry := range entries {
		name := entry.Name()
		if name == path.Base(draft) || !isDraft(name) || !strings.HasPrefix(name, draftPrefix(target)) {
			continue
		}
		if err := client.Remove(path.Join(path.Dir(target), name)); ignoreMissing(err) != nil {
			return err
		}
	}
	return nil
}

func copyAccess(client *hdfs.Client, original fs.FileInfo, draft string) error {
	if err := client.Chmod(draft, original.Mode().Perm()); err != nil {
		return err
	}
	written, err := client.Stat(draft)
	if err != nil {
		return err
	}
	wanted, _ := original.(*hdfs.FileInfo)
	given, _ := written.(*hdfs.FileInfo)
	if given.Owner() == wanted.Owner() && given.OwnerGroup() == wanted.OwnerGroup() {
		return nil
	}
	return client.Chown(draft, wanted.Owner(), wanted.OwnerGroup())
}
