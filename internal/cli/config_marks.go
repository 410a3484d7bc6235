package cli

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/spf13/pflag"
)

// These annotations say which standing values a flag takes. Several commands may have a flag of one name, so
// `format: ndjson` in recs.yaml must reach `recs export` and pass `recs report` by.
const (
	onceOnlyMark = "once-only"
	choicesMark  = "choices"
	largestMark  = "largest"
)

// markOnceOnly is for flags that are too drastic to be left standing in a file or a variable.
func markOnceOnly(flags *pflag.FlagSet, names ...string) {
	for _, name := range names {
		mark(flags, name, onceOnlyMark, "true")
	}
}

// markChoices is for a flag that takes other values than its namesakes in other commands.
func markChoices(flags *pflag.FlagSet, name string, values ...string) {
	mark(flags, name, choicesMark, values...)
}

// markLargestLimit is for --limit, which other commands may let be larger.
func markLargestLimit(flags *pflag.FlagSet, largest int) {
	mark(flags, "limit", largestMark, strconv.Itoa(largest))
}

// mark panics on a flag that is not defined, so that a misspelt name cannot leave a flag unguarded.
func mark(flags *pflag.FlagSet, name, key string, values ...string) {
	if err := flags.SetAnnotation(name, key, values); err != nil {
		panic(err)
	}
}

func isOnceOnly(flag *pflag.Flag) bool {
	return flag.Annotations[onceOnlyMark] != nil
}

// takes reports whether a value is within a flag's marks.
func takes(flag *pflag.Flag, value any) bool {
	text := fmt.Sprint(value)
	if choices, ok := flag.Annotations[choicesMark]; ok {
		return slices.Contains(choices, text)
	}
	bound, ok := flag.Annotations[largestMark]
	if !ok {
		return true
	}
	number, err := strconv.Atoi(text)
	if err != nil {
		// What is no number at all is left for the flag to refuse, in its own words.
		return true
	}
	largest, _ := strconv.Atoi(bound[0])
	return number <= largest
}
