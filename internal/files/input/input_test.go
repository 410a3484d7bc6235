package input_test

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"recs/internal/files/input"
	"recs/internal/testkit/seeded"
)

var vocabulary = input.Vocabulary{Roles: []input.Role{{Name: "a", Ranks: input.Ranked("a")}, {Name: "b", Ranks: input.Ranked("b")}}}

func open(text string, options input.Options) (*input.Table, func(), error) {
	files, _, err := input.Find([]string{"-"}, strings.NewReader(text))
	if err != nil {
		return nil, func() {}, err
	}
	table, err := input.OpenTable(files[0], options, vocabulary)
	return table, files.Close, err
}

// rows spells each row as "line:cell|cell", or "line!" if it is bad.
func rows(text string) (spelt []string, err error) {
	table, release, err := open(text, input.Options{})
	defer release()
	if err != nil {
		return nil, err
	}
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
	got, err := rows("a,b\n" + strings.Repeat("1,2\n", 20) + "1")
	require.NoError(t, err)
	assert.Equal(t, "22!", got[20], "a row that was cut off")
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
		assert.ErrorContains(t, err, want, "%.30q", text)
	}
	require.ErrorContains(t, input.CheckObject(strings.Repeat(`{"a":`, 33)+"1"+strings.Repeat("}", 33)), "nested")
	require.NoError(t, input.CheckObject(`{"a":"`+strings.Repeat(`[\"`, 99)+`"}`))
}

func TestLineEndsAcrossBlocks(t *testing.T) {
	for pad := range 5 {
		got, err := rows("a,b" + strings.Repeat(" ", pad) + "\r\n" + strings.Repeat("1,2\r\n", 300_000))
		require.NoError(t, err)
		assert.Equal(t, "300001:1|2", got[len(got)-1])
	}
}

func TestWhatEncodingCSVWritesIsReadBack(t *testing.T) {
	seeded.Check(t, func(t *rapid.T) {
		cell := rapid.StringMatching(`k[a-c,;|\t"\n é]{0,6}z`)
		records := rapid.SliceOfN(rapid.SliceOfN(cell, 2, 2), 1, 8).Draw(t, "records")
		var text bytes.Buffer
		writer := csv.NewWriter(&text)
		writer.Comma, writer.UseCRLF = rapid.SampledFrom([]rune(",;\t|")).Draw(t, "separator"), rapid.Bool().Draw(t, "crlf")
		require.NoError(t, writer.WriteAll(append([][]string{{"a", "b"}}, records...)))
		got, err := rows(text.String())
		require.NoError(t, err)
		require.Len(t, got, len(records))
		for i, record := range records {
			require.True(t, strings.HasSuffix(got[i], ":"+strings.Join(record, "|")), got[i])
		}
	})
}

// column parses each value as one of a column, and spells the results.
func column(t *testing.T, options input.Options, parser func(*input.Table) func(string) (string, error), values ...string) (string, error) {
	t.Helper()
	table, release, err := open("a;b\n"+strings.Join(values, ";x\n")+";x", options)
	defer release()
	require.NoError(t, err)
	parse := parser(table)
	var results []string
	for _, value := range values {
		result, err := parse(value)
		if input.Ambiguous(err) {
			return "", err
		} else if err != nil {
			result = "bad"
		}
		results = append(results, result)
	}
	return strings.Join(results, " "), nil
}

func numbers(table *input.Table) func(string) (string, error) {
	parser := table.Numbers(0)
	return func(text string) (string, error) {
		value, err := parser.Parse(text)
		return fmt.Sprint(value), err
	}
}

func dates(table *input.Table) func(string) (string, error) {
	parser := table.Dates(0)
	return func(text string) (string, error) {
		value, err := parser.Parse(text, "")
		return time.UnixMilli(value).UTC().Format("060102T1504"), err
	}
}

func TestNumbers(t *testing.T) {
	for want, values := range map[string][]string{
		"1099 12.5":                   {"1.099", "12,50"},
		"1.099 12.5":                  {"1.099", "12.50"},
		"1099 1.234567e+06 1099.5":    {"1,099", "1,234,567", "$1,099.50"},
		"1099 1099 1099 4 0.125":      {"1 099,00 €", "CHF 1'099.00", "1.099,00 EUR", "4,-", "0,125"},
		"-2 -2 -2 -2 -2 2 100":        {"-2", "(2)", "2-", "−2", "-€2.00", "+2", "1E2"},
		"bad bad bad bad bad bad bad": {"two", "1.2.3", "NaN", "1e99", "0x10", "1_0", "12,34.5"},
	} {
		got, err := column(t, input.Options{}, numbers, values...)
		require.NoError(t, err)
		assert.Equal(t, want, got, values)
	}
	_, err := column(t, input.Options{}, numbers, "1.099", "7")
	require.ErrorContains(t, err, "--decimal")
	got, err := column(t, input.Options{Decimal: ","}, numbers, "1.099")
	require.NoError(t, err)
	assert.Equal(t, "1099", got)
}

func TestDates(t *testing.T) {
	for _, spelling := range []string{
		"2026-03-02 09:05:00", "2026-03-02T10:05:00+01:00", "2026-03-02 10:05:00 +0100", "2026/3/2 9:05", "2026-03-02 09:05:00.123 UTC", "Mar 2, 2026 9:05:00 AM",
		"2. März 2026 09:05 Uhr", "02-Mar-26 9:05", "Mon, 02 Mar 2026 09:05:00 GMT", "1772442300", "1772442300000", "46083.378472222", "46083,378472222",
	} {
		got, err := column(t, input.Options{}, dates, spelling)
		require.NoError(t, err)
		assert.Equal(t, "260302T0905", got, spelling)
	}
	got, err := column(t, input.Options{}, dates, append(slices.Repeat([]string{"3/4/26"}, 2000), "3/13/2026 1:00 pm", "31/31/26")...)
	require.NoError(t, err)
	assert.True(t, strings.HasSuffix(got, "260304T0000 260313T1300 bad"), "only the last rows settle it")

	_, err = column(t, input.Options{}, dates, "03/04/2026 10:00", "05/04/2026 10:00")
	require.ErrorContains(t, err, "--date-format '%d/%m/%Y %H:%M'")
	_, err = column(t, input.Options{}, dates, "13/04/2026", "04/13/2026")
	require.ErrorContains(t, err, "day first and")

	berlin, err := time.LoadLocation("Europe/Berlin")
	require.NoError(t, err)
	got, err = column(t, input.Options{DateFormat: "%d/%m/%Y", Timezone: berlin}, dates, "03/04/2026")
	require.NoError(t, err)
	assert.Equal(t, "260402T2200", got)
}

func TestGuard(t *testing.T) {
	for cell, want := range map[string]string{"=1+1": "'=1+1", "@x": "'@x", "-2+3": "'-2+3", "' =x": "'' =x", "\tx": "'\tx", "-2.5": "-2.5", "mug": "mug", "": ""} {
		assert.Equal(t, want, input.Guard(cell))
	}
}

func FuzzTable(f *testing.F) {
	for _, seed := range []string{"a,b\n\"1\"\"\",2\r\n", "t\n\na;b\n1,5;3/13/26\n\"", `[{"a":{"b":[1]}}]`, "{\"a\":\"€1.099,00\"}\n{", "\xff\xfea\x00"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		table, release, err := open(text, input.Options{})
		defer release()
		if err != nil || len(table.Header) == 0 {
			return
		}
		line, number, date := 0, table.Numbers(0), table.Dates(0)
		_ = table.Each(func(row *input.Row) error {
			require.GreaterOrEqual(t, row.Line, line)
			require.GreaterOrEqual(t, len(row.Cells), len(table.Header))
			require.True(t, utf8.ValidString(strings.Join(row.Cells, "")))
			if value, err := number.Parse(row.Cells[0]); err == nil {
				require.Less(t, max(value, -value), 1e12)
			}
			_, _ = date.Parse(row.Cells[0], row.Cells[len(row.Cells)-1])
			line = row.Line
			return nil
		})
	})
}
