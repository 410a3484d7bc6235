package cluster

import (
	"context"
	"fmt"
	"net/http"
	"time"

	"github.com/elastic/go-elasticsearch/v8/esapi"
	"github.com/tidwall/gjson"
)

// executionPatience covers copying and force-merging millions of lists.
const executionPatience = 30 * time.Minute

// ExecutePolicy returns once a run that began after the call has completed. A run already
// in progress, which the cluster reports with a 429, may have read older data, so it is waited out.
func (c *Client) ExecutePolicy(ctx context.Context, name string) error {
	request := esapi.EnrichExecutePolicyRequest{Name: name, WaitForCompletion: new(true)}
	deadline := time.Now().Add(executionPatience)
	for {
		reply, err := c.withTimeout(executionPatience).send(ctx, request)
		if StatusOf(err) == http.StatusTooManyRequests && time.Now().Before(deadline) {
			continue
		}
		if err != nil {
			return fmt.Errorf("execute enrich policy %s: %w", name, err)
		}
		phase := gjson.Get(reply, "status.phase").Str
		if phase != "COMPLETE" {
			return fmt.Errorf("execute enrich policy %s: it ended as %q", name, phase)
		}
		return nil
	}
}
