package parquet

import (
	"errors"
	"fmt"
)

// The limits on a file, besides those that the caller sets.
const (
	maxFooterBytes = 64 << 20
	// maxFooterEntries bounds the columns of all row groups together, each of which takes a few entries.
	maxFooterEntries = 2_000_000
	maxPageBytes     = 256 << 20
	maxPageValues    = 16 << 20
	// maxHeldBytes bounds the pages and dictionaries of all columns together.
	maxHeldBytes = 1 << 30
)

// Limits are those of the caller's own rows.
type Limits struct {
	Columns  int
	Depth    int
	RowBytes int
}

var (
	errEncrypted = errors.New("it is an encrypted Parquet file; export it again without encryption")
	errCutOff    = errors.New("the Parquet file has no footer, so it is cut off or still being written; copy it again")
	errShortPage = errors.New("a page has fewer values than it claims")
	errMisfit    = errors.New("the columns do not agree on the rows")
	errLongPage  = overLimit("a page", maxPageBytes>>20, "MiB")
)

// refusal is an error about a file that may well be sound.
type refusal string

func (r refusal) Error() string { return string(r) }

func overLimit(what string, limit int, unit string) error {
	return refusal(fmt.Sprintf("%s is over the limit of %d %s; export it again in smaller files or row groups",
		what, limit, unit))
}

// explain takes any error but a refusal for damage.
func explain(err error) error {
	if _, ok := errors.AsType[refusal](err); ok {
		return fmt.Errorf("the Parquet file cannot be read: %w", err)
	}
	return fmt.Errorf("the Parquet file is damaged (%w); copy or export it again", err)
}
