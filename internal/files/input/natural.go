package input

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
)

const decimalDigits = "0123456789"

// CompareNaturally orders names as strings.Compare does, but the numbers in them by their values.
func CompareNaturally(a, b string) int {
	restA, restB := a, b
	for restA != "" && restB != "" {
		numberA, numberB := leadingDigits(restA), leadingDigits(restB)
		if numberA == "" || numberB == "" {
			if restA[0] != restB[0] {
				return cmp.Compare(restA[0], restB[0])
			}
			restA, restB = restA[1:], restB[1:]
			continue
		}
		if order := compareNumbers(numberA, numberB); order != 0 {
			return order
		}
		restA, restB = restA[len(numberA):], restB[len(numberB):]
	}
	return cmp.Or(strings.Compare(restA, restB), strings.Compare(a, b))
}

func leadingDigits(text string) string {
	return text[:len(text)-len(strings.TrimLeft(text, decimalDigits))]
}

// compareNumbers takes any number of digits.
func compareNumbers(a, b string) int {
	a = strings.TrimLeft(a, "0")
	b = strings.TrimLeft(b, "0")
	return cmp.Or(cmp.Compare(len(a), len(b)), strings.Compare(a, b))
}

var digitRun = regexp.MustCompile(`\d+`)

// inNaturalOrder undoes a shell's sorting. Arguments that differ only in their numbers change places
// if they, and all between them, are in byte order. Any other order was typed, and stays.
func inNaturalOrder(arguments []string) []string {
	series := make(map[string][]int)
	for place, argument := range arguments {
		pattern := digitRun.ReplaceAllString(argument, "0")
		series[pattern] = append(series[pattern], place)
	}
	ordered := slices.Clone(arguments)
	for _, places := range series {
		first, last := places[0], places[len(places)-1]
		if !slices.IsSorted(arguments[first : last+1]) {
			continue
		}
		var names []string
		for _, place := range places {
			names = append(names, arguments[place])
		}
		slices.SortFunc(names, CompareNaturally)
		for i, place := range places {
			ordered[place] = names[i]
		}
	}
	return ordered
}
