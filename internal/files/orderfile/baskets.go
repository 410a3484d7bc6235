package orderfile

import (
	"recs/internal/lists/basket"
	"recs/internal/lists/returns"
)

// Grouped is a file read into memory.
type Grouped struct {
	Baskets      *returns.Baskets
	Descriptions Descriptions
}

// Group reads the orders that keep wants, as an import and a sync would. reject sees each bad row.
func (r *Reader) Group(keep func(order string) bool, reject func(*Line)) (Grouped, error) {
	// winners has the last row of each line that several rows are.
	winners := make(map[uint64]int)
	grouped, err := r.group(func(line *Line, row int) bool {
		if line.Err != nil {
			reject(line)
		}
		if line.Repeat {
			winners[line.identity] = row
		}
		return line.Err == nil && keep(line.Order)
	})
	counts := func(line *Line, row int) bool {
		winner, repeated := winners[line.identity]
		return line.Err == nil && (!repeated || winner == row) && keep(line.Order)
	}
	if err == nil && len(winners) > 0 {
		grouped, err = r.group(counts)
	}
	if err != nil {
		return grouped, err
	}
	return grouped, grouped.Baskets.Settle(func(visit func(*basket.Line)) error { return r.pipe(counts, visit) })
}

func (r *Reader) group(wanted func(line *Line, row int) bool) (Grouped, error) {
	grouped := Grouped{Baskets: returns.NewBaskets(), Descriptions: make(Descriptions)}
	described := func(line *Line, row int) bool {
		if !wanted(line, row) {
			return false
		}
		grouped.Descriptions.Note(line)
		return true
	}
	return grouped, r.pipe(described, grouped.Baskets.Add)
}

// pipe parses on one core while visit works on another.
func (r *Reader) pipe(wanted func(line *Line, row int) bool, visit func(*basket.Line)) error {
	const batchLines, batches = 4096, 8
	full := make(chan []basket.Line, batches)
	spare := make(chan []basket.Line, batches)
	for range batches {
		spare <- make([]basket.Line, 0, batchLines)
	}
	var err error
	go func() {
		defer close(full)
		batch, row := <-spare, 0
		err = r.Each(func(line *Line) error {
			row++
			if wanted(line, row) {
				batch = append(batch, line.Line)
			}
			if len(batch) == batchLines {
				full <- batch
				batch = <-spare
			}
			return nil
		})
		full <- batch
	}()
	for batch := range full {
		for i := range batch {
			visit(&batch[i])
		}
		spare <- batch[:0]
	}
	return err
}
