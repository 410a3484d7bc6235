package syncer

import (
	"context"
	"fmt"

	"github.com/rs/zerolog"

	"recs/internal/cluster"
	"recs/internal/lists/basket"
	"recs/internal/lists/credit"
	"recs/internal/lists/freshness"
	"recs/internal/storage"
)

// grouped says that the orders are up to date with their lines.
type grouped struct {
	credits  storage.Credits
	grouping storage.Grouping
	// lines are the totals that the orders account for.
	lines cluster.Totals
	// changed says that some orders were regrouped.
	changed  bool
	oversize int64
}

func (r run) group(ctx context.Context, choice engineChoice, in inputs) (out grouped, err error) {
	if err := r.shop.OrderLines.StampStrays(ctx); err != nil {
		return out, err
	}
	last := r.journal.checkpoint
	method := freshness.Digest(storage.Format, choice.name, choice.parents, r.installed.ChangedAt)
	if r.options.Full {
		last.Credits = storage.Credits{}
	}
	if r.options.Full || method != last.Grouping.Method {
		last.Grouping.Watermark = 0
	}
	out.credits, err = credit.Settle(ctx, r.shop.OrderLines, last.Credits)
	if err != nil {
		return out, err
	}

	audit := storage.Audit{
		Source: r.shop.OrderLines,
		Query:  storage.StampedLines(),
		Accounted: func(ctx context.Context) (_ cluster.Totals, err error) {
			out.lines, err = r.shop.Orders.Accounted(ctx)
			return out.lines, err
		},
		Regroup: func(ctx context.Context, from, below int64) (int64, error) {
			out.changed = true
			return r.regroup(ctx, choice, in, from, below)
		},
	}
	watermark, err := audit.Run(ctx, last.Grouping.Watermark)
	if err != nil {
		return out, fmt.Errorf("group baskets: %w", err)
	}
	out.grouping = last.Grouping
	if out.changed {
		out.grouping = storage.Grouping{Method: method, Watermark: watermark, Generation: choice.generation, At: r.now}
	}
	out.oversize, err = r.shop.Orders.Count(ctx, storage.Oversize())
	if out.oversize > last.Oversize {
		zerolog.Ctx(ctx).Warn().Msgf("%d baskets of more than %d products are left out", out.oversize, basket.MaxProducts)
	}
	return out, err
}

func (r run) regroup(ctx context.Context, choice engineChoice, in inputs, from, below int64) (int64, error) {
	err := r.journal.writeAhead(ctx, func(c *storage.Checkpoint) {
		c.Grouping.Generation = choice.generation
		if from == 0 {
			c.Grouping.Method = ""
			c.Grouping.Watermark = 0
		}
	})
	if err != nil {
		return 0, err
	}
	if from == 0 {
		in.products.ForgetOrders()
	}
	return choice.engine.Regroup(ctx, from, below)
}
