package privacy

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"time"

	"recs/internal/base/pause"
	"recs/internal/events/archive"
	"recs/internal/events/datadir"
	"recs/internal/storage"
)

const pollEvery = 100 * time.Millisecond

// folder is a collector's data folder.
type folder struct {
	// id is empty for a folder that only an older build has used.
	id string
	// entry is zero for a collector that has not reached the cluster.
	entry storage.Collector
	// path is where this machine sees the folder, or empty.
	path string
}

func (f folder) String() string {
	if f.entry.Host == "" {
		return f.path
	}
	return fmt.Sprintf("collector %s (%s on %s)", f.id, f.entry.Folder, f.entry.Host)
}

// findFolders lists the folder of each collector, and the one that the request names.
func findFolders(collectors storage.Collectors, dataDir string) ([]folder, error) {
	var named datadir.Label
	if dataDir != "" {
		label, err := datadir.ReadLabel(dataDir)
		if err != nil {
			return nil, err
		}
		named = label
	}
	var folders []folder
	for _, id := range slices.Sorted(maps.Keys(collectors.ByID)) {
		found := folder{id: id, entry: collectors.ByID[id]}
		// A label that cannot be read is one that this user does not see.
		if label, _ := datadir.ReadLabel(found.entry.Folder); label.ID == id {
			found.path = found.entry.Folder
		} else if named.ID == id {
			found.path = dataDir
		}
		folders = append(folders, found)
	}
	isNamed := func(f folder) bool { return f.path != "" && sameFolder(f.path, dataDir) }
	if dataDir != "" && !slices.ContainsFunc(folders, isNamed) {
		folders = append(folders, folder{id: named.ID, path: dataDir})
	}
	return folders, nil
}

func sameFolder(a, b string) bool {
	first, firstErr := os.Stat(a)
	second, secondErr := os.Stat(b)
	return firstErr == nil && secondErr == nil && os.SameFile(first, second)
}

type collectorReader interface {
	Load(ctx context.Context) (storage.Collectors, error)
}

// folderScrub erases forgotten customers from every folder, or has their collectors do it.
type folderScrub struct {
	collectors collectorReader
	request    Request
	tombstones *storage.Tombstones
	// before is the collectors as they were before the tombstone.
	before storage.Collectors
	// confirmedURLs has, by a collector's id, the remote archive that it has scrubbed itself.
	confirmedURLs map[string]string
}

func (s *folderScrub) matcher(customerPath string) datadir.Matcher {
	return datadir.NewMatcher(s.tombstones.IsForgotten, s.request.CustomerPath, customerPath)
}

func (s *folderScrub) run(ctx context.Context) (datadir.Scrubbed, error) {
	var scrubbed datadir.Scrubbed
	collectors, err := s.collectors.Load(ctx)
	if err != nil {
		return scrubbed, err
	}
	folders, err := findFolders(collectors, s.request.DataDir)
	if err != nil {
		return scrubbed, err
	}
	s.confirmedURLs = make(map[string]string)
	for _, f := range folders {
		one, err := s.scrub(ctx, f)
		if err != nil {
			return scrubbed, err
		}
		scrubbed.Add(one)
	}
	for _, dir := range s.request.localArchives() {
		scrubbed.Add(s.scrubCopy(ctx, dir))
	}
	// These come last, when no folder has the customer left to upload.
	uploads, err := s.scrubUploads(ctx, folders)
	scrubbed.Add(uploads)
	return scrubbed, err
}

// scrubCopy takes a copy of an archive, or of a whole data folder.
func (s *folderScrub) scrubCopy(ctx context.Context, dir string) datadir.Scrubbed {
	scrubbed, done := s.scrubIfStopped(ctx, folder{path: dir})
	if done {
		return scrubbed
	}
	return datadir.ScrubArchive(ctx, dir, s.matcher(""))
}

// scrubIfStopped scrubs a folder that this machine sees, unless a collector is using it.
func (s *folderScrub) scrubIfStopped(ctx context.Context, f folder) (scrubbed datadir.Scrubbed, done bool) {
	if f.path == "" {
		return scrubbed, false
	}
	match := s.matcher(f.entry.CustomerPath)
	if !archive.IsDataDir(f.path) {
		return datadir.ScrubStopped(ctx, f.path, match), true
	}
	lock, err := archive.Take(f.path)
	if errors.Is(err, archive.ErrInUse) {
		return scrubbed, false
	}
	if err != nil {
		scrubbed.Miss(f.path, err)
		// A collector that is running may be able to do what this user cannot.
		return scrubbed, !f.entry.Running
	}
	defer func() { _ = lock.Release() }()
	return datadir.ScrubStopped(ctx, f.path, match), true
}

// scrub waits until a folder is scrubbed, by its collector or from here, or until neither is going to happen.
func (s *folderScrub) scrub(ctx context.Context, f folder) (datadir.Scrubbed, error) {
	var silence storage.Silence[int64]
	began := time.Now()
	for {
		if f.entry.Scrub.Revision >= s.tombstones.ForgetRevision {
			s.confirmedURLs[f.id] = f.entry.Upload.URL
			return s.confirmed(f), nil
		}
		scrubbed, done := s.scrubIfStopped(ctx, f)
		if done {
			return scrubbed, nil
		}
		why := s.hopeless(f, silence.Since(f.entry.Heartbeat), time.Since(began))
		if why != nil {
			var missed datadir.Scrubbed
			missed.Miss(f.String(), why)
			return missed, nil
		}
		if err := pause.For(ctx, pollEvery); err != nil {
			return datadir.Scrubbed{}, err
		}
		collectors, err := s.collectors.Load(ctx)
		if err != nil {
			return datadir.Scrubbed{}, err
		}
		f.entry = collectors.ByID[f.id]
	}
}

func (s *folderScrub) confirmed(f folder) datadir.Scrubbed {
	scrubbed := datadir.Scrubbed{Erased: max(f.entry.Scrub.Erased-s.before.ByID[f.id].Scrub.Erased, 0)}
	for _, unreached := range f.entry.Scrub.Unreached {
		scrubbed.Unreached = append(scrubbed.Unreached, fmt.Errorf("on %s, %s", f.entry.Host, unreached))
	}
	return scrubbed
}

// hopeless is why waiting longer for a collector would not help, or nil.
func (s *folderScrub) hopeless(f folder, silent, waited time.Duration) error {
	switch {
	case f.id == "":
		return errors.New("an older recs is using it; stop or upgrade that, and run this again")
	case f.path == "" && (!f.entry.Running || silent >= storage.DefaultLapse):
		return fmt.Errorf("it is not running, and its folder cannot be seen from here. It erases the customer when "+
			"it next starts; or run this where the folder is; or if that is gone, run `recs collectors remove %s`",
			f.id)
	case silent >= storage.DefaultLapse:
		return errors.New("the collector that is using it does not answer through this cluster; " +
			"see its log, or stop it")
	case waited >= s.request.Wait:
		return fmt.Errorf("it is still scrubbing its files after %s; run this again later", s.request.Wait)
	}
	return nil
}
