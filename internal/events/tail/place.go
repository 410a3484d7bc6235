package tail

import (
	"slices"

	"github.com/zeebo/xxh3"

	"recs/internal/files/input"
)

const (
	// markBytes is how much of a file's start, and of what comes before a place, it is known by.
	markBytes = 4 << 10
	// cheapBytes is how much is simply read again where its file is only likely to be the same.
	cheapBytes = 1 << 20
)

// place is how far a file was read, and what tells that file from others. The zero value is any file's start.
type place struct {
	// Inode survives renaming, but not copying, and is given out again once its file is deleted.
	Inode uint64 `json:"inode"`
	// Offset counts decompressed bytes.
	Offset int64 `json:"offset"`
	// Head and Before are hashes of the first and the last bytes read. They survive copying and compression.
	Head     uint64         `json:"head"`
	Before   uint64         `json:"before"`
	Bookmark input.Bookmark `json:"bookmark"`
}

// trail remembers enough of the bytes that were read to make a place of them.
type trail struct {
	offset       int64
	head, recent []byte
}

func (t *trail) Write(read []byte) (int, error) {
	t.offset += int64(len(read))
	t.head = append(t.head, read[:min(len(read), markBytes-len(t.head))]...)
	t.recent = append(t.recent, lastMark(read)...)
	if len(t.recent) > 4*markBytes {
		t.recent = slices.Delete(t.recent, 0, len(t.recent)-markBytes)
	}
	return len(read), nil
}

func lastMark(read []byte) []byte { return read[max(len(read)-markBytes, 0):] }

func (t *trail) place() place {
	return place{Offset: t.offset, Head: xxh3.Hash(t.head), Before: xxh3.Hash(lastMark(t.recent))}
}

// leadsTo reports whether the trail has the bytes that a place was made of.
func (t *trail) leadsTo(p place) bool {
	reached := t.place()
	return p.Offset == 0 || reached.Offset == p.Offset && reached.Head == p.Head && reached.Before == p.Before
}
