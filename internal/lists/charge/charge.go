// Package charge tells lines for shipping, fees, tips, discounts and adjustments from products.
//
// A name is a charge's if it has a word for a charge, and no word that is not known to stand beside one.
// So "Standard shipping" is a charge, and "Shipping box" and "Blue mug, free shipping" are products.
package charge

import (
	_ "embed"
	"regexp"
	"strings"
	"unicode"
)

// role is what a word says about a name.
type role string

const (
	// certain words name a charge whatever the id.
	certain role = "certain"
	// doubtful words may name a product too, as "Manual" and "Carriage" do.
	doubtful role = "doubtful"
	// payee words may follow a name that recs cannot know, as in "Acme commission".
	payee role = "payee"
	// qualifier words name no charge by themselves.
	qualifier role = "qualifier"
)

//go:embed words.txt
var wordList string

var roles = readRoles(wordList)

func readRoles(list string) map[string]role {
	roles := make(map[string]role)
	for line := range strings.Lines(list) {
		name, words, _ := strings.Cut(line, ":")
		if strings.HasPrefix(name, "#") {
			continue
		}
		for word := range strings.FieldsSeq(words) {
			roles[word] = role(name)
		}
	}
	return roles
}

// No charge needs a longer name.
const longestName = 80

var (
	// A remark names the carrier or the coupon.
	remark = regexp.MustCompile(`\(.*\)|:.*`)
	// articleNumber shows that the shop has numbered something as it does its products.
	articleNumber = regexp.MustCompile(`\d{4}`)
)

// Is reports whether something is a charge. It goes by its name, or by its id if it has no name.
func Is(id, name string) bool {
	if name == "" {
		name = id
	}
	if len(name) > longestName || !mentionsCharge(name) {
		return false
	}
	seen := make(map[role]int)
	unknown := 0
	var last role
	for word := range wordsOf(remark.ReplaceAllString(name, "")) {
		last = roles[word]
		seen[last]++
		if last == "" {
			unknown++
		}
	}
	switch {
	case unknown == 0 && seen[certain] > 0:
		return true
	case articleNumber.MatchString(id):
		return false
	case unknown == 0:
		return seen[doubtful]+seen[payee] > 0
	}
	return unknown == 1 && last == payee
}

// mentionsCharge spares nearly all of a large catalogue the closer look.
func mentionsCharge(name string) bool {
	for word := range wordsOf(name) {
		if known := roles[word]; known != "" && known != qualifier {
			return true
		}
	}
	return false
}

func wordsOf(name string) func(yield func(string) bool) {
	return strings.FieldsFuncSeq(strings.ToLower(name), func(r rune) bool { return !unicode.IsLetter(r) })
}
