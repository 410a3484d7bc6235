package archive

import (
	"os"
	"path/filepath"
	"strings"
	"time"
)

// SetAside holds the lines that an index refuses for now, so that they hold up no others.
type SetAside struct {
	dir string
}

// SetAside returns the writer's.
func (w *Writer) SetAside() SetAside {
	return SetAside{dir: SetAsideDir(w.options.DataDir)}
}

// Add returns once the lines, which have no ends, are on disk.
func (s SetAside) Add(lines []string) error {
	return writeWhole(filepath.Join(s.dir, newFileName(time.Now())), func(draft *os.File) error {
		if err := draft.Chmod(filePermissions); err != nil {
			return err
		}
		_, err := draft.WriteString(strings.Join(lines, "\n") + "\n")
		return err
	})
}

// Files are those that hold the lines, oldest first.
func (s SetAside) Files() ([]File, error) {
	return listFlat(s.dir)
}

// Remove deletes files whose lines are delivered, or set aside anew.
func (s SetAside) Remove(files []File) error {
	for _, file := range files {
		if err := os.Remove(file.Path); err != nil {
			return err
		}
	}
	return nil
}

// Scrub takes out the lines for which drop holds.
func (s SetAside) Scrub(drop func(line string) bool) error {
	files, err := s.Files()
	if err != nil {
		return err
	}
	if err := removeDrafts(s.dir); err != nil {
		return err
	}
	for _, file := range files {
		if _, err := file.Scrub(drop); err != nil {
			return err
		}
	}
	return nil
}

// Tally measures lines that wait.
type Tally struct {
	Events, Bytes int64
	// Oldest is the earliest time of receipt, or zero.
	Oldest time.Time
}

// Add counts a line.
func (t *Tally) Add(line string) {
	t.Events++
	t.Bytes += int64(len(line)) + 1
	entry, _ := ParseLine(line[:min(len(line), openingBytes)])
	received := time.UnixMilli(entry.Received)
	if entry.Received != 0 && (t.Oldest.IsZero() || received.Before(t.Oldest)) {
		t.Oldest = received
	}
}

// Tally reads all the lines.
func (s SetAside) Tally() (Tally, error) {
	files, err := s.Files()
	if err != nil {
		return Tally{}, err
	}
	var tally Tally
	for _, file := range files {
		err := file.EachLine(func(line string) error {
			tally.Add(line)
			return nil
		})
		if err != nil {
			return Tally{}, err
		}
	}
	return tally, nil
}
