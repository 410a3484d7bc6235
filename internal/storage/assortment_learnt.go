package storage

import (
	"encoding/binary"
	"math"

	"recs/internal/lists/assortment"
)

// learntUnit is the last decimal of the shares that are stored. They are rounded to it before they are used.
const learntUnit = 1e5

// appendLearnt appends an item's counts and shares as varints, since as JSON they would slow every sync.
func appendLearnt(dst []byte, item *assortment.Item) []byte {
	dst = binary.AppendVarint(dst, item.Sold.All)
	dst = binary.AppendVarint(dst, item.Sold.First)
	dst = binary.AppendVarint(dst, item.Joined)
	dst = binary.AppendVarint(dst, int64(item.SizeGroup))
	for _, baskets := range item.Sold.Within {
		dst = binary.AppendVarint(dst, baskets)
	}
	for _, share := range sharesOf(item) {
		dst = binary.AppendVarint(dst, int64(math.Round(*share*learntUnit)))
	}
	return dst
}

// readLearnt returns the rest. Where the numbers have run out, it reads zeros.
func readLearnt(numbers []byte, item *assortment.Item) []byte {
	next := func() int64 {
		value, length := binary.Varint(numbers)
		numbers = numbers[max(length, 0):]
		return value
	}
	item.Sold.All = next()
	item.Sold.First = next()
	item.Joined = next()
	item.SizeGroup = uint64(next())
	for span := range item.Sold.Within {
		item.Sold.Within[span] = next()
	}
	for _, share := range sharesOf(item) {
		*share = float64(next()) / learntUnit
	}
	return numbers
}

func sharesOf(item *assortment.Item) [3]*float64 {
	return [...]*float64{&item.Standing.Rise, &item.Standing.Head, &item.Repeat}
}
