package catalog_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"recs/internal/lists/catalog"
)

func TestNamesComeFromOneIndexWhereNoDocumentHasALanguage(t *testing.T) {
	mug := catalog.Product{Index: "shop-en", Name: "Mug"}.With(catalog.Product{Index: "shop-de", Name: "Becher"})
	cup := catalog.Product{Index: "shop-en", Name: "Cup"}.With(catalog.Product{Index: "shop-de", Name: "Tasse"})
	assert.Equal(t, "Becher", mug.Name)
	assert.Equal(t, "Tasse", cup.Name)
}
