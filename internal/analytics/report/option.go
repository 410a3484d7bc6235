package report

import (
	"slices"
	"strings"

	"recs/internal/analytics/scope"
)

// Option is a part of a request that only some reports take, under the name of its flag and its parameter.
type Option string

// The options.
const (
	OptionLimit    Option = "limit"
	OptionInterval Option = "interval"
	OptionBy       Option = "by"
)

// Options are all of them.
var Options = []Option{OptionLimit, OptionInterval, OptionBy}

var limitOnly = []Option{OptionLimit}

// Accepts reports whether the report takes an option.
func (d Definition) Accepts(option Option) bool {
	return slices.Contains(d.Takes, option)
}

// TakesConfigured reports whether a standing value of an option, which may be meant for another report, applies.
func (d Definition) TakesConfigured(option Option) bool {
	return d.Accepts(option) && (option == OptionLimit || !d.reshaped)
}

// TakenBy names the reports that take the option.
func (o Option) TakenBy() []string {
	return namesWhere(func(d Definition) bool { return d.Accepts(o) })
}

func namesWhere(wanted func(Definition) bool) []string {
	var names []string
	for _, definition := range Definitions {
		if wanted(definition) {
			names = append(names, definition.Name)
		}
	}
	return names
}

// split is what OptionBy means to one report.
type split struct {
	// choices are the values that it takes. Any other name of the same field will do too.
	choices []string
	// effect is followed by the choices in help, as in "give a row for each".
	effect string
	// subject is the report in a sentence, as in "a trend".
	subject string
}

func (s split) allows(by string) bool {
	return slices.ContainsFunc(s.choices, func(choice string) bool { return scope.Field(choice) == scope.Field(by) })
}

// eitherOf lists words as in "a, b or c".
func eitherOf[T ~string](words []T) string {
	var text strings.Builder
	for i, word := range words {
		switch i {
		case 0:
		case len(words) - 1:
			text.WriteString(" or ")
		default:
			text.WriteString(", ")
		}
		text.WriteString(string(word))
	}
	return text.String()
}
