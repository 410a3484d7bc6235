package syncer

import (
	"bufio"
	"context"
	"encoding/gob"
	"errors"
	"os"
	"path/filepath"

	"github.com/rs/zerolog"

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

func (c cache) load(current store.Fingerprint, into any) bool {
	file, err := os.Open(c.path)
	if err != nil {
		return false
	}
	defer file.Close()
	var saved store.Fingerprint
	decoder := gob.NewDecoder(file)
	return !c.distrust && decoder.Decode(&saved) == nil && saved == current && decoder.Decode(into) == nil
}

func (c cache) save(ctx context.Context, current store.Fingerprint, value any) {
	if c.path == "" {
		return
	}
	if err := c.write(current, value); err != nil {
		zerolog.Ctx(ctx).Debug().Err(err).Msg("the cache was not saved")
	}
}

func (c cache) write(current store.Fingerprint, value any) error {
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
	if err := errors.Join(encoder.Encode(current), encoder.Encode(value), buffered.Flush(), file.Sync(), file.Close()); err != nil {
		return errors.Join(err, os.Remove(file.Name()))
	}
	return os.Rename(file.Name(), c.path)
}
