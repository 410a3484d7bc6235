package facet

import (
	"context"
	"math"

	"recs/internal/cluster"
	"recs/internal/events/event"
	"recs/internal/storage"
)

const (
	// defaultSample puts a value that has a hundredth of the documents within 14% of its count.
	defaultSample = 20_000
	// Up to exactUpTo documents, counting them all takes no longer than anyone notices.
	exactUpTo = 200_000
	// Elasticsearch's sampler takes no share between a half and the whole.
	samplerBelow = 0.5
	// wholeShare is the share at which every document is counted.
	wholeShare = 1.0
)

// shareToCount is the share of total matches to draw as a sample, or wholeShare.
func (r Request) shareToCount(total int64) float64 {
	switch {
	case r.Exact:
		return wholeShare
	case r.Sample > 0 && total > int64(r.Sample):
		return float64(r.Sample) / float64(total)
	case r.Sample == 0 && total > exactUpTo:
		return defaultSample / float64(total)
	}
	return wholeShare
}

// plan is how the documents are to be counted.
type plan struct {
	over cluster.Over
	// scale is the factor by which the cluster will have multiplied the counts.
	scale float64
}

// plan takes the quickest way that the index has of drawing a share of the matches.
func (t target) plan(ctx context.Context, share float64) plan {
	if share == wholeShare {
		return plan{over: cluster.Over{Query: t.query}, scale: 1}
	}
	sample := cluster.Over{Query: t.query, Sampled: true, CountMatches: true}
	if t.isEvents {
		// A range on the stored hash never visits the other events.
		hashes := cluster.Bounds{Below: int(math.Ceil(share * event.SampleRange))}
		sample.Query = cluster.All(t.query, cluster.Range(storage.EventSample, hashes))
		return plan{over: sample, scale: 1}
	}
	if share < samplerBelow && t.index.HasRandomSampler(ctx) {
		sample.Sampler = &cluster.RandomSampler{Probability: share}
		return plan{over: sample, scale: 1 / share}
	}
	sample.Query = cluster.RandomShare(t.query, share)
	return plan{over: sample, scale: 1}
}
