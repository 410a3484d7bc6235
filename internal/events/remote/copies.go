package remote

import (
	"path"

	"recs/internal/events/archive"
)

// Copies keeps a file and its upload from both being read. Its zero value is ready.
type Copies struct {
	// seen has the first of each collector's file, by its hour and name.
	seen map[string]archive.File
}

// Repeats reports whether the same file was given before, with either of the two being an upload.
func (c *Copies) Repeats(file archive.File) bool {
	name := path.Join(file.Hour.Format(archive.HourLayout), path.Base(file.Path))
	if !ownName.MatchString(name) {
		return false
	}
	if first, ok := c.seen[name]; ok {
		return first.Fetch != nil || file.Fetch != nil
	}
	if c.seen == nil {
		c.seen = make(map[string]archive.File)
	}
	c.seen[name] = file
	return false
}
