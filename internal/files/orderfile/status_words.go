package orderfile

import (
	"regexp"
	"strings"

	"recs/internal/files/input"
)

// meaning is what a status says of a sale.
type meaning int

const (
	// unknown counts as sold.
	unknown meaning = iota
	sold
	// cancelled never happened.
	cancelled
	// returned happened and was undone.
	returned
)

func (m meaning) isVoid() bool {
	return m == cancelled || m == returned
}

// anyOf is a group that matches any of the space-separated patterns.
func anyOf(patterns string) string {
	return "(" + strings.Join(strings.Fields(patterns), "|") + ")"
}

// whole matches a text that is all one of the patterns.
func whole(patterns ...string) *regexp.Regexp {
	return regexp.MustCompile("^(" + strings.Join(patterns, "|") + ")$")
}

// These match statuses as input.Normalize gives them.
var (
	// hedgeWords make a status that speaks of cancelling or of returning mean neither, or not yet.
	hedgeWords = regexp.MustCompile(anyOf(`
		^(no|non|not|nicht|kein|sin|sem|sans|geen|niet|un)(cancel|re|de|an)
		partial partly parcial partiel parzial teil deels gedeeltelijk
		request solicit demand richiest aangevraagd angefragt pending awaiting review passed
		returnable refundable cancel+able ^returning(customer|buyer)?$`))
	refundWords = regexp.MustCompile(anyOf(`refund chargeback erstattet reembols estorn rembours rimbors terugbetaald`))
	returnWords = regexp.MustCompile(anyOf(`
		return retour zurueckge(geben|sendet) gutschrift devuelt devolu devolvid restituit ^res[oa]$`))
	cancelWords = regexp.MustCompile(anyOf(`
		cancel annul anulad storn ^(order|payment)?void fail declin reject refus fraud expir
		abgebrochen abgelehnt fehlgeschlagen rechazad fallid recusad rejeitad falh echou echec rifiutat fallit
		mislukt geweigerd afgewezen verlopen error erreur
		^(trash|deleted|draft|checkoutdraft|unavailable|incomplete|borrador|brouillon|rascunho|bozza|concept)$`))
	soldWords = whole(
		anyOf(`partial partly teil awaiting shipped parcial partiel parzial deels gedeeltelijk`)+`.*`,
		`(un|not|nicht)?`+anyOf(`paid bezahlt shipped fulfilled delivered versendet versandt`),
		anyOf(`
			complete completed pending pendingpayment processing processed onhold holded authorized authorised open
			new created placed approved invoiced confirmed closed done ok success successful sold active shipping
			sent dispatched intransit paymentaccepted remotepaymentaccepted processinginprogress
			abgeschlossen offen neu geliefert zugestellt inbearbeitung bestaetigt erledigt ausstehend wartend`),
		anyOf(`
			entregad enviad completad pagad confirmad finalizad facturad faturad aprobad aprovad concluid pag
			recibid recebid abiert abert consegnat spedit completat pagat confermat evas`)+`[oa]`,
		anyOf(`livre expedie paye termine valide confirme`)+`e?`,
		anyOf(`
			pendiente procesando enproceso enespera encours.* enattente.* paiementaccepte
			entregue pendente processando aguardando.* inlavorazione inattesa.* insospeso
			afgerond voltooid verzonden geleverd bezorgd betaald inbehandeling inafwachting.* indewacht`),
	)
)

func meaningOf(status string) meaning {
	const wooCommercePrefix = "wc-"
	word := input.Normalize(strings.TrimPrefix(status, wooCommercePrefix))
	isPlain := !hedgeWords.MatchString(word)
	switch {
	case isPlain && (refundWords.MatchString(word) || returnWords.MatchString(word)):
		return returned
	case isPlain && cancelWords.MatchString(word):
		return cancelled
	case soldWords.MatchString(word):
		return sold
	}
	return unknown
}

// isRefund tells apart the statuses that mean returned: a refund is an order's, where a return is one line's.
func isRefund(status string) bool {
	return refundWords.MatchString(input.Normalize(status))
}

var noWords = regexp.MustCompile(
	`(?i)^(false|f|no|n|nein|falsch|non|faux|n[aã]o|falso|nee|onwaar|0([.,]0*)?|0000-00-00.*)$`)

// isYes reads a cell that holds a yes or no, or the date of a yes.
func isYes(cell string) bool {
	return cell != "" && !noWords.MatchString(cell)
}
