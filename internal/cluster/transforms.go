package cluster

import (
	"context"
	"fmt"
	"net/http"
	"time"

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
	stats := gjson.Get(reply, "transforms.0")
	return TransformStats{
		State:        stats.Get("state").Str,
		Reason:       stats.Get("[reason,health.issues.0.details,health.issues.0.issue]|0").Str,
		Processed:    stats.Get("stats.documents_processed").Int(),
		Checkpoint:   stats.Get("checkpointing.last.checkpoint").Int(),
		CoveredUntil: stats.Get("checkpointing.last.time_upper_bound_millis").Int(),
	}, IgnoreNotFound(err)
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
func (t Transform) Stop(ctx context.Context) error {
	stop := esapi.TransformStopTransformRequest{TransformID: t.ID, Force: new(true), WaitForCompletion: new(true)}
	_, err := t.client.send(ctx, stop)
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

// Nudge asks an idle one to look for changes now. Servers before 8.7
// refuse, which only costs the wait for the next scheduled look.
func (t Transform) Nudge(ctx context.Context) {
	_, _ = t.client.once(ctx, esapi.TransformScheduleNowTransformRequest{TransformID: t.ID})
}

// executionPatience covers copying and force-merging millions of lists.
const executionPatience = 30 * time.Minute

// ExecutePolicy returns once a run that began after the call has completed. A run already
// in progress, which the cluster reports with a 429, may have read older data, so it is waited out.
func (c *Client) ExecutePolicy(ctx context.Context, name string) error {
	slow := *c
	slow.timeout = executionPatience
	for deadline := time.Now().Add(executionPatience); ; {
		reply, err := slow.send(ctx, esapi.EnrichExecutePolicyRequest{Name: name, WaitForCompletion: new(true)})
		if StatusOf(err) == http.StatusTooManyRequests && time.Now().Before(deadline) {
			continue
		}
		if phase := gjson.Get(reply, "status.phase").Str; err == nil && phase != "COMPLETE" {
			err = fmt.Errorf("it ended as %q", phase)
		}
		if err != nil {
			return fmt.Errorf("execute enrich policy %s: %w", name, err)
		}
		return nil
	}
}
