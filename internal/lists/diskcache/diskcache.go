// Package diskcache keeps local copies of what is slow to read from an index.
// A copy is used only under the key that it was saved with, so losing one costs only time.
package diskcache

import (
	"bufio"
	"context"
	"encoding/gob"
	"errors"
	"os"
	"path/filepath"
	"slices"

	"github.com/rs/zerolog"

	"recs/internal/storage"
)

// Key identifies the content of an index.
type Key struct {
	Index storage.Fingerprint
	// Generation is drawn before each write, and so tells apart two histories that have the same fingerprint.
	Generation string
}

// Folder holds one shop's copies. The zero value keeps none.
type Folder struct {
	Path string
	// Distrust makes every copy miss.
	Distrust bool
}

// File is one copy.
type File struct {
	path     string
	distrust bool
}

// File is the copy of a name.
func (f Folder) File(name string) File {
	if f.Path == "" {
		return File{}
	}
	return File{path: filepath.Join(f.Path, name+".v2.gob"), distrust: f.Distrust}
}

// Part is a piece of a copy, which both directions reach through a pointer.
type Part interface {
	encode(*gob.Encoder) error
	decode(*gob.Decoder) error
}

// Whole is a part that is encoded in one piece.
func Whole(pointer any) Part {
	return whole{pointer: pointer}
}

type whole struct{ pointer any }

func (w whole) encode(encoder *gob.Encoder) error { return encoder.Encode(w.pointer) }
func (w whole) decode(decoder *gob.Decoder) error { return decoder.Decode(w.pointer) }

// Chunked is a long slice. gob holds each value in memory twice over, so it is given a little at a time.
func Chunked[T any](slice *[]T) Part {
	return chunked[T]{slice: slice}
}

type chunked[T any] struct{ slice *[]T }

const chunkLength = 1 << 16

func (c chunked[T]) encode(encoder *gob.Encoder) error {
	if err := encoder.Encode(len(*c.slice)); err != nil {
		return err
	}
	for chunk := range slices.Chunk(*c.slice, chunkLength) {
		if err := encoder.Encode(chunk); err != nil {
			return err
		}
	}
	return nil
}

func (c chunked[T]) decode(decoder *gob.Decoder) error {
	var length int
	if err := decoder.Decode(&length); err != nil {
		return err
	}
	// The spare room takes a sync's new orders without a copy of the old.
	*c.slice = make([]T, 0, length+length/64)
	for len(*c.slice) < length {
		var chunk []T
		if err := decoder.Decode(&chunk); err != nil {
			return err
		}
		*c.slice = append(*c.slice, chunk...)
	}
	return nil
}

// Load reports whether there was a whole copy under the key. If not, the parts may be half filled.
func (f File) Load(key Key, parts ...Part) bool {
	if f.distrust {
		return false
	}
	file, err := os.Open(f.path)
	if err != nil {
		return false
	}
	defer file.Close()

	decoder := gob.NewDecoder(file)
	var saved Key
	if decoder.Decode(&saved) != nil || saved != key {
		return false
	}
	for _, part := range parts {
		if part.decode(decoder) != nil {
			return false
		}
	}
	return true
}

// Save only logs a failure.
func (f File) Save(ctx context.Context, key Key, parts ...Part) {
	if f.path == "" {
		return
	}
	if err := f.replace(append([]Part{Whole(key)}, parts...)); err != nil {
		zerolog.Ctx(ctx).Debug().Err(err).Msg("the cache was not saved")
	}
}

func (f File) replace(parts []Part) error {
	if err := os.MkdirAll(filepath.Dir(f.path), 0o700); err != nil {
		return err
	}
	// One name will do for the temporary file: only the holder of the sync's lease writes.
	file, err := os.OpenFile(f.path+".tmp", os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return err
	}
	if err := errors.Join(write(file, parts), file.Close()); err != nil {
		return errors.Join(err, os.Remove(file.Name()))
	}
	return os.Rename(file.Name(), f.path)
}

func write(file *os.File, parts []Part) error {
	buffered := bufio.NewWriter(file)
	encoder := gob.NewEncoder(buffered)
	for _, part := range parts {
		if err := part.encode(encoder); err != nil {
			return err
		}
	}
	if err := buffered.Flush(); err != nil {
		return err
	}
	return file.Sync()
}
