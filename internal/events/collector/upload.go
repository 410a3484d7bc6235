package collector

import (
	"context"
	"time"

	"github.com/rs/zerolog"

	"recs/internal/events/archive"
	"recs/internal/events/datadir"
	"recs/internal/events/remote"
)

const uploadEvery = 2 * time.Second

func (c *Collector) archiveURL() string {
	if c.options.Remote == nil {
		return ""
	}
	return c.options.Remote.URL()
}

// labelArchiveURL lets `forget` and `replay` find the uploads even if the collector never reaches its cluster.
func (c *Collector) labelArchiveURL() error {
	if c.label.ArchiveURL == c.archiveURL() {
		return nil
	}
	c.label.ArchiveURL = c.archiveURL()
	return c.label.Save(c.options.DataDir)
}

func (c *Collector) uploadLag() remote.Lag {
	if c.uploader == nil {
		return remote.Lag{}
	}
	return c.uploader.Lag()
}

// uploadRest gives the files that were closed last a few seconds to be uploaded.
func (c *Collector) uploadRest(ctx context.Context) {
	if c.uploader == nil {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, drainLimit)
	defer cancel()
	if err := c.uploader.Upload(ctx); err != nil {
		zerolog.Ctx(ctx).Warn().Err(err).Int64("files", c.uploader.Lag().Files).
			Msg("some archive files are not uploaded yet; the next start goes on with them")
	}
}

// scrubArchives holds uploads back meanwhile, so that none brings back a file as it was before.
func (c *Collector) scrubArchives(ctx context.Context, match datadir.Matcher) datadir.Scrubbed {
	dataDir := c.options.DataDir
	if c.uploader == nil {
		return datadir.ScrubArchive(ctx, archive.Dir(dataDir), match)
	}
	var scrubbed datadir.Scrubbed
	err := c.uploader.Exclusively(ctx, func() {
		scrubbed.Add(datadir.ScrubArchive(ctx, archive.Dir(dataDir), match))
		scrubbed.Add(datadir.ScrubRemote(ctx, c.options.Remote, match, dataDir))
	})
	if err != nil {
		scrubbed.Miss(dataDir, err)
	}
	return scrubbed
}

func (c *Collector) expireArchives(ctx context.Context) error {
	if c.options.ArchiveRetention == 0 {
		return nil
	}
	deleted, err := c.deleteArchived(ctx, time.Now().Add(-c.options.ArchiveRetention))
	if deleted > 0 {
		zerolog.Ctx(ctx).Info().Int("files", deleted).Msg("deleted archive files past their retention")
	}
	return err
}

func (c *Collector) deleteArchived(ctx context.Context, before time.Time) (deleted int, err error) {
	if c.uploader != nil {
		return c.uploader.Expire(ctx, before)
	}
	return archive.Expire(archive.Dir(c.options.DataDir), before, func(archive.File) bool { return true })
}
