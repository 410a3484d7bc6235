// Package stale finds the orders that differ from their lines where no stamp tells of it, as after a deletion.
//
// It cuts the order ids into ranges, compares the totals of the lines and the orders in each, and cuts again
// the ranges that differ. So the cluster adds up everything once, and only a few orders are read.
package stale

import (
	"context"
	"errors"
	"slices"

	"recs/internal/cluster"
	"recs/internal/storage"
)

// ErrTooMany says that regrouping every order is the lesser work.
var ErrTooMany = errors.New("too many orders differ from their lines to look for each")

const (
	// cuts is about how many parts a range is cut into. The cluster tests each document against each.
	cuts = 12
	// smallRange is the number of lines up to which a range is regrouped whole.
	smallRange = 1000
	// mostRanges take about as long as regrouping a million lines.
	mostRanges = 100
)

// Side is the lines or the orders, as of their last refresh.
type Side interface {
	TotalsIn(ctx context.Context, ranges []storage.OrderRange) ([]cluster.Totals, error)
	OrdersIn(ctx context.Context, ids storage.OrderRange) ([]string, error)
}

// Orders is the repository of orders.
type Orders interface {
	Side
	Sample(ctx context.Context, ids storage.OrderRange, about int) ([]string, error)
}

// Find gives the stale orders, and some of their neighbours.
func Find(ctx context.Context, lines Side, orders Orders) ([]string, error) {
	s := search{lines: lines, orders: orders}
	if err := s.compare(ctx, []storage.OrderRange{{}}); err != nil {
		return nil, err
	}
	for len(s.large) > 0 {
		next := s.large[0]
		s.large = s.large[1:]
		if err := s.cut(ctx, next); err != nil {
			return nil, err
		}
	}
	return s.ordersInSmall(ctx)
}

// search holds the ranges that are known to differ.
type search struct {
	lines        Side
	orders       Orders
	large, small []storage.OrderRange
	differing    int
}

func (s *search) compare(ctx context.Context, ranges []storage.OrderRange) error {
	stored, err := s.lines.TotalsIn(ctx, ranges)
	if err != nil {
		return err
	}
	accounted, err := s.orders.TotalsIn(ctx, ranges)
	if err != nil {
		return err
	}
	for i, ids := range ranges {
		if stored[i].Equal(accounted[i]) {
			continue
		}
		s.differing++
		if max(stored[i].Count, accounted[i].Count) <= smallRange {
			s.small = append(s.small, ids)
		} else {
			s.large = append(s.large, ids)
		}
	}
	if s.differing > mostRanges {
		return ErrTooMany
	}
	return nil
}

func (s *search) cut(ctx context.Context, whole storage.OrderRange) error {
	ends, err := s.orders.Sample(ctx, whole, cuts)
	if err != nil {
		return err
	}
	if len(ends) == 0 {
		// Its many lines are in no order at all.
		return ErrTooMany
	}
	ends = slices.DeleteFunc(ends, func(id string) bool { return id == whole.From })
	if len(ends) == 0 {
		s.small = append(s.small, whole)
		return nil
	}
	slices.Sort(ends)
	var parts []storage.OrderRange
	from := whole.From
	for _, end := range append(ends, whole.Below) {
		parts = append(parts, storage.OrderRange{From: from, Below: end})
		from = end
	}
	return s.compare(ctx, parts)
}

func (s *search) ordersInSmall(ctx context.Context) ([]string, error) {
	var found []string
	for _, ids := range s.small {
		for _, side := range []Side{s.lines, s.orders} {
			some, err := side.OrdersIn(ctx, ids)
			if err != nil {
				return nil, err
			}
			found = append(found, some...)
		}
	}
	slices.Sort(found)
	return slices.Compact(found), nil
}
