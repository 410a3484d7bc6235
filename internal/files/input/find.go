package input

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// LeftOut is a file or folder, within a folder that was named, that is not read.
type LeftOut struct {
	Name   string `json:"name"`
	Reason string `json:"reason"`
}

// Find resolves arguments: a file, a folder of data files at any depth, or "-" for stdin.
// The files of a folder or of a shell's pattern come in natural order, export_9 before export_10.
func Find(arguments []string, stdin io.Reader) (Files, []LeftOut, error) {
	f := finder{stdin: stdin}
	for _, argument := range inNaturalOrder(arguments) {
		if err := f.addArgument(argument); err != nil {
			f.files.Close()
			return nil, nil, err
		}
	}
	return f.files, f.leftOut, nil
}

type finder struct {
	stdin   io.Reader
	files   Files
	leftOut []LeftOut
}

func (f *finder) addArgument(name string) error {
	if name == "-" {
		return f.addStream("stdin", f.stdin)
	}
	info, err := os.Stat(name)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return fmt.Errorf("there is no file %s; check the path", name)
	case err != nil:
		return err
	case info.Mode().IsRegular():
		f.files = append(f.files, &File{Name: name, Size: info.Size()})
		return nil
	case info.IsDir():
		return f.addNamedFolder(name)
	}
	pipe, err := os.Open(name)
	if err != nil {
		return err
	}
	defer pipe.Close()
	return f.addStream(name, pipe)
}

func (f *finder) addStream(name string, stream io.Reader) error {
	file, err := spool(name, stream)
	if err != nil {
		return err
	}
	f.files = append(f.files, file)
	return nil
}

// addNamedFolder refuses a folder with nothing to read.
func (f *finder) addNamedFolder(name string) error {
	filesBefore := len(f.files)
	leftOutBefore := len(f.leftOut)
	if err := f.addFolder(name); err != nil {
		return err
	}
	if len(f.files) > filesBefore {
		return nil
	}
	var reasons strings.Builder
	for _, entry := range f.leftOut[leftOutBefore:] {
		fmt.Fprintf(&reasons, "\nLeft out %s: %s", entry.Name, entry.Reason)
	}
	return fmt.Errorf("the folder %s holds no CSV, JSON, Parquet or .xlsx file%s", name, &reasons)
}

func (f *finder) addFolder(folder string) error {
	entries, err := os.ReadDir(folder)
	if err != nil {
		return err
	}
	slices.SortFunc(entries, func(a, b fs.DirEntry) int { return CompareNaturally(a.Name(), b.Name()) })
	for _, entry := range entries {
		if err := f.addEntry(filepath.Join(folder, entry.Name()), entry); err != nil {
			return err
		}
	}
	return nil
}

func (f *finder) addEntry(path string, entry fs.DirEntry) error {
	if reason := whyHidden(entry.Name()); reason != "" {
		return f.leaveOut(path, reason)
	}
	if entry.IsDir() {
		return f.addFolder(path)
	}
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return f.leaveOut(path, "it is gone, or a link to nothing")
	case err != nil:
		return err
	case info.IsDir():
		return f.leaveOut(path, "it is a link to a folder")
	case !info.Mode().IsRegular():
		return f.leaveOut(path, "it is not a regular file")
	}
	file := &File{Name: path, Size: info.Size()}
	if reason := whyNotData(file); reason != "" {
		return f.leaveOut(path, reason)
	}
	f.files = append(f.files, file)
	return nil
}

func (f *finder) leaveOut(path, reason string) error {
	f.leftOut = append(f.leftOut, LeftOut{Name: path, Reason: reason})
	return nil
}
