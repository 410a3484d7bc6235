package input_test

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"recs/internal/base/advice"
	"recs/internal/files/input"
	"recs/internal/testkit/seeded"
)

var vocabulary = input.Vocabulary{Roles: []input.Role{
	{Name: "a", Ranks: input.Ranked("a")},
	{Name: "b", Ranks: input.Ranked("b")},
}}

// inShell is an error's message as a shell's user reads it.
func inShell(err error) string {
	return advice.Word(err, advice.AsFlag)
}

func tableOf(t *testing.T, text string, options input.Options) *input.Table {
	t.Helper()
	table, err := input.OpenTable(fileOf(t, text), options, vocabulary)
	require.NoError(t, err)
	return table
}

// rows spells each row as "line:cell|cell", or "line!" if it is bad.
func rows(text string) ([]string, error) {
	files, _, err := input.Find([]string{"-"}, strings.NewReader(text))
	if err != nil {
		return nil, err
	}
	defer files.Close()
	table, err := input.OpenTable(files[0], input.Options{}, vocabulary)
	if err != nil {
		return nil, err
	}
	var spelt []string
	err = table.Each(func(row *input.Row) error {
		if row.Err != nil {
			spelt = append(spelt, fmt.Sprint(row.Line, "!"))
		} else {
			spelt = append(spelt, fmt.Sprint(row.Line, ":", strings.Join(row.Cells[:len(table.Header)], "|")))
		}
		return nil
	})
	return spelt, err
}

func TestRows(t *testing.T) {
	for text, want := range map[string][]string{
		"a,b\r1,2\r3,4": {"2:1|2", "3:3|4"},
		"sep=;\nReport, May\n\na;b\n1,5;2\n;\na;b": {"5:1,5|2"},
		"a|b\n\"x\r\ny\"| \"q\"\"\" \n3|4":         {"2:x\ny|q\"", "4:3|4"},
		"a\tb\n\"Big\" mug\t5\" pipe\n":            {"2:\"Big\" mug|5\" pipe"},
		"a,b\n1,\"open\n2,3\n4,\"x\" y\n":          {"2!", "3:2|3", "4:4|\"x\" y"},
		"a,b\n=\"007\",2,stray\n=\"007\",2,":       {"2!", "3:007|2"},
		`{"a":1.50}` + "\n{oops\n" + `{"B":"x"}`:   {"1:1.50|", "2!", "3:|x"},
		"[\n{\"a\":1},\n7,\n{\"a\":\n2}]":          {"2:1", "3!", "4:2"},
		"{\"data\": [{\"a\":1}], \"n\": 1}":        {"1:1"},
		"{\n \"a\": 1\n}\n{\n \"a\": 2\n}":         {"1:1", "4:2"},
	} {
		got, err := rows(text)
		require.NoError(t, err, text)
		assert.Equal(t, want, got, text)
	}
}

func TestAShortRowIsCutOffOnlyWhereOthersAreFull(t *testing.T) {
	for name, c := range map[string]struct{ others, want string }{
		"others are full":           {others: "1,2\n1,2\n", want: "22!"},
		"others end in empty cells": {others: "1,2\n1,\n", want: "22:1|"},
		"others are short too":      {others: "1,2\n1\n", want: "22:1|"},
	} {
		got, err := rows("a,b\n" + strings.Repeat(c.others, 10) + "1")
		require.NoError(t, err)
		assert.Equal(t, c.want, got[20], name)
	}
}

func TestLimitsAndDamage(t *testing.T) {
	long := strings.Repeat("x", input.MaxRowBytes+1)
	for text, want := range map[string]string{
		long + long:                   "limit",
		"a,b\n1,2\n" + long + "\n":    "line 3 is longer",
		`[{"a":1},{"a"`:               "broken",
		"a\x00,\x00b\x00\n\x00":       "--encoding",
		"\x1f\x8b\x08\x00\x00\x00":    "damaged",
		"PK\x03\x04 not a workbook":   "save it as CSV",
		"\xd0\xcf\x11\xe0 old format": "save it as .xlsx",
		"\n\n":                        "empty",
	} {
		_, err := rows(text)
		assert.Contains(t, inShell(err), want, "%.30q", text)
	}
}

func TestOnlyBracketsOutsideStringsNest(t *testing.T) {
	deep := strings.Repeat(`{"a":`, 33) + "1" + strings.Repeat("}", 33)
	require.ErrorContains(t, input.CheckObject(deep), "nested")
	require.NoError(t, input.CheckObject(`{"a":"`+strings.Repeat(`[\"`, 99)+`"}`))
}

func TestLineEndsAcrossBlocks(t *testing.T) {
	row := "1," + strings.Repeat(" ", 97) + "2\r\n"
	// One of these headers puts the end of the first block between a row's "\r" and its "\n".
	for pad := range len(row) {
		text := "a,b" + strings.Repeat(" ", pad) + "\r\n" + strings.Repeat(row, 11_000)
		if !strings.ContainsAny(text[input.FirstBlockBytes-1:input.FirstBlockBytes+1], "\r\n") {
			continue
		}
		got, err := rows(text)
		require.NoError(t, err)
		assert.Equal(t, "11001:1|2", got[len(got)-1])
	}
}

func TestWhatEncodingCSVWritesIsReadBack(t *testing.T) {
	seeded.Check(t, func(t *rapid.T) {
		cell := rapid.StringMatching(`k[a-c,;|\t"\n é]{0,6}z`)
		records := rapid.SliceOfN(rapid.SliceOfN(cell, 2, 2), 1, 8).Draw(t, "records")
		var text bytes.Buffer
		writer := csv.NewWriter(&text)
		writer.Comma = rapid.SampledFrom([]rune(",;\t|")).Draw(t, "separator")
		writer.UseCRLF = rapid.Bool().Draw(t, "crlf")
		require.NoError(t, writer.WriteAll(append([][]string{{"a", "b"}}, records...)))

		got, err := rows(text.String())
		require.NoError(t, err)
		require.Len(t, got, len(records))
		for i, record := range records {
			require.True(t, strings.HasSuffix(got[i], ":"+strings.Join(record, "|")), got[i])
		}
	})
}

func TestGuard(t *testing.T) {
	for cell, want := range map[string]string{
		"=1+1": "'=1+1",
		"@x":   "'@x",
		"-2+3": "'-2+3",
		"' =x": "'' =x",
		"\tx":  "'\tx",
		"-2.5": "-2.5",
		"mug":  "mug",
		"":     "",
	} {
		assert.Equal(t, want, input.Guard(cell))
	}
}

func TestOnlyARejectsFileIsUnguarded(t *testing.T) {
	for header, want := range map[string]string{"b": "2:'=1|'x", input.ReasonColumn: "2:=1|'x"} {
		got, err := rows("a," + header + "\n'=1,'x")
		require.NoError(t, err)
		assert.Equal(t, []string{want}, got)
	}
}

func TestCheckID(t *testing.T) {
	for id, want := range map[string]string{
		"":                                      "the id is empty",
		strings.Repeat("x", input.MaxIDBytes+1): "longer than the limit",
		"4.00638E+12":                           "rounded by a spreadsheet",
		"4,1E+15":                               "rounded by a spreadsheet",
	} {
		assert.ErrorContains(t, input.CheckID("id", id), want)
	}
	for _, id := range []string{"0", "+12", "E+12", "SIZE+12", strings.Repeat("x", input.MaxIDBytes)} {
		assert.NoError(t, input.CheckID("id", id))
	}
}

func FuzzTable(f *testing.F) {
	f.Add("a,b\n\"1\"\"\",2\r\n")
	f.Add("t\n\na;b\n1,5;3/13/26\n\"")
	f.Add(`[{"a":{"b":[1]}}]`)
	f.Add("{\"a\":\"€1.099,00\"}\n{")
	f.Add("\xff\xfea\x00")
	f.Fuzz(func(t *testing.T, text string) {
		table, err := input.OpenTable(fileOf(t, text), input.Options{}, vocabulary)
		if err != nil || len(table.Header) == 0 {
			return
		}
		numbers := table.Numbers(0)
		dates := table.Dates(0)
		lastLine := 0
		_ = table.Each(func(row *input.Row) error {
			require.GreaterOrEqual(t, row.Line, lastLine)
			require.GreaterOrEqual(t, len(row.Cells), len(table.Header))
			require.True(t, utf8.ValidString(strings.Join(row.Cells, "")))
			if value, err := numbers.Parse(row.Cells[0]); err == nil {
				require.Less(t, max(value, -value), 1e12)
			}
			_, _ = dates.Parse(row.Cells[0], row.Cells[len(row.Cells)-1])
			lastLine = row.Line
			return nil
		})
	})
}
