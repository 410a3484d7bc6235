package cluster

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"time"

	"github.com/elastic/go-elasticsearch/v8/esapi"
	"github.com/go-json-experiment/json"
	"github.com/tidwall/gjson"
	"golang.org/x/sync/errgroup"
)

const (
	scanPage  = 10_000
	scrollTTL = 5 * time.Minute
)

// Hit is one document of a reply. Its strings share the reply's memory: clone those that you keep.
type Hit struct {
	Index, ID, Routing string
	SeqNo, PrimaryTerm int64
	// Source and Fields are JSON objects.
	Source, Fields string
}

// Decode reads the source into a struct.
func (h *Hit) Decode(into any) error {
	if err := json.Unmarshal([]byte(h.Source), into); err != nil {
		return fmt.Errorf("read document %q of %s: %w", h.ID, h.Index, err)
	}
	return nil
}

func (h *Hit) read(document gjson.Result) {
	*h = Hit{}
	document.ForEach(func(key, value gjson.Result) bool {
		switch key.Str {
		case "_index":
			h.Index = value.Str
		case "_id":
			h.ID = value.Str
		case "_routing":
			h.Routing = value.Str
		case "_seq_no":
			h.SeqNo = value.Int()
		case "_primary_term":
			h.PrimaryTerm = value.Int()
		case "_source":
			h.Source = value.Raw
		case "fields":
			h.Fields = value.Raw
		}
		return true
	})
}

func eachHit(reply string, visit func(*Hit) error) (visited int64, err error) {
	var hit Hit
	// Get would walk the whole array just to find its end, so parsing starts from its opening instead.
	gjson.Parse(reply[hitsOffset(reply):]).ForEach(func(_, document gjson.Result) bool {
		hit.read(document)
		visited++
		err = visit(&hit)
		return err == nil
	})
	return visited, err
}

// hitsOffset is where the array of hits begins, or the reply's length.
func hitsOffset(reply string) int {
	if near := gjson.Get(reply[:min(len(reply), 1<<14)], "hits.hits"); near.Index > 0 {
		return near.Index
	}
	return cmp.Or(gjson.Get(reply, "hits.hits").Index, len(reply))
}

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
	_, err = eachHit(result.reply, visit)
	return err
}

// Scan visits every match in one snapshot of the index, fetching a page while the last is read.
// It fails unless it saw as many documents as the snapshot holds. The Hit is reused.
func (c *Client) Scan(ctx context.Context, index string, search Search, visit func(*Hit) error) error {
	search.Size = cmp.Or(search.Size, scanPage)
	// Documents in stored order are read without decompressing a block twice.
	search.Sort, search.TrackTotalHits = []any{"_doc"}, true
	first, err := c.search(ctx, esapi.SearchRequest{Index: []string{index}, Scroll: scrollTTL}, search)
	if err != nil {
		return err
	}
	total := Result{first}.Total()
	pages := make(chan string, 1)
	group, groupCtx := errgroup.WithContext(ctx)
	group.Go(func() error {
		defer close(pages)
		return c.scroll(groupCtx, first, (total+int64(search.Size)-1)/int64(search.Size), pages)
	})
	var seen int64
	group.Go(func() error {
		for page := range pages {
			visited, err := eachHit(page, visit)
			if seen += visited; err != nil {
				return err
			}
		}
		return nil
	})
	if err := group.Wait(); err != nil {
		return fmt.Errorf("scan %s: %w", index, err)
	}
	if seen != total {
		return fmt.Errorf("scan %s: got %d of %d documents, as a reply was lost; run the command again", index, seen, total)
	}
	return nil
}

func (c *Client) scroll(ctx context.Context, page string, count int64, pages chan<- string) error {
	var id string
	defer func() {
		// The scroll expires by itself, so failing to clear it costs nothing.
		cleanup, cancel := context.WithTimeout(context.WithoutCancel(ctx), time.Second)
		defer cancel()
		if id != "" {
			_, _ = c.WithPatience(1).call(cleanup, one("scroll_id", id), func(body io.Reader) esapi.Request { return esapi.ClearScrollRequest{Body: body} })
		}
	}()
	for {
		id = gjson.Get(page, "_scroll_id").Str
		select {
		case pages <- page:
		case <-ctx.Done():
			return context.Cause(ctx)
		}
		if count--; count <= 0 {
			return nil
		}
		var err error
		page, err = c.call(ctx, one("scroll_id", id), func(body io.Reader) esapi.Request {
			return esapi.ScrollRequest{Body: body, Scroll: scrollTTL}
		})
		if err := cmp.Or(err, c.partial(page)); err != nil {
			return err
		}
	}
}
