package cluster

import (
	"cmp"
	"context"
	"net/http"

	"github.com/elastic/go-elasticsearch/v8/esapi"
	"github.com/tidwall/gjson"
)

// The states of a transform that callers act on.
const (
	TransformIdle     = "started"
	TransformIndexing = "indexing"
	TransformStopped  = "stopped"
	TransformFailed   = "failed"
)

// TransformStats is a transform's progress. State is empty if there is no such transform.
type TransformStats struct {
	State string `json:"state"`
	// Reason explains a failure, or trouble short of one.
	Reason     string `json:"reason,omitempty"`
	Checkpoint int64  `json:"checkpoint"`
	Processed  int64  `json:"-"`
	// CoveredUntil bounds the stamps that the last checkpoint has read, exclusively.
	CoveredUntil int64 `json:"-"`
	// Tries counts the times that it has looked for work.
	Tries int64 `json:"-"`
	// Failures counts the tries that failed since it last wrote. By default the eleventh fails the transform.
	Failures int64 `json:"-"`
}

// Transform is one of Elasticsearch's transforms, which need not exist.
type Transform struct {
	ID     string
	client *Client
}

// Transform sends no request.
func (c *Client) Transform(id string) Transform {
	return Transform{ID: id, client: c}
}

// Stats reads its progress.
func (t Transform) Stats(ctx context.Context) (TransformStats, error) {
	reply, err := t.client.send(ctx, esapi.TransformGetTransformStatsRequest{TransformID: t.ID})
	if err != nil {
		return TransformStats{}, IgnoreNotFound(err)
	}
	stats := gjson.Get(reply, "transforms.0")
	issue := stats.Get("health.issues.0")
	var failures int64
	for _, count := range stats.Get("health.issues.#.count").Array() {
		failures += count.Int()
	}
	return TransformStats{
		Tries:        stats.Get("stats.trigger_count").Int(),
		Failures:     failures,
		State:        stats.Get("state").Str,
		Reason:       cmp.Or(stats.Get("reason").Str, issue.Get("details").Str, issue.Get("issue").Str),
		Processed:    stats.Get("stats.documents_processed").Int(),
		Checkpoint:   stats.Get("checkpointing.last.checkpoint").Int(),
		CoveredUntil: stats.Get("checkpointing.last.time_upper_bound_millis").Int(),
	}, nil
}

// Start also succeeds when it is running or failed; its stats tell which.
func (t Transform) Start(ctx context.Context) error {
	_, err := t.client.send(ctx, esapi.TransformStartTransformRequest{TransformID: t.ID})
	if IsConflict(err) {
		return nil
	}
	return err
}

// Stop returns once it has stopped, even if it failed or is absent.
//
// Force is only for one that failed or hangs. It does not wait for a page in flight, which may then be written
// late, and whose task keeps the next one under this id from ever being scheduled.
func (t Transform) Stop(ctx context.Context) error {
	stop := esapi.TransformStopTransformRequest{TransformID: t.ID, WaitForCompletion: new(true)}
	_, err := t.client.send(ctx, stop)
	if IsConflict(err) || StatusOf(err) == http.StatusRequestTimeout {
		stop.Force = new(true)
		_, err = t.client.send(ctx, stop)
	}
	return IgnoreNotFound(err)
}

// Reset stops it and clears its checkpoints. A destination that recs made keeps its documents.
func (t Transform) Reset(ctx context.Context) error {
	if err := t.Stop(ctx); err != nil {
		return err
	}
	_, err := t.client.send(ctx, esapi.TransformResetTransformRequest{TransformID: t.ID})
	return err
}

// Delete stops and removes it, and leaves its destination.
func (t Transform) Delete(ctx context.Context) error {
	if err := t.Stop(ctx); err != nil {
		return err
	}
	_, err := t.client.send(ctx, esapi.TransformDeleteTransformRequest{TransformID: t.ID})
	return IgnoreNotFound(err)
}

// Nudge asks an idle one to look for changes now, even if it is backing off after a failure.
// Servers before 8.7 refuse, which only costs the wait for the next scheduled look.
func (t Transform) Nudge(ctx context.Context) {
	_, _ = t.client.once(ctx, esapi.TransformScheduleNowTransformRequest{TransformID: t.ID})
}
