// Package recall measures lists against the orders that came later. It does no I/O.
package recall

import (
	"cmp"
	"math"
	"slices"

	"github.com/zeebo/xxh3"
)

const (
	// Depth is the length of the lists that are judged.
	Depth = 10
	// LargestCart is the most products of an order that are given as its cart.
	LargestCart = 20
	z95         = 1.959964
)

// Found is the share of some products, Depth at most, that a list holds.
func Found(sought, list []string) float64 {
	found := 0
	for _, id := range list[:min(len(list), Depth)] {
		if slices.Contains(sought, id) {
			found++
		}
	}
	return float64(found) / float64(min(len(sought), Depth))
}

// ByAnchor is the mean of what each product's list finds of the rest of its order, which must have a pair.
// hits is the share of those lists that find anything. No list may be longer than Depth, or hold its own product.
func ByAnchor(products []string, listOf func(id string) []string) (recall, hits float64) {
	inOrder := make(map[string]bool, len(products))
	for _, id := range products {
		inOrder[id] = true
	}
	for _, anchor := range products {
		found := 0.0
		for _, id := range listOf(anchor) {
			if inOrder[id] {
				found++
			}
		}
		recall += found
		hits += min(found, 1)
	}
	size := float64(len(products))
	return recall / size / min(size-1, Depth), hits / size
}

// Shuffle puts an order's products into a sequence that is arbitrary, and the same each time.
func Shuffle(order string, products []string) {
	seed := xxh3.HashString(order)
	slices.SortFunc(products, func(a, b string) int {
		return cmp.Compare(xxh3.HashStringSeed(a, seed), xxh3.HashStringSeed(b, seed))
	})
}

// Halve splits shuffled products into a cart, and the rest that is to be found.
func Halve(products []string) (cart, sought []string) {
	cut := min((len(products)+1)/2, LargestCart)
	return products[:cut], products[cut:]
}

// Estimate is a mean and its 95% interval.
type Estimate struct {
	Mean float64 `json:"mean"`
	Low  float64 `json:"low"`
	High float64 `json:"high"`
}

// Of estimates the mean of some shares.
func Of(shares []float64) Estimate {
	return estimate(shares, 0)
}

// GainOf estimates by how much some shares exceed others, pair by pair.
func GainOf(shares, others []float64) Estimate {
	gains := make([]float64, len(shares))
	for i := range gains {
		gains[i] = shares[i] - others[i]
	}
	return estimate(gains, -1)
}

// estimate keeps its interval within [least, 1].
func estimate(values []float64, least float64) Estimate {
	n := float64(len(values))
	var mean, squares float64
	for _, value := range values {
		mean += value / n
	}
	for _, value := range values {
		squares += (value - mean) * (value - mean)
	}
	margin := 1.0
	if n > 1 {
		margin = z95 * math.Sqrt(squares/(n-1)/n)
	}
	return Estimate{Mean: Round(mean), Low: Round(max(mean-margin, least)), High: Round(min(mean+margin, 1))}
}

// Round keeps six decimals.
func Round(value float64) float64 {
	return math.Round(value*1e6) / 1e6
}
