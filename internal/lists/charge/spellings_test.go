package charge_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"recs/internal/lists/charge"
)

func TestChargesAreKnownInCompoundsAndWithCodesOrDestinations(t *testing.T) {
	for _, name := range []string{
		"Versandkostenpauschale", "Liefergebühr", "Zahlungsgebuehr", "Mengenrabatt", "Expressversand", "Staffelkorting",
		"Discount code WELCOME10", "Coupon: SAVE10", "Shipping to Germany", "Versand nach Frankreich",
		"FRAIS D'EXPEDITION", "Saturday delivery", "Installation fee", "Manual adjustment", "Tip (15%)",
		"Tax (California)", "Verzendkosten NL",
	} {
		assert.True(t, charge.Is("X", name), name)
	}
}

func TestAnAmbiguousWordWithARemarkOrAQualifierMayBeAProduct(t *testing.T) {
	for _, name := range []string{
		"Ship (wooden model)", "Manual: Ford Fiesta", "Tips (pack of 10)", "Tip to toe", "Service manual",
		"Small ship", "Cream charges", "Versandkarton", "Ship to shore radio",
	} {
		assert.False(t, charge.Is("X", name), name)
	}
}

func TestAnIdSpeaksWhereTheNameIsOnlyAMethod(t *testing.T) {
	assert.True(t, charge.Is("SHIPPING", "Flat rate"))
	assert.True(t, charge.Is("VERSAND", "DHL Paket"))
	assert.False(t, charge.Is("X", "Flat rate"))
}

func TestAHashIsNoCharge(t *testing.T) {
	assert.False(t, charge.Is("1fee2d3e", ""))
	assert.True(t, charge.Is("FEE-1", ""))
}
