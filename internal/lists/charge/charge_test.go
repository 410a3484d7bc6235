package charge_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"recs/internal/lists/charge"
)

func TestChargesAreKnownByTheirNames(t *testing.T) {
	for _, name := range []string{
		"Standard shipping", "POSTAGE", "Shipping (DHL Express)", "Discount: SPRING10", "Tip", "Bank charges",
		"Versandkosten", "Trinkgeld", "Rabatt", "Manual", "Acme commission",
	} {
		assert.True(t, charge.Is("X", name), name)
	}
}

func TestProductsThatMentionAChargeAreProducts(t *testing.T) {
	for _, name := range []string{
		"Postage stamp album", "Doll carriage", "Blue mug, free shipping", "Shipping box (large)",
		"Felt tip pens", "Manual coffee grinder", "Standard", "Mug",
	} {
		assert.False(t, charge.Is("X", name), name)
	}
}

func TestAnIdSpeaksOnlyWhereThereIsNoName(t *testing.T) {
	assert.True(t, charge.Is("SHIPPING", ""))
	assert.False(t, charge.Is("SHIPPING", "Toy ship"))
}

func TestADoubtfulNameWithAnArticleNumberIsAProduct(t *testing.T) {
	assert.True(t, charge.Is("C2", "Carriage"))
	assert.False(t, charge.Is("23444", "Carriage"))
	assert.True(t, charge.Is("90001", "Shipping"))
}
