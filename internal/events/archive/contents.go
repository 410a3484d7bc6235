package archive

import (
	"bufio"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"recs/internal/files/input"
)

// Contents are the events under a folder that an operator may have arranged in any way.
type Contents struct {
	Archived []File
	// Waiting are those of a data folder's queue, and those set aside.
	Waiting []File
	// Drafts are the paths of what a killed rewrite left.
	Drafts []string
	// Unreadable says of each thing that may hold events, and cannot be looked into, why not.
	Unreadable []error
}

var packedName = regexp.MustCompile(`(?i)\.(zip|tar|tgz|tbz2?|txz|bz2|xz|lz4|br|7z|rar|snappy|gpg|pgp|age|enc)(\.|$)`)

// Survey finds the files of archive lines at any depth under a folder. Unlike List,
// it follows links, and knows a file that has left its hour's folder by its first line.
func Survey(dir string) (Contents, error) {
	root, err := filepath.Abs(dir)
	if err != nil {
		return Contents{}, err
	}
	s := survey{visited: make(map[string]bool)}
	if err := s.addFolder(root); err != nil {
		return Contents{}, fmt.Errorf("read the archive %s: %w", dir, err)
	}
	return s.found, nil
}

type survey struct {
	found Contents
	// visited are the real paths of folders, to which several links may lead.
	visited map[string]bool
}

func (s *survey) addFolder(dir string) error {
	resolved, err := filepath.EvalSymlinks(dir)
	if err != nil || s.visited[resolved] {
		return err
	}
	s.visited[resolved] = true
	entries, err := os.ReadDir(dir)
	if err != nil {
		return err
	}
	for _, entry := range entries {
		err := s.addEntry(filepath.Join(dir, entry.Name()), entry.Type())
		// Retention or another program may have removed a folder since it was listed.
		if ignoreMissing(err) != nil {
			s.found.Unreadable = append(s.found.Unreadable, err)
		}
	}
	return nil
}

func (s *survey) addEntry(path string, kind fs.FileMode) error {
	if kind == fs.ModeSymlink {
		target, err := os.Stat(path)
		if errors.Is(err, fs.ErrNotExist) {
			return fmt.Errorf("%s is a link to something that is not there; mount that, or remove the link", path)
		}
		if err != nil {
			return err
		}
		kind = target.Mode().Type()
	}
	switch {
	case kind.IsDir():
		return s.addFolder(path)
	case kind.IsRegular():
		return s.addFile(path)
	}
	return nil
}

func (s *survey) addFile(path string) error {
	name := filepath.Base(path)
	if isDraft(name) {
		s.found.Drafts = append(s.found.Drafts, path)
		return nil
	}
	file, holdsLines, err := Recognise(path, nil)
	switch {
	case err != nil:
		return err
	case isWaiting(path) && strings.Contains(name, closedSuffix):
		s.found.Waiting = append(s.found.Waiting, file)
	case holdsLines:
		s.found.Archived = append(s.found.Archived, file)
	}
	return nil
}

// Recognise tells a file of archive lines by its path, or else by its first line. It fails
// for one that may hold them and cannot be looked into. fetch is nil for a file on this machine.
func Recognise(path string, fetch input.Fetcher) (file File, holdsLines bool, err error) {
	name := filepath.Base(path)
	if packedName.MatchString(name) {
		return File{}, false,
			fmt.Errorf("%s is packed, and recs unpacks only gzip and zstd; unpack it, or move it away", path)
	}
	dated, inHourFolder := fileAt(path)
	file = File{Path: path, Hour: dated.Hour, Fetch: fetch}
	return file, inHourFolder || strings.Contains(name, closedSuffix) && file.mayHoldLines(), nil
}

func isWaiting(path string) bool {
	folder := filepath.Dir(path)
	dataDir := filepath.Dir(folder)
	return folder == QueueDir(dataDir) || folder == SetAsideDir(dataDir)
}

// mayHoldLines is true also of a file that cannot be read, whose reader then says why.
func (f File) mayHoldLines() bool {
	holds := true
	file := input.File{Name: f.Path, Fetch: f.Fetch}
	_ = file.Bytes(func(content *bufio.Reader) error {
		start, _ := content.Peek(len(lineOpening))
		holds = IsLine(string(start))
		return nil
	})
	return holds
}
