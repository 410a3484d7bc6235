package storage_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"recs/internal/storage"
	"recs/internal/storage/install"
	"recs/internal/testkit"
)

func TestLabelsOfOneKindAreApartFromThoseOfAnother(t *testing.T) {
	ctx := t.Context()
	shop := testkit.Scratch(t, testkit.URL(t)).Shop()
	_, err := install.Ensure(ctx, shop, storage.Layout{})
	require.NoError(t, err)
	labels := shop.Labels()

	mugs := storage.Label{Kind: storage.CategoryLabel, ID: "7", Name: "Mugs", Family: "Kitchen", ImportID: "old"}
	tea := storage.Label{Kind: storage.CategoryLabel, ID: "8", Name: "Tea", ImportID: "new"}
	north := storage.Label{Kind: storage.ShopLabel, ID: "7", Name: "North", ImportID: "old"}
	writer := labels.NewWriter(ctx, storage.Outcomes{})
	defer writer.Close()
	for _, label := range []storage.Label{mugs, tea, north} {
		require.NoError(t, writer.Put(label.DocumentID(), storage.AppendLabel(nil, &label), 0))
	}
	require.NoError(t, writer.Flush())

	found, err := labels.Get(ctx, storage.CategoryLabel, []string{"7", "9"})
	require.NoError(t, err)
	assert.Equal(t, map[string]storage.Label{"7": mugs}, found)

	deleted, err := labels.DeleteAbsent(ctx, "new", storage.CategoryLabel)
	require.NoError(t, err)
	assert.EqualValues(t, 1, deleted)
	for kind, want := range map[storage.LabelKind]storage.Label{storage.CategoryLabel: tea, storage.ShopLabel: north} {
		left, err := labels.All(ctx, kind)
		require.NoError(t, err)
		assert.Equal(t, map[string]storage.Label{want.ID: want}, left)
	}
}
