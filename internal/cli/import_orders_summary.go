package cli

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"recs/internal/files/orderfile"
)

// printOrderSummary says what the files of orders were understood to hold, if there were any.
func printOrderSummary(out *printer, summary *orderfile.Summary) {
	if summary == nil {
		return
	}
	out.linef("Orders: %d, of which %d with a pair of products; %s; %s.",
		summary.Orders, summary.WithPair, describeRevenue(summary.Revenue), describeSpan(summary))

	var remarks []string
	remark := func(count int, what string) {
		if count > 0 {
			remarks = append(remarks, fmt.Sprintf("%s: %d", what, count))
		}
	}
	remark(summary.Void, "cancelled or returned")
	remark(summary.ByOtherID, "known by another column than the product's")
	remark(summary.Continued, "given the order above")
	if len(summary.Revenue) > 0 {
		remark(summary.Unpriced, "without a price")
	}
	if !summary.First.IsZero() {
		remark(summary.Undated, "without a date")
	}
	if remarks != nil {
		out.linef("Lines %s.", strings.Join(remarks, "; "))
	}
	if summary.PassedOver > 0 {
		out.linef("Rows passed over as totals, notes or repeats of an order's lines: %d.", summary.PassedOver)
	}
	if summary.Orders > 1 && summary.WithPair == 0 {
		out.notef("No order has two products, so these files add no pairs. Is the order's column the right one?")
	}
}

func describeRevenue(revenue map[string]float64) string {
	if len(revenue) == 0 {
		return "no prices"
	}
	var sums []string
	for _, currency := range slices.Sorted(maps.Keys(revenue)) {
		sums = append(sums, strings.TrimSpace(fmt.Sprintf("%.2f %s", revenue[currency], currency)))
	}
	return "revenue " + strings.Join(sums, " and ")
}

func describeSpan(summary *orderfile.Summary) string {
	if summary.First.IsZero() {
		return "no dates"
	}
	return fmt.Sprintf("from %s to %s", summary.First.Format(time.DateOnly), summary.Last.Format(time.DateOnly))
}
