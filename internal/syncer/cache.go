package syncer

import (
	"bufio"
	"context"
	"encoding/gob"
	"errors"
	"os"
	"path/filepath"
	"slices"

	"github.com/rs/zerolog"

	"recs/internal/basket"
	"recs/internal/store"
)

// cache is a local copy of something that is slow to read from an index. It is used only
// while the index has the fingerprint that it was saved with, so losing it costs only time.
type cache struct {
	path     string
	distrust bool
}

func cacheFolder(dir string, s store.Store) string {
	return filepath.Join(dir, digest(s.Name(), s.Prefix))
}

// DropCache removes a shop's local copies.
func DropCache(dir string, s store.Store) error {
	if dir == "" {
		return nil
	}
	return os.RemoveAll(cacheFolder(dir, s))
}

func (r *run) cache(name string) cache {
	if r.options.CacheDir == "" {
		return cache{}
	}
	return cache{filepath.Join(cacheFolder(r.options.CacheDir, r.Store), name+".v1.gob"), r.options.Full}
}

// part is a piece of a cache's content, which both directions reach through a pointer.
type part interface {
	encode(*gob.Encoder) error
	decode(*gob.Decoder) error
}

type whole struct{ pointer any }

func (w whole) encode(encoder *gob.Encoder) error { return encoder.Encode(w.pointer) }
func (w whole) decode(decoder *gob.Decoder) error { return decoder.Decode(w.pointer) }

// chunked is a long slice. gob holds each value in memory twice over, so it is given a little at a time.
type chunked[T any] struct{ slice *[]T }

const chunkLength = 1 << 16

func (c chunked[T]) encode(encoder *gob.Encoder) error {
	err := encoder.Encode(len(*c.slice))
	for chunk := range slices.Chunk(*c.slice, chunkLength) {
		err = errors.Join(err, encoder.Encode(chunk))
	}
	return err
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

func partsOf(set *basket.Set) []part {
	return []part{
		chunked[byte]{&set.OrderIDs.Text}, chunked[int]{&set.OrderIDs.Ends}, whole{&set.Products},
		chunked[basket.Order]{&set.Orders}, chunked[uint32]{&set.Items},
	}
}

func (c cache) load(current store.Fingerprint, parts ...part) bool {
	file, err := os.Open(c.path)
	if err != nil {
		return false
	}
	defer file.Close()
	var saved store.Fingerprint
	decoder := gob.NewDecoder(file)
	return !c.distrust && decoder.Decode(&saved) == nil && saved == current &&
		!slices.ContainsFunc(parts, func(p part) bool { return p.decode(decoder) != nil })
}

func (c cache) save(ctx context.Context, current store.Fingerprint, parts ...part) {
	if c.path == "" {
		return
	}
	if err := c.write(current, parts); err != nil {
		zerolog.Ctx(ctx).Debug().Err(err).Msg("the cache was not saved")
	}
}

func (c cache) write(current store.Fingerprint, parts []part) error {
	if err := os.MkdirAll(filepath.Dir(c.path), 0o700); err != nil {
		return err
	}
	// One name will do for the temporary file: only the lease's holder writes.
	file, err := os.OpenFile(c.path+".tmp", os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return err
	}
	buffered := bufio.NewWriter(file)
	encoder := gob.NewEncoder(buffered)
	err = encoder.Encode(current)
	for _, p := range parts {
		err = errors.Join(err, p.encode(encoder))
	}
	if err := errors.Join(err, buffered.Flush(), file.Sync(), file.Close()); err != nil {
		return errors.Join(err, os.Remove(file.Name()))
	}
	return os.Rename(file.Name(), c.path)
}
