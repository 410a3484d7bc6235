package cli

import (
	"os"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"recs/internal/base/period"
	"recs/internal/files/input"
	"recs/internal/files/platform"
)

// inputFlags say how to read files.
type inputFlags struct {
	columns    []string
	encoding   string
	dateFormat string
	timezone   string
	decimal    string
	sheet      string
	layout     string
	platforms  []string
}

func (f *inputFlags) add(flags *pflag.FlagSet) {
	flags.StringArrayVar(&f.columns, "column", nil,
		"name a column, as `ROLE=NAME` (order, product, date, quantity, ...); A+B joins two, and ROLE= ignores one")
	flags.StringVar(&f.encoding, "encoding", "",
		"the files' encoding, such as windows-1252 (default UTF-8, or as a byte-order mark says)")
	flags.StringVar(&f.dateFormat, "date-format", "", "the dates' spelling as in strftime, such as '%d/%m/%Y'")
	flags.StringVar(&f.timezone, "timezone", "", "the `zone` of times that name none (default UTC)")
	flags.StringVar(&f.decimal, "decimal", "", "the decimal `mark`, . or , where no value shows it")
	flags.StringVar(&f.sheet, "sheet", "", "the sheet of a workbook")
	flags.StringVar(&f.layout, "layout", "", "`baskets`, for a file with a basket on each line and no order ids")
	flags.StringArrayVar(&f.platforms, "platform", nil, "a YAML `file` that describes a platform's exports")
}

func inputFlagNames() []string {
	return flagsOf(new(inputFlags).add)
}

// options checks the flags, and gives them as the readers of files take them.
func (f *inputFlags) options() (input.Options, error) {
	if !slices.Contains([]string{"", ".", ","}, f.decimal) {
		return input.Options{}, usagef("--decimal is . or , and not %q", f.decimal)
	}
	if f.dateFormat != "" && !strings.Contains(f.dateFormat, "%") {
		const example = "'%d/%m/%Y %H:%M'"
		return input.Options{},
			usagef("--date-format is spelt as in strftime, such as %s, and not %q", example, f.dateFormat)
	}
	if f.layout != "" && f.layout != input.BasketsLayout {
		return input.Options{}, usagef("--layout is %s, and not %q", input.BasketsLayout, f.layout)
	}
	zone, err := period.Zone(f.timezone)
	if err != nil {
		return input.Options{}, asUsage(err)
	}
	columns, err := parseRoles("column", f.columns)
	if err != nil {
		return input.Options{}, err
	}
	exports, err := readPlatforms(f.platforms)
	if err != nil {
		return input.Options{}, err
	}
	return input.Options{
		Layout:     f.layout,
		Exports:    exports,
		Columns:    columns,
		Encoding:   f.encoding,
		DateFormat: f.dateFormat,
		Timezone:   zone,
		Decimal:    f.decimal,
		Sheet:      f.sheet,
	}, nil
}

func readPlatforms(paths []string) ([]input.Export, error) {
	var all []input.Export
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			return nil, usagef("--platform takes a YAML file, and known platforms need none: %v", err)
		}
		exports, err := platform.Parse(text)
		if err != nil {
			return nil, usagef("--platform %s: %v", path, err)
		}
		all = append(all, exports...)
	}
	return all, nil
}
