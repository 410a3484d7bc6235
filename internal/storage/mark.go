package storage

import (
	"github.com/go-json-experiment/json"

	"recs/internal/cluster"
)

// Owner is the value of Mark.ManagedBy in all that recs makes.
const Owner = "recs"

// Mark tells recs's own indices, templates and transforms from everyone else's.
type Mark struct {
	ManagedBy string `json:"managed_by"`
	Format    int    `json:"format"`
	Revision  int    `json:"revision"`
}

// IsOurs reports whether recs made the thing that has the mark.
func (m Mark) IsOurs() bool {
	return m.ManagedBy == Owner
}

// ParseMark reads a thing's _meta. Someone else's gives a mark that is not ours.
func ParseMark(meta string) Mark {
	var mark Mark
	if json.Unmarshal([]byte(meta), &mark) != nil {
		return Mark{}
	}
	return mark
}

// MarkOf reads an index's mark.
func MarkOf(index cluster.Index) Mark {
	return ParseMark(index.Meta())
}
