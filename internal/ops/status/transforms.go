package status

import (
	"context"

	"recs/internal/cluster"
)

func (r reader) readTransforms(ctx context.Context, status *Status, found *problems) error {
	status.Transforms = make(map[string]cluster.TransformStats)
	for _, pivot := range r.sources.transforms {
		stats, err := pivot.stats(ctx)
		if cluster.IsDenied(err) {
			// A reader need not be allowed to see transforms.
			return nil
		}
		if err != nil {
			return err
		}
		status.Transforms[pivot.id] = stats
		if stats.State == cluster.TransformFailed {
			found.addf("the transform %s has failed: %s; `recs sync` restarts it", pivot.id, stats.Reason)
		}
	}
	return nil
}
