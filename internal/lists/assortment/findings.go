package assortment

import (
	"slices"
	"strings"

	"recs/internal/lists/model"
)

// Findings are stored and shown, and so must stay small.
const (
	mostCharges   = 500
	mostCaseTwins = 20
)

// Findings are what a merchandiser should be told about a shop's products.
type Findings struct {
	// Products is the number of those in the orders or the catalogue, without the charges.
	Products int `json:"products"`
	// Charges are sorted.
	Charges []string `json:"charges"`
	// CaseTwins are the first groups of ids that differ only in case, and CaseTwinCount the number of all such groups.
	CaseTwins     [][]string `json:"case_twins"`
	CaseTwinCount int        `json:"case_twin_count"`
	// Choice is what the ranking auto chose.
	Choice model.Choice `json:"choice"`
}

// Findings looks at every product.
func (o *Offer) Findings() Findings {
	charges := o.charges()
	twins := o.caseTwins()
	return Findings{
		Products:      o.Count(),
		Charges:       charges[:min(len(charges), mostCharges)],
		CaseTwins:     twins[:min(len(twins), mostCaseTwins)],
		CaseTwinCount: len(twins),
		Choice:        o.Model.Choice,
	}
}

func (o *Offer) charges() []string {
	var ids []string
	for id, item := range o.Items {
		if item.Known() && o.isCharge(id, item) {
			ids = append(ids, id)
		}
	}
	slices.Sort(ids)
	return ids
}

// caseTwins are mostly one product typed twice.
func (a *Assortment) caseTwins() [][]string {
	// Only an id with a lower-case letter needs a look, since the others are their own upper case.
	byUpper := make(map[string][]string)
	for id, item := range a.Items {
		if upper := strings.ToUpper(id); upper != id && item.Known() {
			byUpper[upper] = append(byUpper[upper], id)
		}
	}
	var twins [][]string
	for upper, ids := range byUpper {
		if a.Items[upper].Known() {
			ids = append(ids, upper)
		}
		if len(ids) > 1 {
			slices.Sort(ids)
			twins = append(twins, ids)
		}
	}
	slices.SortFunc(twins, slices.Compare)
	return twins
}
