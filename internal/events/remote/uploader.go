package remote

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/semaphore"

	"recs/internal/events/archive"
)

// Uploader copies a data folder's closed files to an archive. Only the holder of the folder's lock may have one.
type Uploader struct {
	archive *Archive
	dir     string
	ledger  ledger
	// removeLocal deletes each file once its upload is checked.
	removeLocal bool

	// turn is held for each upload, and by whoever else changes files.
	turn *semaphore.Weighted
	// stale says that the folder must be listed again.
	stale atomic.Bool

	mutex   sync.Mutex
	pending []localFile
	failure string
}

// localFile is a closed file of the data folder.
type localFile struct {
	path     string
	size     int64
	closedAt time.Time
}

// NewUploader also takes up the files that were closed before.
func NewUploader(to *Archive, dataDir string, removeLocal bool) *Uploader {
	u := &Uploader{
		archive:     to,
		dir:         archive.Dir(dataDir),
		ledger:      newLedger(dataDir, to.URL()),
		removeLocal: removeLocal,
		turn:        semaphore.NewWeighted(1),
	}
	u.stale.Store(true)
	return u
}

// Notice tells the uploader that a file was closed.
func (u *Uploader) Notice() {
	u.stale.Store(true)
}

// Exclusively does work on the local or the uploaded files while no upload is under way.
func (u *Uploader) Exclusively(ctx context.Context, work func()) error {
	if err := u.turn.Acquire(ctx, 1); err != nil {
		return err
	}
	defer u.turn.Release(1)
	defer u.Notice()
	work()
	return nil
}

// Lag is what awaits upload.
type Lag struct {
	Files, Bytes int64
	// Oldest is when the oldest of the files was last written, or zero.
	Oldest time.Time
	// Failure is why uploads fail, or empty.
	Failure string
}

// Wait is how long the oldest file has waited.
func (l Lag) Wait() time.Duration {
	if l.Oldest.IsZero() {
		return 0
	}
	return max(time.Since(l.Oldest), 0)
}

// Lag sends no request.
func (u *Uploader) Lag() Lag {
	u.mutex.Lock()
	defer u.mutex.Unlock()
	lag := Lag{Failure: u.failure}
	for _, file := range u.pending {
		lag.Files++
		lag.Bytes += file.size
		if lag.Oldest.IsZero() || file.closedAt.Before(lag.Oldest) {
			lag.Oldest = file.closedAt
		}
	}
	return lag
}

// Upload sends all that waits, and stops at the first failure. It belongs to one goroutine.
func (u *Uploader) Upload(ctx context.Context) error {
	err := u.uploadPending(ctx)
	u.mutex.Lock()
	defer u.mutex.Unlock()
	switch {
	case err == nil:
		u.failure = ""
	case ctx.Err() == nil:
		u.failure = err.Error()
	}
	return err
}

func (u *Uploader) uploadPending(ctx context.Context) error {
	if u.stale.Swap(false) {
		if err := u.findPending(); err != nil {
			u.Notice()
			return err
		}
	}
	for _, file := range u.pending {
		if err := u.upload(ctx, file.path); err != nil {
			// It goes last, so that one bad file holds up no others.
			u.setPending(append(u.pending[1:], file))
			return fmt.Errorf("upload %s to %s: %w", filepath.Base(file.path), u.archive.URL(), err)
		}
		u.setPending(u.pending[1:])
	}
	return nil
}

func (u *Uploader) setPending(files []localFile) {
	u.mutex.Lock()
	defer u.mutex.Unlock()
	u.pending = files
}

func (u *Uploader) findPending() error {
	closed, err := u.listClosed()
	if err != nil {
		return err
	}
	var pending []localFile
	for _, file := range closed {
		// A file is never removed on the ledger's word alone.
		if u.removeLocal || !u.ledger.has(file) {
			pending = append(pending, file)
		}
	}
	u.setPending(pending)
	return u.ledger.keepOnly(closed)
}

// listClosed leaves out what an operator has compressed, which would double a file that was uploaded before.
func (u *Uploader) listClosed() ([]localFile, error) {
	files, err := archive.List(u.dir)
	if err != nil {
		return nil, ignoreMissing(err)
	}
	var closed []localFile
	for _, file := range files {
		if !file.IsAsClosed() {
			continue
		}
		info, err := os.Stat(file.Path)
		if errors.Is(err, fs.ErrNotExist) {
			continue
		}
		if err != nil {
			return nil, err
		}
		closed = append(closed, localFile{path: file.Path, size: info.Size(), closedAt: info.ModTime()})
	}
	return closed, nil
}

func (u *Uploader) upload(ctx context.Context, path string) error {
	if err := u.turn.Acquire(ctx, 1); err != nil {
		return err
	}
	defer u.turn.Release(1)
	file, err := os.Open(path)
	if err != nil {
		// Another program may have moved it away.
		return ignoreMissing(err)
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return err
	}
	name, err := filepath.Rel(u.dir, path)
	if err != nil {
		return err
	}
	if err := u.putChecked(ctx, Object{Name: name}, io.NewSectionReader(file, 0, info.Size())); err != nil {
		return err
	}
	if u.removeLocal {
		return archive.File{Path: path}.Remove()
	}
	return u.ledger.add(localFile{path: path, size: info.Size()})
}

// putChecked returns nil once the store has given the same bytes back.
func (u *Uploader) putChecked(ctx context.Context, object Object, content *io.SectionReader) error {
	wanted, err := digest(io.NewSectionReader(content, 0, content.Size()))
	if err != nil {
		return err
	}
	// A kill may have come between an upload and its entry. A copy that cannot be read is replaced.
	if u.check(ctx, object, wanted) == nil {
		return nil
	}
	if err := u.archive.Store.Put(ctx, object, content); err != nil {
		return err
	}
	return u.check(ctx, object, wanted)
}

func (u *Uploader) check(ctx context.Context, object Object, wanted []byte) error {
	content, err := u.archive.Store.Open(ctx, object)
	if err != nil {
		return err
	}
	defer content.Close()
	found, err := digest(content)
	if err != nil {
		return err
	}
	if !bytes.Equal(found, wanted) {
		return errors.New("what was read back differs from what was sent")
	}
	return nil
}

func digest(content io.Reader) ([]byte, error) {
	hash := sha256.New()
	_, err := io.Copy(hash, content)
	return hash.Sum(nil), err
}

// Expire deletes what was received before a time, here and in the archive. A file that is not uploaded stays.
func (u *Uploader) Expire(ctx context.Context, before time.Time) (deleted int, err error) {
	isUploaded := func(file archive.File) bool {
		info, err := os.Stat(file.Path)
		return err == nil && u.ledger.has(localFile{path: file.Path, size: info.Size()})
	}
	local, err := archive.Expire(u.dir, before, isUploaded)
	if err != nil {
		return local, err
	}
	uploaded, err := u.archive.Expire(ctx, before)
	return local + uploaded, err
}
