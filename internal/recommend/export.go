package recommend

import (
	"bytes"
	"context"
	"encoding/csv"
	"io"
	"runtime"
	"slices"
	"strconv"

	"golang.org/x/sync/errgroup"

	"recs/internal/cluster"
	"recs/internal/input"
	"recs/internal/rank"
)

// AppendItems appends a list as JSON, far faster than reflection. The public gets no counts, which tell of sales.
func AppendItems(dst []byte, items []Item, public bool) []byte {
	dst = append(dst, '[')
	for i, item := range items {
		if i > 0 {
			dst = append(dst, ',')
		}
		dst = cluster.AppendString(append(cluster.AppendString(append(dst, `{"id":`...), item.ID), `,"name":`...), item.Name)
		if !public {
			dst = strconv.AppendInt(append(dst, `,"count":`...), item.Count, 10)
			dst = cluster.AppendField(rank.AppendScore(append(dst, `,"score":`...), item.Score), "why", item.Why)
		}
		dst = append(append(append(dst, `,"source":"`...), item.Source...), `"}`...)
	}
	return append(dst, ']')
}

// Format appends one product's list to an export.
type Format func(dst []byte, product string, items []Item) []byte

// NDJSON is a line for each product.
func NDJSON(dst []byte, product string, items []Item) []byte {
	dst = append(cluster.AppendString(append(dst, `{"product_id":`...), product), `,"recommendations":`...)
	return append(AppendItems(dst, items, false), "}\n"...)
}

// CSVHeader names the columns that CSV writes.
const CSVHeader = "product_id,rank,id,name,count,score,source\n"

// CSV is a row for each entry, safe to open in a spreadsheet.
func CSV(dst []byte, product string, items []Item) []byte {
	buffer := bytes.NewBuffer(dst)
	rows := csv.NewWriter(buffer)
	for i, item := range items {
		_ = rows.Write([]string{
			input.Guard(product), strconv.Itoa(i + 1), input.Guard(item.ID), input.Guard(item.Name),
			strconv.FormatInt(item.Count, 10), string(rank.AppendScore(nil, item.Score)), item.Source,
		})
	}
	rows.Flush()
	return buffer.Bytes()
}

// Export writes every product's list, in the order of ids, as Recommend gives it for request.
func (r *Recommender) Export(ctx context.Context, out io.Writer, request Request, format Format) error {
	const productsEach = 2048
	chunks := slices.Collect(slices.Chunk(r.Products(), productsEach))
	buffers := make([][]byte, runtime.GOMAXPROCS(0))
	for round := range slices.Chunk(chunks, len(buffers)) {
		var workers errgroup.Group
		for worker, ids := range round {
			workers.Go(func() (err error) {
				buffers[worker], err = r.appendLists(ctx, buffers[worker][:0], ids, request, format)
				return err
			})
		}
		if err := workers.Wait(); err != nil {
			return err
		}
		for _, buffer := range buffers[:len(round)] {
			if _, err := out.Write(buffer); err != nil {
				return err
			}
		}
	}
	return nil
}

func (r *Recommender) appendLists(ctx context.Context, dst []byte, ids []string, request Request, format Format) ([]byte, error) {
	for i, id := range ids {
		request.Products = ids[i : i+1]
		response, err := r.Recommend(ctx, request)
		if err != nil {
			return nil, err
		}
		dst = format(dst, id, response.Recommendations)
	}
	return dst, ctx.Err()
}
