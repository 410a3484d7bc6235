package orderfile

import "strings"

// maxStatuses bounds the memory that a column of free text can take.
const maxStatuses = 100

// statusReader reads the columns that say whether a line was sold.
type statusReader struct {
	at       *positions
	meanings map[string]meaning
	// unknown counts the rows of each status in meanings that recs does not know.
	unknown map[string]int
}

func newStatusReader(at *positions) *statusReader {
	return &statusReader{at: at, meanings: make(map[string]meaning), unknown: make(map[string]int)}
}

// bareStatus is the value of a column that is just called "status", which may be the line's or the order's.
type bareStatus struct {
	given bool
	// voidsOrder says that, if it is the order's, none of the order's lines count.
	voidsOrder bool
}

// read sets a line's OrderCancelled, Cancelled and Returned. The line must have its quantity.
func (s *statusReader) read(line *Line) bareStatus {
	row := line.Row
	ofOrder := s.meaningOf(row.Optional(s.at.orderStatus))
	ofPayment := s.meaningOf(row.Optional(s.at.paymentStatus))
	line.OrderCancelled = ofOrder.isVoid() || ofPayment.isVoid() || isYes(row.Optional(s.at.orderCancelled))

	bareText := row.Optional(s.at.status)
	bare := s.meaningOf(bareText)
	ofLine := s.meaningOf(row.Optional(s.at.lineStatus))
	statusReturned := bare == returned || ofLine == returned
	statusCancelled := !statusReturned && (bare == cancelled || ofLine == cancelled)
	cameBack := statusReturned || isYes(row.Optional(s.at.returned))
	neverSold := statusCancelled || isYes(row.Optional(s.at.cancelled))
	// A negative line that is marked as returned is the return itself, and must offset its sale.
	isSale := line.Quantity >= 0
	line.Returned = cameBack && isSale && !neverSold
	line.Cancelled = neverSold || line.Returned

	refunded := bare == returned && isSale && isRefund(bareText)
	return bareStatus{given: bareText != "", voidsOrder: bare == cancelled || refunded}
}

func (s *statusReader) meaningOf(status string) meaning {
	if status == "" {
		return sold
	}
	return s.lookUp(status)
}

func (s *statusReader) lookUp(status string) meaning {
	found, met := s.meanings[status]
	if !met {
		found = meaningOf(status)
		if len(s.meanings) == maxStatuses {
			return found
		}
		s.meanings[strings.Clone(status)] = found
	}
	if found == unknown {
		s.unknown[strings.Clone(status)]++
	}
	return found
}
