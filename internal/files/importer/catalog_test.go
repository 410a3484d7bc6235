package importer

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"recs/internal/lists/catalog"
)

func TestOrdersFillOnlyTheGapsInACatalogue(t *testing.T) {
	stored := map[string]catalog.Product{
		"whole":   {Name: "Mug", Category: "Kitchen"},
		"unfiled": {Name: "Tea"},
	}
	described := map[string]catalog.Product{
		"whole":   {Name: "mug!", Category: "misc"},
		"unfiled": {Name: "tea!", Category: "Drinks"},
		"new":     {Name: "Pot"},
	}
	assert.ElementsMatch(t, []catalog.Product{
		{ID: "unfiled", Name: "Tea", Category: "Drinks"},
		{ID: "new", Name: "Pot"},
	}, improvements(stored, described))
}
