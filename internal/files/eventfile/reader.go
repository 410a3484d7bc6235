package eventfile

import (
	"strconv"
	"strings"

	"github.com/zeebo/xxh3"

	"recs/internal/base/rawjson"
	"recs/internal/events/normalize"
	"recs/internal/files/input"
)

// ownColumnPrefix begins the names of the columns that a rejects file adds.
const ownColumnPrefix = "recs_"

// textColumn and countColumn are copied to a record under a key.
type textColumn struct {
	key    string
	column int
}

type countColumn struct {
	key     string
	column  int
	numbers *input.Numbers
}

// reader is one reading of a file.
type reader struct {
	file    *File
	texts   []textColumn
	counts  []countColumn
	amounts []countColumn
	// unread are the columns with no role, which only tell events apart.
	unread                  []int
	id, product, time, date int
	times, dates            *input.Dates

	buffer []byte
	// prefix is as in input.Record.
	prefix uint64
	// lastID and lastProduct are those of the first of the latest rows with one id.
	lastID, lastProduct string
	// seen counts the rows that have a day and no time, by their hash.
	seen map[uint64]int64
}

// Each visits each row with its record, whose Err says why the row is no event.
func (f *File) Each(visit func(*input.Row, input.Record) error) error {
	r := newReader(f)
	return f.Table.Each(func(row *input.Row) error {
		record := input.Record{Line: row.Line, Err: row.Err}
		if record.Err == nil {
			record.JSON, record.Err = r.read(row)
		}
		if input.Ambiguous(record.Err) {
			return record.Err
		}
		r.prefix = xxh3.HashStringSeed(record.JSON, r.prefix)
		record.Prefix = r.prefix
		return visit(row, record)
	})
}

func newReader(f *File) *reader {
	r := &reader{
		file:    f,
		id:      f.Columns.Of(roleID),
		product: f.Columns.Of(roleProduct),
		time:    f.Columns.Of(roleTime),
		date:    f.Columns.Of(roleDate),
		seen:    make(map[uint64]int64),
	}
	r.times = f.Table.Dates(r.time)
	r.dates = f.Table.Dates(r.date)
	for _, role := range Vocabulary.RoleNames() {
		if f.Columns.Has(role) {
			r.addColumn(role, f.Columns.Of(role))
		}
	}
	for column, header := range f.Table.Header {
		if !f.Columns.Uses(f.Table, column) && !strings.HasPrefix(header, ownColumnPrefix) {
			r.unread = append(r.unread, column)
		}
	}
	return r
}

func (r *reader) addColumn(role string, column int) {
	table := r.file.Table
	key := fieldOf(role)
	switch role {
	case roleID, roleTime, roleDate:
		return
	case roleHits, rolePage, rolePosition:
		r.counts = append(r.counts, countColumn{key: key, column: column, numbers: table.Numbers(column)})
		return
	case roleQuantity, rolePrice, roleTotal:
		r.amounts = append(r.amounts, countColumn{key: key, column: column, numbers: table.Numbers(column)})
		return
	case roleSession:
		if input.Normalize(table.Name(column)) == visitorVisitName {
			key = visitorVisitName
		}
	}
	r.texts = append(r.texts, textColumn{key: key, column: column})
}

func (r *reader) read(row *input.Row) (string, error) {
	record := rawjson.NewObject(r.buffer[:0])
	record.Int(normalize.RowKey, r.hashUnread(row))
	record.OptionalString(roleID, r.idOf(row))
	if err := r.addTexts(&record, row); err != nil {
		return "", err
	}
	if err := r.addCounts(&record, row); err != nil {
		return "", err
	}
	if err := r.addAmounts(&record, row); err != nil {
		return "", err
	}
	millis, isDay, err := r.timeOf(row)
	if err != nil {
		return "", err
	}
	record.OptionalDate(fieldOf(roleTime), millis)
	if isDay {
		// Rows that agree in everything are no repeats where they only tell the day.
		hash := xxh3.Hash(record.Close())
		r.seen[hash]++
		record.Int("recs_occurrence", r.seen[hash])
	}
	r.addKept(&record, row)
	r.buffer = record.Close()
	return string(r.buffer), nil
}

func (r *reader) hashUnread(row *input.Row) int64 {
	var hash uint64
	for _, column := range r.unread {
		if cell := row.Optional(column); cell != "" {
			hash = xxh3.HashStringSeed(cell, hash)
		}
	}
	return int64(hash >> 1)
}

// idOf keeps apart the rows that an event with several products was flattened to.
func (r *reader) idOf(row *input.Row) string {
	id := row.Optional(r.id)
	product := row.Optional(r.product)
	if id != r.lastID {
		r.lastID = strings.Clone(id)
		r.lastProduct = strings.Clone(product)
	}
	if id == "" || product == r.lastProduct {
		return id
	}
	return id + "/" + product
}

func (r *reader) addTexts(record *rawjson.Object, row *input.Row) error {
	for _, text := range r.texts {
		cell := row.Optional(text.column)
		switch {
		case text.key == roleQuery && r.product == input.NoColumn && !r.file.Columns.Has(roleType):
			// Where every row is a search, "null" and "NA" are what the shopper typed.
			cell = row.Cell(text.column)
		case cell == "" || cell == "(not set)":
			continue
		case strings.HasSuffix(text.key, "id"):
			if err := input.CheckID(strings.TrimSuffix(text.key, "_id"), cell); err != nil {
				return err
			}
		}
		record.OptionalString(text.key, cell)
	}
	return nil
}

func (r *reader) addCounts(record *rawjson.Object, row *input.Row) error {
	for _, count := range r.counts {
		cell := row.Optional(count.column)
		if cell == "" {
			continue
		}
		number, err := count.numbers.Parse(cell)
		if err != nil {
			return err
		}
		record.Float(count.key, number)
	}
	return nil
}

// addAmounts leaves a cell that is no number as it is, since a view is no worse for a price such as "on request".
func (r *reader) addAmounts(record *rawjson.Object, row *input.Row) error {
	for _, amount := range r.amounts {
		cell := row.Optional(amount.column)
		if cell == "" {
			continue
		}
		number, err := amount.numbers.Parse(cell)
		switch {
		case input.Ambiguous(err):
			return err
		case err != nil:
			record.String(amount.key, cell)
		default:
			record.Float(amount.key, number)
		}
	}
	return nil
}

func (r *reader) addKept(record *rawjson.Object, row *input.Row) {
	if len(r.file.kept) == 0 {
		return
	}
	record.Append(normalize.RowKeptKey, func(dst []byte) []byte {
		kept := rawjson.NewObject(dst)
		for _, column := range r.file.kept {
			kept.OptionalString(column.path, row.Optional(column.column))
		}
		return kept.Close()
	})
}

// timeOf gives 0 for a row with no time. isDay says that the row has a date alone.
func (r *reader) timeOf(row *input.Row) (millis int64, isDay bool, err error) {
	text := row.Optional(r.time)
	date := row.Optional(r.date)
	dates := r.times
	var clock string
	if date != "" && (text == "" || isClock(text)) {
		clock = text
		text = date
		dates = r.dates
	}
	if text == "" {
		return 0, false, nil
	}
	if err := input.CheckID(roleTime, text); err != nil {
		return 0, false, err
	}
	// No date is so large a number, and the table's reader of dates stops short of microseconds.
	const leastMicros = 1e14
	number, notNumber := strconv.ParseFloat(text, 64)
	if notNumber == nil && number >= leastMicros {
		return input.Epoch(number), false, nil
	}
	millis, err = dates.Parse(text, clock)
	const leastEpoch = 1e8
	return millis, clock == "" && !strings.Contains(text, ":") && number < leastEpoch, err
}

// isClock holds for a time of day, which a workbook has as a fraction of a day.
func isClock(text string) bool {
	colon := strings.IndexByte(text, ':')
	return colon == len("9") || colon == len("09") || strings.HasPrefix(text, "0.") || text == "0"
}
