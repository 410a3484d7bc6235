package eventfile

import (
	"errors"
	"maps"
	"slices"

	"recs/internal/base/advice"
	"recs/internal/events/normalize"
	"recs/internal/files/input"
	"recs/internal/files/orderfile"
)

// File is a table of events whose columns are settled.
type File struct {
	Table   *input.Table
	Columns input.Columns
	// Mapped are the names of the entries of events.fields that name one of its columns.
	Mapped []string
	kept   []keptColumn
}

// keptColumn is one that the shop keeps, under its path in events.keep.
type keptColumn struct {
	path   string
	column int
}

// Open settles the columns: as the operator names them, then by events.fields, then by their names.
func Open(file *input.File, options input.Options, config normalize.Config) (*File, error) {
	named := namedColumns(options.Columns)
	options.Columns = named
	table, err := input.OpenTable(file, options, Vocabulary)
	if err != nil {
		return nil, err
	}
	f := &File{Table: table}
	if mapped := f.mappedColumns(config); len(mapped) > 0 {
		maps.Copy(mapped, named)
		options.Columns = mapped
		f.Table, err = input.OpenTable(file, options, Vocabulary)
		if err != nil {
			return nil, err
		}
	}
	if err := CheckHeader(f.Table); err != nil {
		return nil, err
	}
	f.Columns, err = f.Table.Resolve(Vocabulary)
	if err != nil {
		return nil, err
	}
	for _, path := range slices.Compact(slices.Sorted(slices.Values(config.Keep))) {
		if column, found := f.find(path); found {
			f.kept = append(f.kept, keptColumn{path: path, column: column})
		}
	}
	if _, typeIsNamed := options.Columns[roleType]; !typeIsNamed && !f.Columns.Has(roleType) {
		if err := f.checkNoActions(config); err != nil {
			return nil, err
		}
	}
	return f, f.checkShape()
}

// namedColumns takes a field's name for its role's. Names that include an order's are meant for order files.
func namedColumns(given map[string]string) map[string]string {
	named := make(map[string]string)
	if given[orderfile.OrderRole.Name] != "" {
		return named
	}
	for name, column := range given {
		named[roleOf(name)] = column
	}
	return named
}

func (f *File) find(name string) (column int, found bool) {
	column, err := f.Table.Column(name, advice.Named("column"))
	return column, err == nil
}

func (f *File) mappedColumns(config normalize.Config) map[string]string {
	mapped := make(map[string]string)
	for name, path := range config.Fields {
		if _, found := f.find(path); found && slices.Contains(Vocabulary.RoleNames(), roleOf(name)) {
			mapped[roleOf(name)] = path
			f.Mapped = append(f.Mapped, name)
		}
	}
	return mapped
}

// checkNoActions refuses a table whose actions are in a column of an unknown name, as its carts would become views.
func (f *File) checkNoActions(config normalize.Config) error {
	normalizer := normalize.New(config, input.Options{})
	for column, header := range f.Table.Header {
		if !f.Columns.Uses(f.Table, column) && holdsActions(f.Table.Sample, column, normalizer) {
			return advice.Errorf("its column %q seems to hold each event's type; give %s, or %s if it does not",
				header, input.GivingColumn(roleType, header), input.GivingColumn(roleType, ""))
		}
	}
	return nil
}

// holdsActions reports whether half of a column's values are known actions, and of more than one type.
func holdsActions(rows []input.Row, column int, normalizer *normalize.Normalizer) bool {
	var filled, known int
	types := make(map[string]bool)
	for _, row := range rows {
		action := row.Optional(column)
		if action == "" {
			continue
		}
		filled++
		if eventType := normalizer.TypeOfAction(action); eventType != "" {
			known++
			types[eventType] = true
		}
	}
	return len(types) > 1 && 2*known >= filled
}

// totalNames are those of a column that says how many events a row stands for.
var totalNames = []string{
	"count", "searches", "totalsearches", "uniquesearches", "totaluniquesearches", "searchcount", "uses",
	"numberofuses", "popularity", "eventcount", "totalevents", "views", "itemsviewed",
}

// checkShape refuses the tables in which a row is not one event.
func (f *File) checkShape() error {
	if _, found := f.find("event_params.key"); found {
		return errors.New("it has a row for each parameter of an event; export the events as JSON, " +
			"or with a column for each parameter")
	}
	if f.Columns.Has(roleSession) || f.Columns.Has(roleVisitor) || f.Columns.Has(roleCustomer) {
		return nil
	}
	for column, header := range f.Table.Header {
		if slices.Contains(totalNames, input.Normalize(header)) && !f.Columns.Uses(f.Table, column) {
			return advice.Errorf("its column %q shows that it holds totals, and recs needs a row for each event; "+
				"if that is the number of results, give %s", header, advice.Set("column", "hits=NAME"))
		}
	}
	return nil
}
