package importer

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"recs/internal/base/advice"
)

func TestACatalogueIsReplacedOnlyByGoodRows(t *testing.T) {
	for name, c := range map[string]struct {
		replace   bool
		rows      string
		want      bool
		wantError string
	}{
		"asked for":     {replace: true, rows: "A,Mug", want: true},
		"not asked for": {rows: "A,Mug"},
		"a bad row":     {replace: true, rows: "A,Mug\n,Tea"},
		"a refused row": {replace: true, rows: "A,Mug\nB,refused"},
		"no rows": {
			replace:   true,
			wantError: "--replace with no rows would drop everything, so nothing was dropped; check the export",
		},
	} {
		im := prepare(t, Options{Kind: Products, Replace: c.replace}, "sku,name\n"+c.rows)
		_, err := write(t, im, destination{repository: newFakeRepository()})
		require.NoError(t, err)
		got, err := im.replacesAll(t.Context(), Products)
		assert.Equal(t, c.want, got, name)
		assert.Equal(t, c.wantError, advice.Word(err, advice.AsFlag), name)
	}
}

func TestOnlyOrdersWithNoRejectedRowAreReplaced(t *testing.T) {
	im := prepare(t, Options{Replace: true, Source: "web"}, "order,sku\n1,A\n2,A\n2,\n3,refused\n3,A\n,A\n4,A")
	_, err := write(t, im, destination{repository: newFakeRepository()})
	require.NoError(t, err)
	kind := im.loaders[Orders].(*tableLoader).kind.(*orders)
	assert.Equal(t, []string{"web:1", "web:4"}, kind.replaced.whole())
}
