package orderfile

import "recs/internal/basket"

// Grouped is a file read into memory.
type Grouped struct {
	Set          *basket.Set
	Builder      *basket.Builder
	Descriptions Descriptions
}

// Group reads the orders that keep wants, or all if it is nil, as an import and a sync would. reject sees each bad row.
func (r *Reader) Group(keep func(order string) bool, reject func(*Line) error) (Grouped, error) {
	// last holds the row that wins for each line that several rows are.
	last := make(map[uint64]int)
	grouped, err := r.group(func(line *Line, row int) (bool, error) {
		if line.Err != nil {
			return false, reject(line)
		}
		if line.Repeat {
			last[line.identity] = row
		}
		return keep == nil || keep(line.Order), nil
	})
	if err != nil || len(last) == 0 {
		return grouped, err
	}
	return r.group(func(line *Line, row int) (bool, error) {
		winner, repeated := last[line.identity]
		return line.Err == nil && (!repeated || winner == row) && (keep == nil || keep(line.Order)), nil
	})
}

// group parses on one core while it numbers ids on another.
func (r *Reader) group(wanted func(line *Line, row int) (bool, error)) (grouped Grouped, err error) {
	const batchLines, batches = 4096, 8
	grouped = Grouped{Set: new(basket.Set), Descriptions: make(Descriptions)}
	grouped.Builder = basket.NewBuilder(grouped.Set)
	full, spare := make(chan []basket.Line, batches), make(chan []basket.Line, batches)
	for range batches {
		spare <- make([]basket.Line, 0, batchLines)
	}
	go func() {
		defer close(full)
		batch, row := <-spare, 0
		err = r.Each(func(line *Line) error {
			row++
			keep, err := wanted(line, row)
			if !keep {
				return err
			}
			grouped.Descriptions.Note(line)
			if batch = append(batch, line.Line); len(batch) == batchLines {
				full <- batch
				batch = <-spare
			}
			return nil
		})
		full <- batch
	}()
	for batch := range full {
		for i := range batch {
			grouped.Builder.Add(&batch[i])
		}
		spare <- batch[:0]
	}
	return grouped, err
}
