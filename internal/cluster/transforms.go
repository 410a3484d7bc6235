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

// TransformStats reads a transform's progress.
func (c *Client) TransformStats(ctx context.Context, id string) (TransformStats, error) {
	reply, err := c.send(ctx, esapi.TransformGetTransformStatsRequest{TransformID: id})
	stats := gjson.Get(reply, "transforms.0")
	return TransformStats{
		State:        stats.Get("state").Str,
		Reason:       stats.Get("[reason,health.issues.0.details,health.issues.0.issue]|0").Str,
		Processed:    stats.Get("stats.documents_processed").Int(),
		Checkpoint:   stats.Get("checkpointing.last.checkpoint").Int(),
		CoveredUntil: stats.Get("checkpointing.last.time_upper_bound_millis").Int(),
	}, IgnoreNotFound(err)
}

// StartTransform also succeeds when the transform is running or failed; its stats tell which.
func (c *Client) StartTransform(ctx context.Context, id string) error {
	_, err := c.send(ctx, esapi.TransformStartTransformRequest{TransformID: id})
	if IsConflict(err) {
		return nil
	}
	return err
}

// StopTransform returns once the transform has stopped, even a failed or absent one.
func (c *Client) StopTransform(ctx context.Context, id string) error {
	_, err := c.send(ctx, esapi.TransformStopTransformRequest{TransformID: id, Force: new(true), WaitForCompletion: new(true)})
	return IgnoreNotFound(err)
}

// ResetTransform stops a transform and clears its checkpoints. A destination that recs made keeps its documents.
func (c *Client) ResetTransform(ctx context.Context, id string) error {
	if err := c.StopTransform(ctx, id); err != nil {
		return err
	}
	_, err := c.send(ctx, esapi.TransformResetTransformRequest{TransformID: id})
	return err
}

// DeleteTransform stops and removes a transform, and leaves its destination.
func (c *Client) DeleteTransform(ctx context.Context, id string) error {
	if err := c.StopTransform(ctx, id); err != nil {
		return err
	}
	_, err := c.send(ctx, esapi.TransformDeleteTransformRequest{TransformID: id})
	return IgnoreNotFound(err)
}

// NudgeTransform asks an idle transform to look for changes now. Servers before 8.7
// refuse, which only costs the wait for the next scheduled look.
func (c *Client) NudgeTransform(ctx context.Context, id string) {
	_, _ = c.once(ctx, esapi.TransformScheduleNowTransformRequest{TransformID: id})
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
