package privacy

import (
	"context"
	"slices"

	"recs/internal/events/datadir"
	"recs/internal/events/remote"
	"recs/internal/storage"
)

func (r Request) localArchives() []string {
	return slices.DeleteFunc(slices.Clone(r.Archives), remote.IsURL)
}

// findUploads lists the URL of each remote archive that the cluster, a folder or the request knows of.
func findUploads(collectors storage.Collectors, folders []folder, request Request) []string {
	urls := slices.Concat(collectors.ArchiveURLs, request.Archives)
	for _, f := range folders {
		if f.path == "" {
			continue
		}
		// Whoever reads the folder reports a label that cannot be read.
		label, _ := datadir.ReadLabel(f.path)
		// A URL that the cluster was told of is among its own, unless it was declared gone.
		if label.ArchiveURL != f.entry.Upload.URL {
			urls = append(urls, label.ArchiveURL)
		}
	}
	urls = slices.DeleteFunc(urls, func(name string) bool { return !remote.IsURL(name) })
	return slices.Compact(slices.Sorted(slices.Values(urls)))
}

// customerPaths are all under which a remote archive, which any collector may have written, can name a customer.
func customerPaths(collectors storage.Collectors, request Request) []string {
	paths := []string{request.CustomerPath}
	for _, entry := range collectors.ByID {
		paths = append(paths, entry.CustomerPath)
	}
	return paths
}

// scrubUploads scrubs from here the remote archives that their collectors have not.
func (s *folderScrub) scrubUploads(ctx context.Context, folders []folder) (datadir.Scrubbed, error) {
	var scrubbed datadir.Scrubbed
	collectors, err := s.collectors.Load(ctx)
	if err != nil {
		return scrubbed, err
	}
	var dataDirs []string
	for _, f := range folders {
		if f.path != "" {
			dataDirs = append(dataDirs, f.path)
		}
	}
	match := datadir.NewMatcher(s.tombstones.IsForgotten, customerPaths(collectors, s.request)...)
	for _, url := range findUploads(collectors, folders, s.request) {
		if s.isConfirmed(url, collectors) {
			continue
		}
		uploaded, err := remote.Open(url, s.request.Getenv)
		if err != nil {
			scrubbed.Miss(nameOfUpload(url, collectors), err)
			continue
		}
		scrubbed.Add(datadir.ScrubRemote(ctx, uploaded, match, dataDirs...))
	}
	return scrubbed, nil
}

// isConfirmed reports whether a URL has collectors, and each of them has scrubbed it since its last upload.
func (s *folderScrub) isConfirmed(url string, collectors storage.Collectors) bool {
	confirmed := false
	for id, entry := range collectors.ByID {
		if entry.Upload.URL != url {
			continue
		}
		if s.confirmedURLs[id] != url {
			return false
		}
		confirmed = true
	}
	return confirmed
}

// nameOfUpload does not repeat a URL as someone typed it, which may hold a secret.
func nameOfUpload(url string, collectors storage.Collectors) string {
	if slices.Contains(collectors.ArchiveURLs, url) {
		return url
	}
	return "a remote archive"
}
