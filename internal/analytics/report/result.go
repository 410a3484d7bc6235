package report

// Result is Figures for the overview, and a Table for every other report.
type Result struct {
	Figures *Figures
	Table   *Table
}

// Body is what the result looks like as JSON.
func (r Result) Body() any {
	if r.Figures != nil {
		return r.Figures
	}
	return r.Table
}

// Grid is the result as text: a header, then rows. Columns that no row fills are left out.
func (r Result) Grid() [][]string {
	if r.Figures != nil {
		return r.Figures.grid()
	}
	return r.Table.grid()
}

// Compared is the periods that the result sets side by side, if any.
func (r Result) Compared() Compared {
	if r.Figures != nil {
		return r.Figures.Compared
	}
	return r.Table.Compared
}

// Note says what a reader should know about the result, if anything.
func (r Result) Note() string {
	if r.Figures != nil {
		return r.Figures.Note
	}
	return r.Table.Note
}

func (r Result) addNote(note string) {
	if r.Figures != nil {
		r.Figures.Note = joinNotes(r.Figures.Note, note)
		return
	}
	r.Table.Note = joinNotes(r.Table.Note, note)
}
