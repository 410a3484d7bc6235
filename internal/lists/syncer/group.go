package syncer

import (
	"context"
	"errors"
	"fmt"

	"github.com/rs/zerolog"

	"recs/internal/cluster"
	"recs/internal/lists/assortment"
	"recs/internal/lists/basket"
	"recs/internal/lists/credit"
	"recs/internal/lists/freshness"
	"recs/internal/lists/stale"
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

func (r run) group(ctx context.Context, choice engineChoice, in inputs) (grouped, error) {
	if err := r.shop.OrderLines.StampStrays(ctx); err != nil {
		return grouped{}, err
	}
	last := r.journal.checkpoint
	g := grouper{run: r, choice: choice, products: in.products}
	out := grouped{credits: last.Credits, grouping: last.Grouping}
	out.grouping.Method = freshness.Digest(storage.Format, choice.name, choice.parents, r.installed.ChangedAt)
	if r.options.Full || out.grouping.Method != last.Grouping.Method {
		out.credits = storage.Credits{}
		out.grouping.Watermark = 0
	}
	if err := g.settleCredits(ctx, &out); err != nil {
		return out, fmt.Errorf("set credit notes against their sales: %w", err)
	}
	if err := g.audit(ctx, &out); err != nil {
		return out, fmt.Errorf("group baskets: %w", err)
	}
	if out.changed {
		out.grouping.Generation = choice.generation
		out.grouping.At = r.now
	}

	var err error
	out.oversize, err = r.shop.Orders.Count(ctx, storage.Oversize())
	if out.oversize > last.Oversize {
		zerolog.Ctx(ctx).Warn().Msgf("%d baskets of more than %d products are left out", out.oversize,
			basket.MaxProducts)
	}
	return out, err
}

// grouper has an engine write orders.
type grouper struct {
	run      run
	choice   engineChoice
	products *assortment.Assortment
}

// readingEngine is one that reads the lines itself.
type readingEngine interface {
	RegroupAll(ctx context.Context, readAll func(visit func(*storage.StoredLine)) error) error
}

// settleCredits also regroups, where all lines would otherwise be read for that a second time.
func (g grouper) settleCredits(ctx context.Context, out *grouped) (err error) {
	lines := g.run.shop.OrderLines
	engine, reads := g.choice.engine.(readingEngine)
	if !reads || out.grouping.Watermark != 0 {
		out.credits, err = credit.Settle(ctx, lines, out.credits)
		return err
	}
	if err := g.beforeWriting(ctx, true); err != nil {
		return err
	}
	err = engine.RegroupAll(ctx, func(visit func(*storage.StoredLine)) (err error) {
		out.credits, err = credit.SettleAndRead(ctx, lines, visit)
		return err
	})
	out.changed = true
	out.grouping.Watermark = out.credits.Watermark
	return err
}

// audit regroups until the orders account for every line.
func (g grouper) audit(ctx context.Context, out *grouped) (err error) {
	mayRepair := out.grouping.Watermark != 0
	audit := storage.Audit{
		Source: g.run.shop.OrderLines,
		Query:  storage.StampedLines(),
		Accounted: func(ctx context.Context) (_ cluster.Totals, err error) {
			out.lines, err = g.run.shop.Orders.Accounted(ctx)
			return out.lines, err
		},
		Regroup: func(ctx context.Context, from, below int64) (int64, error) {
			out.changed = true
			if err := g.beforeWriting(ctx, from == 0); err != nil {
				return 0, err
			}
			if from == 0 && mayRepair {
				mayRepair = false
				if err := g.repair(ctx); !needsEveryOrder(err) {
					return below, err
				}
			}
			return g.choice.engine.Regroup(ctx, from, below)
		},
	}
	out.grouping.Watermark, _, err = audit.Run(ctx, out.grouping.Watermark)
	return err
}

// needsEveryOrder also holds where a cluster refuses the ranges of ids by which stale orders are found.
func needsEveryOrder(repairErr error) bool {
	return errors.Is(repairErr, stale.ErrTooMany) || cluster.IsTooExpensive(repairErr)
}

// repair regroups only the orders that differ from their lines.
func (g grouper) repair(ctx context.Context) error {
	shop := g.run.shop
	ids, err := stale.Find(ctx, shop.OrderLines, shop.Orders)
	if err != nil {
		return err
	}
	if err := g.choice.engine.RegroupOrders(ctx, ids); err != nil {
		return err
	}
	// A deleted line may have been its product's last sale, or its only one.
	return shop.OrderLines.EachLastSale(ctx, storage.StampedLines(), g.products.NoteSale)
}

// beforeWriting withdraws all that is known of the orders that are about to be regrouped.
func (g grouper) beforeWriting(ctx context.Context, everyOrder bool) error {
	if everyOrder {
		g.products.ForgetOrders()
	}
	return g.run.journal.writeAhead(ctx, func(c *storage.Checkpoint) {
		c.Grouping.Generation = g.choice.generation
		if everyOrder {
			c.Grouping.Method = ""
			c.Grouping.Watermark = 0
		}
	})
}
