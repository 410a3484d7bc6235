package input

import "time"

// The limits on any input.
const (
	MaxRowBytes = 1 << 20
	MaxDepth    = 32
	MaxColumns  = 2000
)

// Options are what an operator can say about files.
type Options struct {
	Encoding string
	// Timezone is that of times that name none.
	Timezone *time.Location
	// DateFormat is spelt as in strftime, or empty to let each column settle it.
	DateFormat string
	// Decimal is "." or ",", or empty to let each column settle it.
	Decimal string
	// Columns names the column of a role. An empty name says that the role has none.
	Columns map[string]string
	Sheet   string
	// Layout is BasketsLayout, or empty for a table.
	Layout string
	// Exports are the operator's own, which go before those that a vocabulary knows.
	Exports []Export
}

// The names by which errors refer to the options.
const (
	encodingOption   = "encoding"
	dateFormatOption = "date-format"
	decimalOption    = "decimal"
	columnOption     = "column"
	layoutOption     = "layout"
	sheetOption      = "sheet"
	timezoneOption   = "timezone"
)
