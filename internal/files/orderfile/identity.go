package orderfile

import (
	"encoding/base64"
	"encoding/binary"
	"strconv"
	"strings"

	"github.com/zeebo/xxh3"
)

// NumberColumn carries a rejected line's Number, so that its mended row is the same line.
const NumberColumn = "recs_line"

// An id is so many bytes of the order's hash, and then so many of the line's identity.
const (
	orderIDBytes    = 9
	identityIDBytes = 6
)

// ID is the same for a line in every export. Its start depends on the order alone, which a cluster indexes faster.
func (l *Line) ID() string {
	order := xxh3.HashString128(l.Order).Bytes()
	var identity [8]byte
	binary.BigEndian.PutUint64(identity[:], l.identity)

	var id [orderIDBytes + identityIDBytes]byte
	copy(id[:orderIDBytes], order[:])
	copy(id[orderIDBytes:], identity[:])
	return base64.RawURLEncoding.EncodeToString(id[:])
}

// identify gives a line its Number and its identity, and says whether it is a Repeat. number is the row's own, if any.
// Stored ids rest on these hashes, so any change here makes the next import of an old file double its lines.
func identify(line *Line, number string, seen *occurrences) {
	alike := xxh3.HashStringSeed(line.Product, xxh3.HashString(line.Order))
	if line.Quantity < 0 {
		// A return is apart from its sale, and from the returns of other times.
		alike = xxh3.HashStringSeed("return "+strconv.FormatInt(line.Time, 10), alike)
	}
	// A spreadsheet may have made a decimal of the number.
	line.Number = strings.TrimSuffix(number, ".0")
	if line.Number == "" && line.Order != "" && line.Product != "" {
		line.Number = strconv.Itoa(seen.count(alike))
		line.identity = xxh3.HashStringSeed(line.Number, alike)
		return
	}
	if line.Number == "" {
		// Its occurrence cannot be known, and once mended it must not replace another line.
		line.Number = "row" + strconv.Itoa(line.Row.Line)
	}
	line.identity = xxh3.HashStringSeed(line.Number, alike)
	if line.Err == nil {
		line.Repeat = seen.count(line.identity) > 1
	}
}
