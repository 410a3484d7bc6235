package cli

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"sync/atomic"
	"time"

	"recs/internal/lists/holdout"
	"recs/internal/storage"
)

// installAndRecordShare is the collector's Install. The collector calls it again and again, but the
// share is recorded once, or servers that disagree on it would keep taking turns.
func installAndRecordShare(
	shop *storage.Shop, layout storage.Layout, percent holdout.Percent,
) func(context.Context) error {
	share := storage.HoldoutShare{Percent: int(percent), From: time.Now().UTC()}
	var recorded atomic.Bool
	return func(ctx context.Context) error {
		if err := upgradeAndInstall(ctx, shop, layout); err != nil {
			return err
		}
		if recorded.Load() {
			return nil
		}
		if err := shop.RecordHoldout(ctx, share); err != nil {
			return err
		}
		recorded.Store(true)
		return nil
	}
}

// holdoutTable gives the rate and the lifts as percentages, where CSV has fractions. It has no bars,
// since its rows count different things.
func holdoutTable(grid [][]string) *table {
	measures := tableOfGrid(grid)
	measures.dropColumn("name")
	measures.renameColumn("key", "measure")
	key := slices.Index(measures.header, "measure")
	for _, cells := range measures.rows {
		for column, heading := range measures.header {
			switch heading {
			case "lift", "lift_low", "lift_high":
				cells[column] = formatFraction("%+.1f%%", cells[column])
			case "with_lists", "held_out":
				if cells[key] == "conversion_rate" {
					cells[column] = formatFraction("%.2f%%", cells[column])
				}
			}
		}
	}
	return measures
}

// formatFraction leaves an empty cell alone.
func formatFraction(percentLayout, cell string) string {
	fraction, err := strconv.ParseFloat(cell, 64)
	if err != nil {
		return cell
	}
	return fmt.Sprintf(percentLayout, 100*fraction)
}
