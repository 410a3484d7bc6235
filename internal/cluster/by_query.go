package cluster

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/elastic/go-elasticsearch/v8/esapi"
	"github.com/tidwall/gjson"
)

// deletionStep keeps each request of a deletion well inside the time-out.
const deletionStep = 200_000

// byQuery is the body of a request that acts on every match.
type byQuery struct {
	Query Query `json:"query"`
}

// DeleteByQuery deletes every match, again if other writers got in the way, and refreshes.
func (c *Client) DeleteByQuery(ctx context.Context, index string, query Query) (deleted int64, err error) {
	for {
		if err := c.Refresh(ctx, index); err != nil {
			return deleted, err
		}
		step, err := c.deleteSome(ctx, index, query)
		if err != nil {
			return deleted, fmt.Errorf("delete from %s: %w", index, err)
		}
		deleted += step.deleted
		if step.matched == 0 {
			return deleted, nil
		}
	}
}

// deletion is what one request did. A match that another writer changed meanwhile is not deleted.
type deletion struct {
	matched, deleted int64
}

func (c *Client) deleteSome(ctx context.Context, index string, query Query) (deletion, error) {
	reply, err := c.sendJSON(ctx, byQuery{Query: query}, func(body io.Reader) esapi.Request {
		return esapi.DeleteByQueryRequest{
			Index:      []string{index},
			Body:       body,
			Conflicts:  "proceed",
			MaxDocs:    new(deletionStep),
			ScrollSize: new(scanPage),
		}
	})
	if err != nil {
		return deletion{}, err
	}
	failure := gjson.Get(reply, "failures.0")
	if failure.Exists() {
		// A write that failed has a cause, and a search that failed a reason.
		return deletion{}, errors.New(cmp.Or(failure.Get("cause.reason").Str, failure.Get("reason.reason").Str))
	}
	return deletion{matched: gjson.Get(reply, "total").Int(), deleted: gjson.Get(reply, "deleted").Int()}, nil
}

// Rewrite indexes the matches again as they are, which runs the index's default pipeline on them.
func (c *Client) Rewrite(ctx context.Context, index string, query Query) error {
	_, err := c.sendJSON(ctx, byQuery{Query: query}, func(body io.Reader) esapi.Request {
		return esapi.UpdateByQueryRequest{Index: []string{index}, Body: body, Conflicts: "proceed"}
	})
	return err
}
