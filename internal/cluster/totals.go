package cluster

import (
	"context"
	"math"
)

// exactBits is how many of a double's 53 bits are trusted after a long sum.
const exactBits = 50

// Totals summarise documents so that any write or delete among them shows:
// every write gives its document a higher sequence number.
type Totals struct {
	Count int64 `json:"count"`
	// Checksum adds up the sequence numbers.
	Checksum float64 `json:"checksum"`
}

// Equal allows for rounding in checksums too great for a double, past a hundred million writes a shard.
func (t Totals) Equal(other Totals) bool {
	rounding := float64(int64(t.Checksum) >> exactBits)
	return t.Count == other.Count && math.Abs(t.Checksum-other.Checksum) <= rounding
}

// Plus are the totals of two sets of documents together.
func (t Totals) Plus(other Totals) Totals {
	return Totals{Count: t.Count + other.Count, Checksum: t.Checksum + other.Checksum}
}

// Checksum is the aggregation that gives Totals.Checksum.
func Checksum() Agg {
	return Sum("_seq_no")
}

// Totals reads the totals of the matches, and their newest stamp.
func (c *Client) Totals(ctx context.Context, index string, query Query) (totals Totals, newest int64, err error) {
	result, err := c.Aggregate(ctx, index, query, Aggs{"checksum": Checksum(), "newest": Max(StampField)})
	if err != nil {
		return Totals{}, 0, err
	}
	totals = Totals{Count: result.Total(), Checksum: result.Answer("checksum").Float()}
	return totals, result.Answer("newest").Int(), nil
}
