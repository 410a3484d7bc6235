package recommend

import (
	"context"
	"io"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"
)

// Export writes every product's list, in the order of ids, as Recommend gives it for request.
func (r *Recommender) Export(ctx context.Context, out io.Writer, request Request, format Format) error {
	if _, err := io.WriteString(out, format.Header); err != nil {
		return err
	}
	const productsEach = 2048
	chunks := slices.Collect(slices.Chunk(r.offer.Products(), productsEach))
	buffers := make([][]byte, runtime.GOMAXPROCS(0))
	for round := range slices.Chunk(chunks, len(buffers)) {
		var workers errgroup.Group
		for worker, ids := range round {
			workers.Go(func() (err error) {
				request := request
				request.Products = ids
				buffers[worker], err = r.appendEach(ctx, buffers[worker][:0], request, format)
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

// appendEach appends a list for each of a request's products.
func (r *Recommender) appendEach(ctx context.Context, dst []byte, request Request, format Format) ([]byte, error) {
	var items []Item
	for one := range slices.Chunk(request.Products, 1) {
		request.Products = one
		response, err := r.recommendInto(ctx, request, items)
		if err != nil {
			return nil, err
		}
		items = response.Recommendations
		dst = format.Append(dst, one[0], items)
	}
	return dst, ctx.Err()
}
