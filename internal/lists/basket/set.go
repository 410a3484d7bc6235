// Package basket groups order lines into baskets, in memory. It does no I/O.
package basket

import (
	"slices"

	"github.com/zeebo/xxh3"

	"recs/internal/base/intern"
)

// MaxProducts is the largest basket that counts. A larger one is a stock list, not a purchase,
// and would add millions of pairs.
const MaxProducts = 2000

// Set is a shop's orders. Orders and products go by their numbers in the tables.
type Set struct {
	OrderIDs, Products intern.Table
	Orders             []Order
	// Items holds every order's products, end to end.
	Items []uint32
	// Returned has, for the few orders that have any, the products that were ordered and wholly returned.
	Returned map[uint32][]uint32
}

// Order is one order. With no lines it is deleted, and only keeps its number.
type Order struct {
	// Time is that of the earliest line in epoch milliseconds, or 0 if none has a date.
	Time     int64
	Customer Customer
	// Checksum and Lines are the totals of the stored lines.
	Checksum int64
	Lines    uint32
	// Start and Size place the products in Set.Items. Past MaxProducts none are kept.
	Start, Size uint32
}

// Customer is the hash of a customer's id, or 0 for none.
type Customer uint64

// ExcludedCustomer stands on the orders of excluded customers who were then forgotten. Its orders never count.
const ExcludedCustomer = "(excluded)"

// CustomerOf hashes an id.
func CustomerOf(id string) Customer {
	if id == "" {
		return 0
	}
	return Customer(xxh3.HashString(id) | 1)
}

// Basket is the products of an order that count, in ascending order of their numbers.
func (s *Set) Basket(order uint32) []uint32 {
	o := &s.Orders[order]
	if o.Size > MaxProducts {
		return nil
	}
	return s.Items[o.Start : o.Start+o.Size]
}

// WithSale is the number of orders that are neither credit notes nor cancelled.
func (s *Set) WithSale() int {
	count := 0
	for number, order := range s.Orders {
		if order.Size > 0 || s.Returned[uint32(number)] != nil {
			count++
		}
	}
	return count
}

// AppendIDs appends the ids of some products.
func (s *Set) AppendIDs(ids []string, products []uint32) []string {
	for _, product := range products {
		ids = append(ids, s.Products.At(product))
	}
	return ids
}

// ByCustomer sorts out some orders, and keeps their sequence. It leaves out those with no customer.
func (s *Set) ByCustomer(orders []uint32) map[Customer][]uint32 {
	byCustomer := make(map[Customer][]uint32)
	for _, number := range orders {
		if customer := s.Orders[number].Customer; customer != 0 {
			byCustomer[customer] = append(byCustomer[customer], number)
		}
	}
	return byCustomer
}

// Oversize is the number of baskets that are left out for their size.
func (s *Set) Oversize() int {
	count := 0
	for _, order := range s.Orders {
		if order.Size > MaxProducts {
			count++
		}
	}
	return count
}

// Restore appends an order that was grouped earlier.
func (s *Set) Restore(id string, order Order, kept, returned []string) {
	number := s.OrderIDs.Add(id)
	order.Start = uint32(len(s.Items))
	for _, product := range kept {
		s.Items = append(s.Items, s.Products.Add(product))
	}
	slices.Sort(s.Items[order.Start:])
	if order.Size <= MaxProducts {
		order.Size = uint32(len(kept))
	}
	s.Orders = append(s.Orders, order)

	var numbers []uint32
	for _, product := range returned {
		numbers = append(numbers, s.Products.Add(product))
	}
	slices.Sort(numbers)
	s.setReturned(number, numbers)
}

func (s *Set) setReturned(order uint32, products []uint32) {
	if len(products) == 0 {
		delete(s.Returned, order)
		return
	}
	if s.Returned == nil {
		s.Returned = make(map[uint32][]uint32)
	}
	s.Returned[order] = products
}

// Sale is a product's latest line.
type Sale struct {
	Seller string
	Time   int64
}

// Later picks the sale that names a product's seller, whatever the order in which they are met.
func (s Sale) Later(other Sale) Sale {
	if other.Seller == "" {
		return s
	}
	if s.Seller == "" || other.Time > s.Time || other.Time == s.Time && other.Seller < s.Seller {
		return other
	}
	return s
}
