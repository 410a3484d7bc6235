package input_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"recs/internal/files/input"
)

// parser makes the function that parses a cell of a table's first column, and spells the result.
type parser func(*input.Table) func(cell string) (string, error)

func numbers(table *input.Table) func(string) (string, error) {
	column := table.Numbers(0)
	return func(cell string) (string, error) {
		value, err := column.Parse(cell)
		return fmt.Sprint(value), err
	}
}

func dates(table *input.Table) func(string) (string, error) {
	column := table.Dates(0)
	return func(cell string) (string, error) {
		value, err := column.Parse(cell, "")
		return spellTime(value), err
	}
}

func spellTime(millis int64) string {
	return time.UnixMilli(millis).UTC().Format("060102T1504")
}

// column parses some cells as one column, and spells the results. It fails only if the column is ambiguous.
func column(t *testing.T, options input.Options, newParser parser, cells ...string) (string, error) {
	t.Helper()
	parse := newParser(tableOf(t, "a;b\n"+strings.Join(cells, ";x\n")+";x", options))
	var results []string
	for _, cell := range cells {
		result, err := parse(cell)
		if input.Ambiguous(err) {
			return "", err
		}
		if err != nil {
			result = "bad"
		}
		results = append(results, result)
	}
	return strings.Join(results, " "), nil
}

func TestNumbers(t *testing.T) {
	for want, cells := range map[string][]string{
		"1099 12.5":                   {"1.099", "12,50"},
		"1.099 12.5":                  {"1.099", "12.50"},
		"1099 1.234567e+06 1099.5":    {"1,099", "1,234,567", "$1,099.50"},
		"1099 1099 1099 4 0.125":      {"1 099,00 €", "CHF 1'099.00", "1.099,00 EUR", "4,-", "0,125"},
		"-2 -2 -2 -2 -2 2 100":        {"-2", "(2)", "2-", "−2", "-€2.00", "+2", "1E2"},
		"bad bad bad bad bad bad bad": {"two", "1.2.3", "NaN", "1e99", "0x10", "1_0", "12,34.5"},
	} {
		got, err := column(t, input.Options{}, numbers, cells...)
		require.NoError(t, err)
		assert.Equal(t, want, got, cells)
	}
}

func TestADecimalMarkThatNoValueShowsMustBeNamed(t *testing.T) {
	_, err := column(t, input.Options{}, numbers, "1.099", "7")
	assert.Contains(t, inShell(err), "with --decimal . or --decimal ,")

	got, err := column(t, input.Options{Decimal: ","}, numbers, "1.099")
	require.NoError(t, err)
	assert.Equal(t, "1099", got)
}

func TestAnotherColumnOrTheFormatSettlesADecimalMark(t *testing.T) {
	for text, want := range map[string]float64{
		"a;b\n1.099;2,5":        1099,
		"a;b\n1.099;2.5":        1.099,
		"a,b\n1.099,2":          1.099,
		`{"a":"1.099","b":"2"}`: 1.099,
	} {
		got, err := tableOf(t, text, input.Options{}).Numbers(0, input.NoColumn, 1).Parse("1.099")
		require.NoError(t, err, text)
		assert.InDelta(t, want, got, 0, text)
	}
}

func TestDates(t *testing.T) {
	for _, spelling := range []string{
		"2026-03-02 09:05:00",
		"2026-03-02T10:05:00+01:00",
		"2026-03-02 10:05:00 +0100",
		"2026/3/2 9:05",
		"2026-03-02 09:05:00.123 UTC",
		"Mar 2, 2026 9:05:00 AM",
		"2. März 2026 09:05 Uhr",
		"02-Mar-26 9:05",
		"Mon, 02 Mar 2026 09:05:00 GMT",
		"1772442300",
		"1772442300000",
		"46083.378472222",
		"46083,378472222",
	} {
		got, err := column(t, input.Options{}, dates, spelling)
		require.NoError(t, err)
		assert.Equal(t, "260302T0905", got, spelling)
	}
}

func TestTheLastRowsMaySettleDayAndMonth(t *testing.T) {
	cells := append(slices.Repeat([]string{"3/4/26"}, 2000), "3/13/2026 1:00 pm", "31/31/26")
	got, err := column(t, input.Options{}, dates, cells...)
	require.NoError(t, err)
	assert.True(t, strings.HasSuffix(got, "260304T0000 260313T1300 bad"))
}

func TestAmbiguousDatesAreRefusedWithTheirFormats(t *testing.T) {
	for want, cells := range map[string][]string{
		"--date-format '%d/%m/%Y %H:%M'":                       {"03/04/2026 10:00", "05/04/2026 10:00"},
		"--date-format '%d.%m.%y' or --date-format '%m.%d.%y'": {"3.4.26"},
		"--date-format '%m-%d-%Y %I:%M:%S %p'":                 {"3-4-2026 1:00:00 pm"},
		"day first and":                                        {"13/04/2026", "04/13/2026"},
	} {
		_, err := column(t, input.Options{}, dates, cells...)
		assert.Contains(t, inShell(err), want)
	}
}

func TestAGivenFormatIsReadInTheGivenZone(t *testing.T) {
	berlin, err := time.LoadLocation("Europe/Berlin")
	require.NoError(t, err)
	options := input.Options{DateFormat: "%d/%m/%Y", Timezone: berlin}
	got, err := column(t, options, dates, "03/04/2026", "2026-04-03")
	require.NoError(t, err)
	assert.Equal(t, "260402T2200 bad", got)
}

func TestAClockInItsOwnColumnCompletesADate(t *testing.T) {
	for _, c := range []struct{ date, clock string }{
		{date: "2026-03-02", clock: "9:05"},
		{date: "2026-03-02 00:00:00", clock: "09:05:00"},
		{date: "2026-03-02 09:05", clock: "23:59"},
		{date: "46083", clock: "0.378472222"},
	} {
		got, err := tableOf(t, "a,b", input.Options{}).Dates(0).Parse(c.date, c.clock)
		require.NoError(t, err)
		assert.Equal(t, "260302T0905", spellTime(got), c)
	}
}

func TestEpochTakesAnyUnit(t *testing.T) {
	for _, number := range []float64{1772442300.5, 1772442300500, 1772442300500e3, 1772442300500e6} {
		assert.Equal(t, int64(1772442300500), input.Epoch(number))
	}
}
