package input

import (
	"regexp"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

var (
	// remark is what follows a name in brackets, such as a currency.
	remark = regexp.MustCompile(`\s*[(\[][^(\[]*[)\]]\s*$`)
	// littleWords join the words of a name in the Romance languages and in Dutch, as in "fecha del pedido".
	littleWords = regexp.MustCompile(`(?i)[ _]((de|del|della|do|da|di|du|la|van)[ _]|(d|l|dell)['’])+`)
	spelledOut  = strings.NewReplacer("#", "no", "ä", "ae", "ö", "oe", "ü", "ue", "ß", "ss")
)

// Normalize drops case, accents, spacing and punctuation from a column's name.
func Normalize(name string) string {
	name = strings.ToLower(norm.NFKC.String(name))
	// A leading "#" marks a comment line, not a number.
	name = strings.TrimPrefix(name, "#")
	// Decomposed, an accent is a mark of its own, and no letter.
	return strings.Map(keepLetterOrDigit, norm.NFD.String(spelledOut.Replace(name)))
}

func keepLetterOrDigit(r rune) rune {
	if unicode.IsLetter(r) || unicode.IsDigit(r) {
		return r
	}
	return -1
}

// columnName is a header in the two forms in which it is compared with a vocabulary.
type columnName struct {
	whole string
	// core has no remark, no little words and no line item's prefix.
	core string
	// ofLine says that it has that prefix.
	ofLine bool
}

func nameOf(header string) columnName {
	// A database's own key, such as _id, fits only in part, and so yields to the shop's.
	if strings.HasPrefix(header, "_") {
		return columnName{whole: header, core: Normalize(header)}
	}
	withoutRemark := Normalize(littleWords.ReplaceAllString(remark.ReplaceAllString(header, ""), ""))
	core, ofLine := strings.CutPrefix(withoutRemark, strings.TrimSpace(lineItemPrefix))
	return columnName{whole: Normalize(header), core: core, ofLine: ofLine}
}
