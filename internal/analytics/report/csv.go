package report

import (
	"bytes"
	"encoding/csv"

	"recs/internal/files/input"
)

// CSV is a grid in a form that is safe to open in a spreadsheet.
func CSV(grid [][]string) []byte {
	var buffer bytes.Buffer
	writer := csv.NewWriter(&buffer)
	for _, row := range grid {
		// Writing to a buffer cannot fail.
		_ = writer.Write(cellsOf(row, input.Guard))
	}
	writer.Flush()
	return buffer.Bytes()
}
