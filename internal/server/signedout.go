package server

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/go-json-experiment/json"
)

const signedOutFile = "signed-out.json"

// signedOut is the sessions that were ended before they expired. It is kept in the data folder, so that it outlasts
// a restart and needs no cluster. The zero value keeps them in memory alone.
type signedOut struct {
	path string

	mu sync.Mutex
	// expiries are by the session's id.
	expiries map[string]time.Time
}

func openSignedOut(dataDir string) (*signedOut, error) {
	s := &signedOut{path: filepath.Join(dataDir, signedOutFile)}
	text, err := os.ReadFile(s.path)
	if errors.Is(err, fs.ErrNotExist) {
		return s, nil
	}
	if err != nil {
		return nil, fmt.Errorf("read the sessions that were signed out: %w", err)
	}
	if err := json.Unmarshal(text, &s.expiries); err != nil {
		return nil, fmt.Errorf("read %s: %w; delete it, and change the tokens to end all sessions", s.path, err)
	}
	return s, nil
}

func (s *signedOut) has(id string) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	_, found := s.expiries[id]
	return found
}

// add ends the session in this process even if it fails.
func (s *signedOut) add(ended session) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.expiries == nil {
		s.expiries = make(map[string]time.Time)
	}
	maps.DeleteFunc(s.expiries, func(_ string, expires time.Time) bool { return expires.Before(time.Now()) })
	s.expiries[ended.id] = ended.expires
	if s.path == "" {
		return nil
	}
	if err := s.save(); err != nil {
		return fmt.Errorf("note that a session was signed out: %w", err)
	}
	return nil
}

func (s *signedOut) save() error {
	file, err := os.OpenFile(s.path+".new", os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	if err := json.MarshalWrite(file, s.expiries); err != nil {
		return err
	}
	if err := file.Sync(); err != nil {
		return err
	}
	return os.Rename(file.Name(), s.path)
}
