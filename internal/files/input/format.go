package input

// format is one way in which a file can hold a table.
type format interface {
	// probe finds the header, with the help of the names that the vocabulary knows.
	probe(file *File, options Options, vocabulary Vocabulary) (layout, error)
}

// markedFormat is one that can be told by a file's first bytes or by its name.
type markedFormat interface {
	format
	// holds reports whether a file is in this format. It fails for one that plainly is, and cannot be read.
	holds(file *File, options Options) (bool, error)
}

// markedFormats are asked in this order. A file that none of them holds is taken for separated text.
var markedFormats = []markedFormat{parquetFormat{}, workbookFormat{}, feedFormat{}, jsonFormat{}}

func formatOf(file *File, options Options) (format, error) {
	for _, candidate := range markedFormats {
		holds, err := candidate.holds(file, options)
		if err != nil {
			return nil, err
		}
		if holds {
			return candidate, nil
		}
	}
	return separatedFormat{}, nil
}

// rowSource visits all of a file's rows, titles and header too. Their cells are untrimmed, and of any number.
type rowSource func(visit func(*Row) error) error

// layout is what probing found out about a file.
type layout struct {
	heading heading
	rows    rowSource
	// isJSON says that the rows come from records.
	isJSON bool
	// separator is 0 unless the file is separated text.
	separator byte
	// pointDecimal says that the format itself writes numbers with a point.
	pointDecimal bool
	// dayShift is added to a date that is given as a spreadsheet's count of days.
	dayShift float64
}

func (l *layout) isSeparated() bool {
	return l.separator != 0
}
