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
)

// The defaults for rolling a file.
const (
	DefaultRollBytes = 64 << 20
	DefaultRollAfter = 10 * time.Minute
)

// ErrClosed means that the writer takes no more.
var ErrClosed = errors.New("the archive is closed")

// Options configure a Writer.
type Options struct {
	DataDir   string
	RollBytes int64
	RollAfter time.Duration
	// OnClose, if set, is called after each file is closed, and must not wait.
	OnClose func()
}

// Writer appends to the archive. Appends that arrive together share one write and one sync.
type Writer struct {
	options Options
	lock    *Lock
	// wake asks the committer for a commit, and done closes when it has ended.
	wake, done chan struct{}
	// committed signals the queue's reader.
	committed chan struct{}
	backlog   atomic.Int64

	mutex     sync.Mutex
	gathering *commit
	closed    bool
	open      openFile

	// These belong to the committer.
	file     *os.File
	rollAt   time.Time
	closeErr error
}

// openFile is the file being written, by its name in the queue. The name is empty if there is none.
type openFile struct {
	name string
	// durable is its length on disk.
	durable int64
}

// commit is the work that gathers while the one before it is on its way to disk.
type commit struct {
	lines []byte
	// roll asks for the file to be closed afterwards.
	roll bool
	done chan struct{}
	err  error
}

// Open takes a data folder for this process alone, and closes what a crash left open.
func Open(options Options) (*Writer, error) {
	options.RollBytes = cmp.Or(options.RollBytes, DefaultRollBytes)
	options.RollAfter = cmp.Or(options.RollAfter, DefaultRollAfter)
	for _, dir := range []string{Dir(options.DataDir), QueueDir(options.DataDir), SetAsideDir(options.DataDir)} {
		if err := os.MkdirAll(dir, dirPermissions); err != nil {
			return nil, fmt.Errorf("make the data folder: %w", err)
		}
	}
	lock, err := Take(options.DataDir)
	if err != nil {
		return nil, err
	}
	queued, err := sizeOf(QueueDir(options.DataDir))
	if err != nil {
		return nil, errors.Join(err, lock.Release())
	}

	w := &Writer{
		options:   options,
		lock:      lock,
		wake:      make(chan struct{}, 1),
		done:      make(chan struct{}),
		committed: make(chan struct{}, 1),
	}
	w.backlog.Store(queued)
	go w.commitLoop()
	return w, nil
}

// sizeOf adds up the files of the queue, or those set aside.
func sizeOf(dir string) (bytes int64, err error) {
	files, err := listFlat(dir)
	for _, file := range files {
		if info, err := os.Stat(file.Path); err == nil {
			bytes += info.Size()
		}
	}
	return bytes, err
}

// LastBeforeCrash hands over, once, the last lines that the writer before this one wrote, unless that one was closed.
func (w *Writer) LastBeforeCrash() string {
	lines := w.lock.lastBeforeCrash
	w.lock.lastBeforeCrash = ""
	return lines
}

// Append returns nil once the lines are on disk. After an error they are in neither the archive nor the queue.
func (w *Writer) Append(lines []byte) error {
	return w.join(func(next *commit) { next.lines = append(next.lines, lines...) })
}

// Roll returns once all that was appended before is in closed files.
func (w *Writer) Roll() error {
	return w.join(func(next *commit) { next.roll = true })
}

// join adds to the next commit, and waits for it.
func (w *Writer) join(add func(next *commit)) error {
	w.mutex.Lock()
	if w.closed {
		w.mutex.Unlock()
		return ErrClosed
	}
	if w.gathering == nil {
		w.gathering = &commit{done: make(chan struct{})}
		signal(w.wake)
	}
	next := w.gathering
	add(next)
	w.mutex.Unlock()

	<-next.done
	return next.err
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
func (w *Writer) Release() error {
	return w.lock.Release()
}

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

		if w.open.durable >= w.options.RollBytes || !time.Now().Before(w.rollAt) {
			w.roll()
		}
		if ready != nil {
			ready.err = w.write(ready.lines)
			if ready.roll {
				w.roll()
			}
			close(ready.done)
		}
		if closed {
			w.roll()
			return
		}
	}
}

func (w *Writer) write(lines []byte) error {
	if len(lines) == 0 {
		return nil
	}
	if w.file == nil {
		if err := w.begin(); err != nil {
			return fmt.Errorf("begin an archive file: %w", err)
		}
	}
	if err := w.writeDurably(lines); err != nil {
		// Cutting back keeps refused events out, and leaves no torn line for the next write to follow.
		if w.file.Truncate(w.open.durable) != nil {
			w.roll()
		}
		return fmt.Errorf("write the archive: %w", err)
	}
	w.mutex.Lock()
	w.open.durable += int64(len(lines))
	w.backlog.Add(int64(len(lines)))
	w.mutex.Unlock()
	signal(w.committed)
	return nil
}

func (w *Writer) writeDurably(lines []byte) error {
	if _, err := w.file.WriteAt(lines, w.open.durable); err != nil {
		return err
	}
	return w.file.Sync()
}

// newFileName sorts by time. Its random part keeps several collectors' files apart when they are copied to one place.
func newFileName(now time.Time) string {
	stamp := strings.Replace(now.UTC().Format("20060102T150405.000000"), ".", "", 1)
	return "events-" + stamp + "-" + strings.ToLower(rand.Text()[:6]) + closedSuffix
}

func (w *Writer) begin() error {
	now := time.Now().UTC()
	name := newFileName(now)
	folder := filepath.Join(Dir(w.options.DataDir), now.Format(HourLayout))
	file, err := createIn(folder, name+OpenSuffix)
	if err != nil {
		return err
	}
	w.setOpen(file, name)
	if err := w.enqueue(file.Name(), name); err != nil {
		w.roll()
		return err
	}

	w.rollAt = now.Add(w.options.RollAfter)
	if nextHour := now.Truncate(time.Hour).Add(time.Hour); w.rollAt.After(nextHour) {
		w.rollAt = nextHour
	}
	return nil
}

func createIn(folder, name string) (*os.File, error) {
	folderMutex.Lock()
	defer folderMutex.Unlock()
	if err := os.MkdirAll(folder, dirPermissions); err != nil {
		return nil, err
	}
	return os.OpenFile(filepath.Join(folder, name), os.O_WRONLY|os.O_CREATE|os.O_EXCL, filePermissions)
}

// enqueue links a new file into the queue, and makes both of its names outlast a crash.
func (w *Writer) enqueue(path, name string) error {
	queue := QueueDir(w.options.DataDir)
	if err := os.Link(path, filepath.Join(queue, name)); err != nil {
		return err
	}
	folders := []string{queue, w.options.DataDir}
	for folder := filepath.Dir(path); len(folder) >= len(Dir(w.options.DataDir)); folder = filepath.Dir(folder) {
		folders = append(folders, folder)
	}
	for _, folder := range folders {
		if err := syncDir(folder); err != nil {
			return err
		}
	}
	return nil
}

func (w *Writer) setOpen(file *os.File, name string) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	w.file = file
	w.open = openFile{name: name}
}

// roll closes the open file, if there is one. A file that cannot be renamed
// is whole all the same, and the next start closes it, so the failure waits for Close.
func (w *Writer) roll() {
	if w.file == nil {
		return
	}
	w.closeErr = errors.Join(w.closeErr, w.file.Close(), publish(w.file.Name(), w.open.durable))
	w.setOpen(nil, "")
	if w.options.OnClose != nil {
		w.options.OnClose()
	}
	signal(w.committed)
}
