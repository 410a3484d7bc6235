package cluster

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"time"

	"github.com/elastic/go-elasticsearch/v8/esapi"
	"github.com/tidwall/gjson"
	"golang.org/x/sync/errgroup"
)

const (
	scanPage       = 10_000
	scrollLifetime = 5 * time.Minute
	clearingLimit  = time.Second
)

// Each is Scan for a search that mostly has no more matches than its size, and then spares the scroll.
func (c *Client) Each(ctx context.Context, index string, search Search, visit func(*Hit) error) error {
	search.TrackTotalHits = true
	result, err := c.Search(ctx, index, search)
	if err != nil {
		return err
	}
	if result.Total() > int64(search.Size) {
		return c.Scan(ctx, index, search, visit)
	}
	return eachHit(result.reply, visit)
}

// Scan visits every match in one snapshot of the index, fetching a page while the last is read.
// It fails unless it saw as many documents as the snapshot holds. The Hit is reused.
func (c *Client) Scan(ctx context.Context, index string, search Search, visit func(*Hit) error) error {
	search.Size = cmp.Or(search.Size, scanPage)
	// Documents in stored order are read without decompressing a block twice.
	search.Sort = []any{"_doc"}
	search.TrackTotalHits = true
	first, err := c.search(ctx, index, search, esapi.SearchRequest{Scroll: scrollLifetime})
	if err != nil {
		return err
	}

	total := first.Total()
	var seen int64
	countAndVisit := func(hit *Hit) error {
		seen++
		return visit(hit)
	}
	pages := make(chan string, 1)
	group, groupCtx := errgroup.WithContext(ctx)
	group.Go(func() error {
		defer close(pages)
		return c.fetchPages(groupCtx, first, search.Size, pages)
	})
	group.Go(func() error {
		for page := range pages {
			if err := eachHit(page, countAndVisit); err != nil {
				return err
			}
		}
		return nil
	})
	if err := group.Wait(); err != nil {
		return fmt.Errorf("scan %s: %w", index, err)
	}
	if seen != total {
		return fmt.Errorf("scan %s: got %d of %d documents, as a reply was lost; run the command again",
			index, seen, total)
	}
	return nil
}

// fetchPages sends on the first page of a scroll, and then as many more as its total calls for.
func (c *Client) fetchPages(ctx context.Context, first Result, pageSize int, pages chan<- string) error {
	var cursor scrollCursor
	defer func() { c.clearScroll(ctx, cursor) }()

	page := first.reply
	remaining := first.Total()
	for {
		cursor.ID = gjson.Get(page, "_scroll_id").Str
		select {
		case pages <- page:
		case <-ctx.Done():
			return context.Cause(ctx)
		}
		remaining -= int64(pageSize)
		if remaining <= 0 {
			return nil
		}
		next, err := c.nextPage(ctx, cursor)
		if err != nil {
			return err
		}
		page = next
	}
}

type scrollCursor struct {
	ID string `json:"scroll_id"`
}

// nextPage does not retry a page that is short, since the scroll has moved past it.
func (c *Client) nextPage(ctx context.Context, cursor scrollCursor) (string, error) {
	page, err := c.sendJSON(ctx, cursor, func(body io.Reader) esapi.Request {
		return esapi.ScrollRequest{Body: body, Scroll: scrollLifetime}
	})
	if err != nil {
		return "", err
	}
	return page, c.checkWhole(page)
}

func (c *Client) clearScroll(ctx context.Context, cursor scrollCursor) {
	if cursor.ID == "" {
		return
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), clearingLimit)
	defer cancel()
	// The scroll expires by itself, so failing to clear it costs nothing.
	_, _ = c.withoutRetries().sendJSON(ctx, cursor, func(body io.Reader) esapi.Request {
		return esapi.ClearScrollRequest{Body: body}
	})
}
