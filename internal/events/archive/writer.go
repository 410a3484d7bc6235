package archive

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gofrs/flock"
)

// The defaults for rolling a file.
const (
	DefaultRollBytes = 64 << 20
	DefaultRollAfter = 10 * time.Minute
)

// The group may read, for a program that carries closed files on.
const (
	filePermissions = 0o640
	dirPermissions  = 0o750
)

// ErrClosed means that the writer takes no more.
var ErrClosed = errors.New("the archive is closed")

// Options configure a Writer.
type Options struct {
	DataDir   string
	RollBytes int64
	RollAfter time.Duration
}

// Writer appends to the archive. Appends that arrive together share one write and one sync.
type Writer struct {
	options Options
	lock    *flock.Flock
	// wake asks the committer for a commit; done closes when it has ended.
	wake, done chan struct{}
	// committed signals the queue's reader.
	committed chan struct{}
	backlog   atomic.Int64

	mutex     sync.Mutex
	gathering *group
	closed    bool
	// writing is the open file's name in the queue, and durable its length on disk.
	writing string
	durable int64

	// These belong to the committer.
	file     *os.File
	rollAt   time.Time
	closeErr error
}

type group struct {
	lines []byte
	done  chan struct{}
	err   error
}

// Open takes a data folder for this process alone, and closes what a crash left open.
func Open(options Options) (*Writer, error) {
	options.RollBytes, options.RollAfter = cmp.Or(options.RollBytes, DefaultRollBytes), cmp.Or(options.RollAfter, DefaultRollAfter)
	dir := options.DataDir
	if err := errors.Join(os.MkdirAll(Dir(dir), dirPermissions), os.MkdirAll(QueueDir(dir), dirPermissions)); err != nil {
		return nil, fmt.Errorf("make the data folder: %w; name another with --data-dir", err)
	}
	w := &Writer{options: options, lock: flock.New(filepath.Join(dir, "lock")), wake: make(chan struct{}, 1), done: make(chan struct{}), committed: make(chan struct{}, 1)}
	if locked, err := w.lock.TryLock(); err != nil || !locked {
		return nil, errors.Join(fmt.Errorf("another recs is using %s; give each its own --data-dir", dir), err)
	}
	if err := w.recover(); err != nil {
		return nil, errors.Join(fmt.Errorf("recover the archive: %w", err), w.lock.Unlock())
	}
	go w.commitLoop()
	return w, nil
}

func (w *Writer) recover() error {
	files, err := List(Dir(w.options.DataDir))
	for _, file := range files {
		if err == nil && file.Open() {
			err = seal(file.Path)
		}
	}
	if err != nil {
		return err
	}
	queued, err := os.ReadDir(QueueDir(w.options.DataDir))
	for _, entry := range queued {
		if info, err := entry.Info(); err == nil {
			w.backlog.Add(info.Size())
		}
	}
	return err
}

// Append returns nil once the lines are on disk. After an error they are in neither the archive nor the queue.
func (w *Writer) Append(lines []byte) error {
	w.mutex.Lock()
	if w.closed {
		w.mutex.Unlock()
		return ErrClosed
	}
	if w.gathering == nil {
		w.gathering = &group{done: make(chan struct{})}
		signal(w.wake)
	}
	joined := w.gathering
	joined.lines = append(joined.lines, lines...)
	w.mutex.Unlock()
	<-joined.done
	return joined.err
}

func signal(channel chan struct{}) {
	select {
	case channel <- struct{}{}:
	default:
	}
}

// Close commits what is waiting and closes the open file. The queue can still be read.
func (w *Writer) Close() error {
	w.mutex.Lock()
	w.closed = true
	w.mutex.Unlock()
	signal(w.wake)
	<-w.done
	return w.closeErr
}

// Release lets another process take the data folder.
func (w *Writer) Release() error { return w.lock.Unlock() }

func (w *Writer) commitLoop() {
	defer close(w.done)
	ticker := time.NewTicker(min(time.Second, w.options.RollAfter))
	defer ticker.Stop()
	for {
		select {
		case <-w.wake:
		case <-ticker.C:
		}
		w.mutex.Lock()
		ready, closed := w.gathering, w.closed
		w.gathering = nil
		w.mutex.Unlock()
		// A file that cannot be renamed is whole all the same, and the next start closes it.
		if w.file != nil && (w.durable >= w.options.RollBytes || !time.Now().Before(w.rollAt)) {
			w.closeErr = errors.Join(w.closeErr, w.roll())
		}
		if ready != nil {
			ready.err = w.commit(ready.lines)
			close(ready.done)
		}
		if closed {
			w.closeErr = errors.Join(w.closeErr, w.roll())
			return
		}
	}
}

func (w *Writer) commit(lines []byte) (err error) {
	if w.file == nil {
		if err := w.begin(); err != nil {
			return fmt.Errorf("begin an archive file: %w", err)
		}
	}
	if _, err = w.file.WriteAt(lines, w.durable); err == nil {
		err = w.file.Sync()
	}
	if err != nil {
		// Cutting back keeps refused events out, and leaves no torn line for the next write to follow.
		if w.file.Truncate(w.durable) != nil {
			_ = w.roll()
		}
		return fmt.Errorf("write the archive: %w", err)
	}
	w.mutex.Lock()
	w.durable += int64(len(lines))
	w.mutex.Unlock()
	w.backlog.Add(int64(len(lines)))
	signal(w.committed)
	return nil
}

func (w *Writer) begin() error {
	now := time.Now().UTC()
	// The random part keeps several collectors' files apart when they are copied to one place.
	name := fmt.Sprintf("events-%s-%s%s", strings.Replace(now.Format("20060102T150405.000000"), ".", "", 1), strings.ToLower(rand.Text()[:6]), closedSuffix)
	root := Dir(w.options.DataDir)
	folder := filepath.Join(root, now.Format(hourLayout))
	if err := os.MkdirAll(folder, dirPermissions); err != nil {
		return err
	}
	file, err := os.OpenFile(filepath.Join(folder, name+OpenSuffix), os.O_WRONLY|os.O_CREATE|os.O_EXCL, filePermissions)
	if err != nil {
		return err
	}
	w.setWriting(file, name)
	err = errors.Join(os.Link(file.Name(), filepath.Join(QueueDir(w.options.DataDir), name)), syncDir(QueueDir(w.options.DataDir)), syncDir(w.options.DataDir))
	for ; len(folder) >= len(root); folder = filepath.Dir(folder) {
		err = errors.Join(err, syncDir(folder))
	}
	if err != nil {
		return errors.Join(err, w.roll())
	}
	if w.rollAt = now.Add(w.options.RollAfter); w.rollAt.After(now.Truncate(time.Hour).Add(time.Hour)) {
		w.rollAt = now.Truncate(time.Hour).Add(time.Hour)
	}
	return nil
}

func (w *Writer) setWriting(file *os.File, name string) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	w.file, w.writing, w.durable = file, name, 0
}

func (w *Writer) roll() error {
	if w.file == nil {
		return nil
	}
	defer signal(w.committed)
	defer w.setWriting(nil, "")
	return errors.Join(w.file.Close(), publish(w.file.Name(), w.durable))
}
