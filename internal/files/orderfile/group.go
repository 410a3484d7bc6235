package orderfile

import (
	"recs/internal/base/ahead"
	"recs/internal/lists/basket"
	"recs/internal/lists/returns"
)

// Grouped is a file read into memory.
type Grouped struct {
	Baskets      *returns.Baskets
	Descriptions Descriptions
}

// lineFilter says whether a line is wanted. row counts the file's lines from 1, the same in every reading.
type lineFilter func(line *Line, row int) bool

// Group reads the orders that keep wants, as an import and a sync would. reject sees each bad row once.
func (r *Reader) Group(keep func(order string) bool, reject func(*Line)) (Grouped, error) {
	// lastRows has, for each line that several rows are, the one that an import would leave stored.
	lastRows := make(map[uint64]int)
	grouped, err := r.group(func(line *Line, row int) bool {
		if line.Err != nil {
			reject(line)
			return false
		}
		if line.Repeat {
			lastRows[line.identity] = row
		}
		return keep(line.Order)
	})
	if err != nil {
		return Grouped{}, err
	}

	counts := func(line *Line, row int) bool {
		last, repeated := lastRows[line.identity]
		replaced := repeated && row != last
		return line.Err == nil && !replaced && keep(line.Order)
	}
	// Few files repeat a line, and only those are grouped twice.
	if len(lastRows) > 0 {
		grouped, err = r.group(counts)
		if err != nil {
			return Grouped{}, err
		}
	}
	readAgain := func(visit func(*basket.Line)) error { return r.pipe(counts, visit) }
	if err := grouped.Baskets.Settle(readAgain); err != nil {
		return Grouped{}, err
	}
	return grouped, nil
}

func (r *Reader) group(wanted lineFilter) (Grouped, error) {
	grouped := Grouped{Baskets: returns.NewBaskets(), Descriptions: make(Descriptions)}
	describeWanted := func(line *Line, row int) bool {
		if !wanted(line, row) {
			return false
		}
		grouped.Descriptions.Note(line)
		return true
	}
	err := r.pipe(describeWanted, grouped.Baskets.Add)
	return grouped, err
}

// pipe parses and filters on one core while visit works on another.
func (r *Reader) pipe(wanted lineFilter, visit func(*basket.Line)) error {
	parse := func(visit func(*basket.Line) error) error {
		row := 0
		return r.Each(func(line *Line) error {
			row++
			if !wanted(line, row) {
				return nil
			}
			return visit(&line.Line)
		})
	}
	return ahead.Each(parse, keepLine, func(line *basket.Line) error {
		visit(line)
		return nil
	})
}

func keepLine(into, line *basket.Line) (bytes int) {
	*into = *line
	return len(line.Order) + len(line.Product)
}
