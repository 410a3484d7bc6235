package cli

import (
	"slices"

	"github.com/spf13/pflag"
)

// tableFormats are the values of --format for reports and facets.
var tableFormats = []string{"table", "csv", "json"}

func addTableFormatFlag(flags *pflag.FlagSet, format *string) {
	flags.StringVar(format, "format", "table", "table, csv or json")
	markChoices(flags, "format", tableFormats...)
}

// settleTableFormat checks --format, and says whether to print CSV. If not, the printer knows what to do.
func (e *Env) settleTableFormat(format string) (asCSV bool, err error) {
	if !slices.Contains(tableFormats, format) {
		return false, usagef("--format is table, csv or json, not %q", format)
	}
	if err := e.settleJSON(format == "json"); err != nil {
		return false, err
	}
	return format == "csv" && !e.out.json, nil
}

// settleJSON weighs --json against --format. One that is typed beats one that is configured.
func (e *Env) settleJSON(formatIsJSON bool) error {
	formatTyped := e.typed.has("format")
	jsonTyped := e.typed.has("json")
	switch {
	case formatTyped && jsonTyped:
		return e.typed.refuse(noEffect(e.out.json != formatIsJSON, "with --json, which says otherwise", "format"))
	case formatTyped:
		e.out.json = formatIsJSON
	case !jsonTyped:
		e.out.json = e.out.json || formatIsJSON
	}
	return nil
}
