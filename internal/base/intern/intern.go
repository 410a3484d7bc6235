// Package intern numbers strings. It holds no pointers, so that millions of
// order ids cost the garbage collector nothing, and half a map's memory.
package intern

import (
	"unsafe"

	"github.com/zeebo/xxh3"
)

// Table gives each distinct string the next number. The zero value is ready.
// The fields are exported only so that a table can be encoded.
type Table struct {
	Text []byte
	Ends []int
	// slots hold the high half of a string's hash over its number plus one.
	slots []uint64
}

// Len is the number of strings.
func (t *Table) Len() int { return len(t.Ends) }

// At is the string with the given number.
func (t *Table) At(number uint32) string {
	start := 0
	if number > 0 {
		start = t.Ends[number-1]
	}
	// Text is only ever appended to, so the bytes never change.
	text := t.Text[start:t.Ends[number]]
	return unsafe.String(unsafe.SliceData(text), len(text))
}

// All are the strings in the order of their numbers.
func (t *Table) All() []string {
	all := make([]string, t.Len())
	for number := range all {
		all[number] = t.At(uint32(number))
	}
	return all
}

// Add returns the string's number, copying the string if it is new.
func (t *Table) Add(text string) uint32 {
	slot, tag := t.probe(text)
	if *slot == 0 {
		t.Text = append(t.Text, text...)
		t.Ends = append(t.Ends, len(t.Text))
		*slot = tag | uint64(len(t.Ends))
	}
	return uint32(*slot) - 1
}

// Find returns the string's number, if it has one. Like Add, it is not safe for concurrent use.
func (t *Table) Find(text string) (uint32, bool) {
	slot, _ := t.probe(text)
	return uint32(*slot) - 1, *slot != 0
}

func tagOf(text string) uint64 { return xxh3.HashString(text) &^ (1<<32 - 1) }

func (t *Table) probe(text string) (slot *uint64, tag uint64) {
	if 4*len(t.Ends) >= 3*len(t.slots) {
		t.grow()
	}
	tag = tagOf(text)
	for place := tag >> 32; ; place++ {
		slot = &t.slots[place&uint64(len(t.slots)-1)]
		if *slot == 0 || *slot>>32 == tag>>32 && t.At(uint32(*slot)-1) == text {
			return slot, tag
		}
	}
}

func (t *Table) grow() {
	old, size := t.slots, 64
	for size < 2*len(t.Ends) {
		size *= 2
	}
	// A table that was decoded has no slots yet.
	for number := 0; t.slots == nil && number < len(t.Ends); number++ {
		old = append(old, tagOf(t.At(uint32(number)))|uint64(number+1))
	}
	t.slots = make([]uint64, size)
	for _, entry := range old {
		if entry == 0 {
			continue
		}
		place := int(entry>>32) & (size - 1)
		for t.slots[place] != 0 {
			place = (place + 1) & (size - 1)
		}
		t.slots[place] = entry
	}
}
