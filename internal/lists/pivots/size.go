package pivots

import "recs/internal/lists/rank"

const (
	// pageCounters bounds the partner counts that a page of the second pivot holds: about 100 MB of heap.
	pageCounters     = 1_000_000
	minPage, maxPage = 10, 10_000
	maxDepth         = 1000
)

// pageSize is the most products that can be taken in a row, anywhere, within pageCounters.
func pageSize(partners []int64) int {
	bound := func(i int) int64 { return min(partners[i], int64(len(partners))) }
	page, start := maxPage, 0
	var counters int64
	for end := range partners {
		counters += bound(end)
		for counters > pageCounters {
			counters -= bound(start)
			page = min(page, end-start)
			start++
		}
	}
	return max(page, minPage)
}

// depthFor is how many partners to keep, so that few lists run short once those that may not be shown are dropped.
// Each that does costs a search of its own.
func depthFor(shape rank.Shape, sales map[string]int64) int {
	// Partners are hidden in clusters, such as a whole season's, so the average share is not enough.
	const margin = 3
	var hidden int
	var allSales, visibleSales int64
	for product, sold := range sales {
		allSales += sold
		if shape.Visibility.Hidden(product) {
			hidden++
		} else {
			visibleSales += sold
		}
	}
	mostReturned := 0
	for _, partners := range shape.Returned {
		mostReturned = max(mostReturned, len(partners))
	}
	always := shape.Length + hidden + min(mostReturned, shape.Length)
	mostly := margin * int64(shape.Length) * max(allSales, 1) / max(visibleSales, 1)
	return min(always, int(mostly), maxDepth)
}
