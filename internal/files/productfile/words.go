package productfile

import (
	"regexp"
	"strings"

	"recs/internal/files/input"
	"recs/internal/lists/catalog"
)

// meaning is what a value in a column of availability says.
type meaning uint8

const (
	blank meaning = iota
	// unknown is any text that has none of the other meanings.
	unknown
	// yes and no are flags, and counts above zero or not.
	yes
	no
	soldOut
	withdrawn
	// onOrder can be bought without being in stock.
	onOrder
	// byProduct and byVariant say whose stock is tracked.
	byProduct
	byVariant
)

// forbids reports whether the value says that a product cannot be bought.
func (m meaning) forbids() bool {
	return m == no || m == soldOut || m == withdrawn
}

// wordsByMeaning are as input.Normalize gives them.
var wordsByMeaning = map[meaning]string{
	yes: `true t yes y x ja j wahr si s verdadero oui o vrai sim verdadeiro vero waar allow allowed notify continue`,
	no:  `false f no n nein falsch falso non faux nao nee onwaar off deny`,
	soldOut: `
		outofstock soldout nostock notinstock oos temporarilyunavailable temporarilyoutofstock currentlyunavailable
		ausverkauft nichtvorraetig nichtauflager
		agotado agotada sinstock sinexistencias fueradestock epuise epuisee rupture enrupture rupturedestock
		enrupturedestock horsstock esgotado esgotada semestoque semstock foradeestoque
		esaurito esaurita nondisponibile uitverkocht tijdelijkuitverkocht nietopvoorraad geenvoorraad`,
	withdrawn: `
		draft archived inactive disabled discontinued unpublished unlisted hidden invisible notvisible private
		pending future trash deleted removed retired expired ended staging offline notpublished notforsale endoflife
		entwurf inaktiv deaktiviert archiviert versteckt
		borrador archivado archivada inactivo inactiva desactivado descatalogado descontinuado oculto oculta privado
		nopublicado brouillon archive inactif desactive masque cache prive arrete nonpublie horsligne
		rascunho arquivado inativo inativa desativado naopublicado
		bozza archiviato inattivo nonattivo disattivato disabilitato nascosto privato fuoriproduzione nonpubblicato
		concept gearchiveerd inactief nietactief uitgeschakeld verborgen vervallen uitassortiment nietgepubliceerd`,
	onOrder: `
		backorder onbackorder backordered preorder presale availablefororder madetoorder vorbestellbar
		bajopedido sobrepedido preventa surcommande precommande sobencomenda prevenda
		suordinazione preordine ordinabile nabestelling innabestelling opbestelling`,
	byProduct: `product byproduct`,
	byVariant: `variant byvariant byoption`,
}

var (
	meaningOfWord = indexWords()
	// A spreadsheet's apostrophe may stand before a minus, and a unit after the number.
	countShape = regexp.MustCompile(`^'?([-−]?)([\d.,]*\d)([eE][+-]?\d+)?(\s+\pL[\pL .]*)?$`)
	schemaOrg  = regexp.MustCompile(`^https?://schema\.org/`)
)

func indexWords() map[string]meaning {
	index := make(map[string]meaning)
	for meant, words := range wordsByMeaning {
		for word := range strings.FieldsSeq(words) {
			index[word] = meant
		}
	}
	return index
}

func meaningOf(value string) meaning {
	if parts := countShape.FindStringSubmatch(value); parts != nil {
		sign, digits := parts[1], parts[2]
		if sign != "" || strings.Trim(digits, "0.,") == "" {
			return no
		}
		return yes
	}
	if meant, known := meaningOfWord[input.Normalize(schemaOrg.ReplaceAllString(value, ""))]; known {
		return meant
	}
	if catalog.Unavailable(value) {
		return soldOut
	}
	return unknown
}

// glossary remembers the meanings of a file's values, which are mostly the same few.
type glossary map[string]meaning

func (g glossary) of(value string) meaning {
	const mostRemembered = 10_000
	if value == "" {
		return blank
	}
	meant, met := g[value]
	if met {
		return meant
	}
	meant = meaningOf(value)
	if len(g) < mostRemembered {
		g[strings.Clone(value)] = meant
	}
	return meant
}
