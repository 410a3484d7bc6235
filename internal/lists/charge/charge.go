// Package charge tells lines for shipping, fees, tips, discounts and adjustments from products.
//
// A name is a charge's if it has a word for a charge, and no word that is not known to stand beside one.
// So "Standard shipping" is a charge, and "Shipping box" and "Blue mug, free shipping" are products.
package charge

import (
	_ "embed"
	"regexp"
	"slices"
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
	// lone words name a product as soon as they are qualified or remarked on, as in "Service manual".
	lone role = "lone"
	// ending words make a certain word of any compound that ends in them.
	ending role = "ending"
	// payee words may follow a name that recs cannot know, as in "Acme commission".
	payee role = "payee"
	// qualifier words name no charge by themselves.
	qualifier role = "qualifier"
)

//go:embed words.txt
var wordList string

var (
	roles   = readRoles(wordList)
	endings = wordsWith(ending)
)

func wordsWith(wanted role) []string {
	var words []string
	for word, has := range roles {
		if has == wanted {
			words = append(words, word)
		}
	}
	return words
}

// roleOf is empty for a word that is not known.
func roleOf(word string) role {
	if known := roles[word]; known != "" && known != ending {
		return known
	}
	if slices.ContainsFunc(endings, func(end string) bool { return strings.HasSuffix(word, end) }) {
		return certain
	}
	return ""
}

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
	// A destination may follow only a certain word, or "Tip to toe" would be a charge.
	destination = regexp.MustCompile(` (to|nach|naar) .*`)
	// couponCode follows another word, as in "Discount SUMMER10".
	couponCode = regexp.MustCompile(` [A-Z]{4,}\d+$`)
	// articleNumber shows that the shop has numbered something as it does its products.
	articleNumber = regexp.MustCompile(`\d{4}`)
	// hashed ids spell "fee" by chance.
	hashed = regexp.MustCompile(`(?i)^[\da-f][\da-f-]{7,}$`)
)

// Is reports whether something is a charge. It goes by its name, and by its id if the name says nothing.
func Is(id, name string) bool {
	switch {
	case name == "":
		return isChargeName(id, id) && !hashed.MatchString(id)
	case isChargeName(id, name):
		return true
	}
	// A shipping line may be named for its method alone, as in "Flat rate".
	return hasOnlyQualifiers(name) && isChargeName(id, id) && !hashed.MatchString(id)
}

func hasOnlyQualifiers(name string) bool {
	for word := range wordsOf(name) {
		if roles[word] != qualifier {
			return false
		}
	}
	return true
}

func isChargeName(id, name string) bool {
	if len(name) > longestName || !mentionsCharge(name) {
		return false
	}
	bare := couponCode.ReplaceAllString(remark.ReplaceAllString(name, ""), "")
	if words := countRoles(destination.ReplaceAllString(bare, "")); words.unknown == 0 && words.of[certain] > 0 {
		return true
	}
	words := countRoles(bare)
	switch {
	case articleNumber.MatchString(id):
		return false
	case words.unknown > 0:
		return words.unknown == 1 && words.last == payee
	case words.of[doubtful]+words.of[payee] > 0:
		return true
	}
	return words.of[lone] > 0 && words.of[qualifier] == 0 && bare == name
}

// roleCounts describe the words of a name.
type roleCounts struct {
	of      map[role]int
	unknown int
	last    role
}

func countRoles(name string) roleCounts {
	counts := roleCounts{of: make(map[role]int)}
	for word := range wordsOf(name) {
		counts.last = roleOf(word)
		counts.of[counts.last]++
		if counts.last == "" {
			counts.unknown++
		}
	}
	return counts
}

// mentionsCharge spares nearly all of a large catalogue the closer look.
func mentionsCharge(name string) bool {
	for word := range wordsOf(name) {
		if known := roleOf(word); known != "" && known != qualifier {
			return true
		}
	}
	return false
}

func wordsOf(name string) func(yield func(string) bool) {
	return strings.FieldsFuncSeq(strings.ToLower(name), func(r rune) bool { return !unicode.IsLetter(r) })
}
