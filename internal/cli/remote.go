package cli

import (
	"context"
	"slices"

	"recs/internal/events/archive"
	"recs/internal/events/datadir"
	"recs/internal/events/remote"
	"recs/internal/files/input"
	"recs/internal/ops/status"
)

// archivesOf gives a data folder's archive, and then the one that it uploads to.
// In that order, a file that is moved from one to the other meanwhile is still listed.
func archivesOf(dataDir string) ([]string, error) {
	label, err := datadir.ReadLabel(dataDir)
	if err != nil {
		return nil, err
	}
	if label.ArchiveURL == "" {
		return []string{archive.Dir(dataDir)}, nil
	}
	return []string{archive.Dir(dataDir), label.ArchiveURL}, nil
}

// findInputs resolves an import's arguments. The files under URLs come first.
func findInputs(ctx context.Context, env *Env, arguments []string) (input.Files, []input.LeftOut, error) {
	var files input.Files
	var leftOut []input.LeftOut
	for _, url := range arguments {
		if !remote.IsURL(url) {
			continue
		}
		opened, err := remote.Open(url, env.Getenv)
		if err != nil {
			return nil, nil, asUsage(err)
		}
		found, passedOver, err := opened.Inputs(ctx)
		if err != nil {
			return nil, nil, err
		}
		files = append(files, found...)
		leftOut = append(leftOut, passedOver...)
	}
	found, passedOver, err := input.Find(slices.DeleteFunc(slices.Clone(arguments), remote.IsURL), env.Stdin)
	return append(files, found...), append(leftOut, passedOver...), err
}

func printUploads(out *printer, collectors []status.Collector) {
	for _, collector := range collectors {
		upload := collector.Upload
		switch {
		case upload.WaitingFiles > 0:
			out.notef("Collector %s has %d files to upload to %s, the oldest from %s. %s",
				collector.ID, upload.WaitingFiles, upload.URL, out.when(upload.OldestWaiting), upload.Failure)
		case upload.URL != "":
			out.notef("Collector %s has uploaded all closed files to %s.", collector.ID, upload.URL)
		}
	}
}
