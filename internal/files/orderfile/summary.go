package orderfile

import (
	"math"
	"strings"
	"time"

	"github.com/zeebo/xxh3"

	"recs/internal/base/hashset"
	"recs/internal/lists/charge"
)

// Summary is what order lines were understood to say, by which an operator sees at once that a file was misread.
type Summary struct {
	// Orders are those with a sale, and WithPair those of them that sold two products or more, charges apart.
	Orders   int `json:"orders"`
	WithPair int `json:"with_pair"`
	// Revenue is by currency, which is empty where the file names none. It is net of negative lines.
	Revenue map[string]float64 `json:"revenue"`
	First   time.Time          `json:"first,omitzero"`
	Last    time.Time          `json:"last,omitzero"`

	// These count lines. The void ones are cancelled or returned, and in none of the other figures.
	Void     int `json:"void_lines"`
	Undated  int `json:"undated_lines"`
	Unpriced int `json:"unpriced_lines"`
	// ByOtherID counts the lines that lack a value in the product's column, and go by another.
	ByOtherID int `json:"lines_by_other_id"`
	// Continued counts the lines that name no order, and were given the one above.
	Continued int `json:"continued_lines"`
	// PassedOver counts the rows that are no lines, such as totals and notes.
	PassedOver int `json:"rows_passed_over"`
}

// Add takes another file's summary into account.
func (s *Summary) Add(other *Summary) {
	s.Orders += other.Orders
	s.WithPair += other.WithPair
	s.Void += other.Void
	s.Undated += other.Undated
	s.Unpriced += other.Unpriced
	s.ByOtherID += other.ByOtherID
	s.Continued += other.Continued
	s.PassedOver += other.PassedOver
	if s.Revenue == nil {
		s.Revenue = make(map[string]float64)
	}
	for currency, amount := range other.Revenue {
		s.Revenue[currency] = toCents(s.Revenue[currency] + amount)
	}
	if s.First.IsZero() || !other.First.IsZero() && other.First.Before(s.First) {
		s.First = other.First
	}
	if other.Last.After(s.Last) {
		s.Last = other.Last
	}
}

func toCents(amount float64) float64 {
	return math.Round(amount*100) / 100
}

// maxCurrencies bounds the memory that a column of free text can take.
const maxCurrencies = 200

// Tally works out the Summary of one reading of a file.
type Tally struct {
	summary     Summary
	first, last int64
	revenue     map[string]*float64
	run         run
	orders      pairSet
}

// run is the sales of one order in rows that follow each other.
type run struct {
	order string
	// product and name are those of its first line that may be no charge.
	product, name string
	hasPair       bool
}

// Note takes a good line into account.
func (t *Tally) Note(line *Line) {
	switch {
	case line.Repeat:
		return
	case line.Cancelled || line.OrderCancelled:
		t.summary.Void++
		return
	case line.ByOtherID:
		t.summary.ByOtherID++
	}
	if line.Continues {
		t.summary.Continued++
	}
	t.noteTime(line.Time)
	t.noteRevenue(line)
	if line.Quantity > 0 {
		t.noteSale(line)
	}
}

func (t *Tally) noteTime(millis int64) {
	if millis == 0 {
		t.summary.Undated++
		return
	}
	if t.first == 0 || millis < t.first {
		t.first = millis
	}
	if t.last == 0 || millis > t.last {
		t.last = millis
	}
}

func (t *Tally) noteRevenue(line *Line) {
	if !line.HasPrice {
		t.summary.Unpriced++
		return
	}
	sum := t.revenue[line.Currency]
	if sum == nil && len(t.revenue) < maxCurrencies {
		if t.revenue == nil {
			t.revenue = make(map[string]*float64)
		}
		sum = new(float64)
		t.revenue[strings.Clone(line.Currency)] = sum
	}
	if sum != nil {
		*sum += line.Price * line.Quantity
	}
}

func (t *Tally) noteSale(line *Line) {
	r := &t.run
	switch {
	case line.Order != r.order:
		t.endRun()
		*r = run{order: line.Order, product: line.Product, name: line.Name}
	case r.hasPair || line.Product == r.product || charge.Is(line.Product, line.Name):
	case charge.Is(r.product, r.name):
		r.product = line.Product
		r.name = line.Name
	default:
		r.hasPair = true
	}
}

func (t *Tally) endRun() {
	if t.run.order == "" {
		return
	}
	isNew, becamePair := t.orders.note(xxh3.HashString(t.run.order), xxh3.HashString(t.run.product), t.run.hasPair)
	if isNew {
		t.summary.Orders++
	}
	if becamePair {
		t.summary.WithPair++
	}
	t.run = run{}
}

// Summary is of the lines so far, and of the rows that their reader passed over.
func (t *Tally) Summary(passedOver int) *Summary {
	t.endRun()
	summary := t.summary
	summary.PassedOver = passedOver
	summary.Revenue = make(map[string]float64)
	for currency, sum := range t.revenue {
		summary.Revenue[currency] = toCents(*sum)
	}
	if t.first != 0 {
		summary.First = time.UnixMilli(t.first).UTC()
		summary.Last = time.UnixMilli(t.last).UTC()
	}
	return &summary
}

// pairSet knows of each order whether it has a pair, wherever in a file its rows stand. An order
// takes one slot: its hash, whose lowest bits give way to a mark of the one product that it has.
type pairSet struct {
	orders hashset.Set
}

const (
	markBits = 1<<16 - 1
	// pairMark is no product's, since those are odd.
	pairMark = 2
)

func (p *pairSet) note(order, product uint64, hasPair bool) (isNew, becamePair bool) {
	mark := product&markBits | 1
	if hasPair {
		mark = pairMark
	}
	slot, isNew := p.orders.Take(order&^markBits|mark, ^uint64(markBits))
	if isNew {
		return true, hasPair
	}
	before := *slot & markBits
	if before == pairMark || before == mark {
		return false, false
	}
	*slot = *slot&^markBits | pairMark
	return false, true
}
