package input

import (
	"encoding/csv"
	"errors"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

type numberedRow struct {
	line  int
	cells []string
}

func (r numberedRow) isBlank() bool {
	return slices.Equal(r.cells, []string{""})
}

// splitAll fails for a bad row too.
func splitAll(text string, separator byte) ([]numberedRow, error) {
	rows := []numberedRow{}
	err := splitRows(windowOn(text, 1), separator, func(row *Row) error {
		rows = append(rows, numberedRow{line: row.Line, cells: slices.Clone(row.Cells)})
		return row.Err
	})
	return slices.DeleteFunc(rows, numberedRow.isBlank), err
}

func readWithEncodingCSV(text string, separator byte) ([]numberedRow, error) {
	reader := csv.NewReader(strings.NewReader(text))
	reader.Comma = rune(separator)
	reader.FieldsPerRecord = -1
	rows := []numberedRow{}
	for {
		cells, err := reader.Read()
		if errors.Is(err, io.EOF) {
			return slices.DeleteFunc(rows, numberedRow.isBlank), nil
		}
		if err != nil {
			return nil, err
		}
		line, _ := reader.FieldPos(0)
		rows = append(rows, numberedRow{line: line, cells: cells})
	}
}

// withoutLoneCRs makes "\n" of each "\r" that no "\n" follows, and leaves "\r\n" to encoding/csv.
var withoutLoneCRs = strings.NewReplacer("\r\n", "\r\n", "\r", "\n")

// FuzzSplitter holds the splitter to the cells and line numbers of encoding/csv, for any text that encoding/csv
// accepts. These differences are intended:
//   - A lone "\r" ends a line, as it does in files from old Macs. For encoding/csv it is part of a cell.
//   - A blank line is a row of one empty cell, which Table passes over. encoding/csv gives no row.
//   - Text that is not UTF-8, or that holds a zero byte, is refused, and so is a row over MaxRowBytes.
//
// TestTheSplitterReadsWhatEncodingCSVRefuses has the differences on other text.
func FuzzSplitter(f *testing.F) {
	for _, seed := range []string{
		"a,b\n1,2\n",
		"a,\"b \"\"c\"\"\",\r\n\r\n\"x\r\ny\",\"\"\r\nz",
		"\"a;b\";\"\"\"\"\t| \n\"\"\n;",
		"a\rb\r\r\n\"c\rd\"\r",
		"a,\xff\n\x00",
	} {
		for choice := range len(separators) {
			f.Add(seed, uint(choice))
		}
	}
	f.Fuzz(func(t *testing.T, text string, choice uint) {
		separator := separators[choice%uint(len(separators))]
		got, err := splitAll(text, separator)
		want, refusal := readWithEncodingCSV(withoutLoneCRs.Replace(text), separator)
		if refusal != nil || len(text) > MaxRowBytes {
			return
		}
		if !isText(text) {
			require.ErrorIs(t, err, errEncoding)
			return
		}
		require.NoError(t, err)
		require.Equal(t, want, got)
	})
}

func TestTheSplitterReadsWhatEncodingCSVRefuses(t *testing.T) {
	for text, want := range map[string][]string{
		`5" pipe,2`:     {`5" pipe`, "2"},
		`"Big" mug,2`:   {`"Big" mug`, "2"},
		` "a,b" , "c" `: {"a,b", "c"},
	} {
		_, refusal := readWithEncodingCSV(text, ',')
		require.Error(t, refusal, text)
		got, err := splitAll(text, ',')
		require.NoError(t, err, text)
		assert.Equal(t, []numberedRow{{line: 1, cells: want}}, got)
	}
}
