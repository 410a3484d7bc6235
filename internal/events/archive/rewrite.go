package archive

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
)

// draftPattern names a file that is being written whole. No listing takes it for an archive file.
const draftPattern = ".rewrite-*" + OpenSuffix

// Count is the number of a file's lines for which match holds.
func (f File) Count(match func(line string) bool) (matches int64, err error) {
	err = f.EachLine(func(line string) error {
		if match(line) {
			matches++
		}
		return nil
	})
	return matches, err
}

// Scrub takes the lines for which drop holds out of a closed file, in one step, and counts
// them. The file keeps its owner, its permissions and its compression.
func (f File) Scrub(drop func(line string) bool) (dropped int64, err error) {
	dropped, err = f.Count(drop)
	if err != nil || dropped == 0 {
		// Retention or another program may have taken the file away.
		return 0, ignoreMissing(err)
	}
	if f.IsOpen() {
		return 0, errors.New("a collector is still writing it")
	}
	// Replacing a link would leave the lines in the file that it leads to.
	path, err := filepath.EvalSymlinks(f.Path)
	if err != nil {
		return 0, err
	}
	original, err := os.Stat(path)
	if err != nil {
		return 0, err
	}
	err = writeWhole(path, func(draft *os.File) error {
		if err := copyAccess(original, draft); err != nil {
			return fmt.Errorf("keep its owner: %w", err)
		}
		return f.CopyWithout(draft, drop)
	})
	if err != nil {
		return 0, err
	}
	return dropped, nil
}

func copyAccess(original fs.FileInfo, draft *os.File) error {
	if owner, ok := original.Sys().(*syscall.Stat_t); ok {
		if err := draft.Chown(int(owner.Uid), int(owner.Gid)); err != nil {
			return err
		}
	}
	return draft.Chmod(original.Mode().Perm())
}

// CopyWithout writes all lines but those for which drop holds, compressed as the file is.
func (f File) CopyWithout(out io.Writer, drop func(line string) bool) error {
	compressed, err := compressing(out, filepath.Ext(f.Path))
	if err != nil {
		return err
	}
	buffered := bufio.NewWriter(compressed)
	err = f.EachLine(func(line string) error {
		if drop(line) {
			return nil
		}
		_, err := buffered.WriteString(line + "\n")
		return err
	})
	return errors.Join(err, buffered.Flush(), compressed.Close())
}

type uncompressed struct{ io.Writer }

func (uncompressed) Close() error { return nil }

func compressing(out io.Writer, extension string) (io.WriteCloser, error) {
	switch extension {
	case ".gz":
		return gzip.NewWriter(out), nil
	case ".zst", ".zstd":
		return zstd.NewWriter(out)
	}
	return uncompressed{out}, nil
}

// writeWhole makes a file appear with all that write gives it, or not at all.
func writeWhole(path string, write func(draft *os.File) error) error {
	draft, err := os.CreateTemp(filepath.Dir(path), draftPattern)
	if err != nil {
		return err
	}
	defer os.Remove(draft.Name())
	if err := errors.Join(write(draft), draft.Sync(), draft.Close()); err != nil {
		return err
	}
	return rename(draft.Name(), path)
}

func isDraft(name string) bool {
	matches, _ := filepath.Match(draftPattern, name)
	return matches
}

// removeDrafts deletes what a rewrite that was killed left under a folder, which may hold any customer.
func removeDrafts(dir string) error {
	return fs.WalkDir(os.DirFS(dir), ".", func(relative string, entry fs.DirEntry, err error) error {
		if err != nil {
			return ignoreMissing(err)
		}
		if isDraft(entry.Name()) {
			return ignoreMissing(os.Remove(filepath.Join(dir, relative)))
		}
		return nil
	})
}

func ignoreMissing(err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}
