package upgrade

import (
	"bytes"
	"context"
	"encoding/gob"
	"fmt"

	"github.com/klauspost/compress/s2"
	"github.com/rs/zerolog"

	"recs/internal/lists/assortment"
	"recs/internal/lists/basket"
	"recs/internal/storage"
)

// productDigest1 is the state document in which format 1 kept all products: gob, compressed with S2.
type productDigest1 struct {
	Items []byte `json:"items"`
}

// digestItem1 must keep its fields' names, by which gob finds them.
type digestItem1 struct {
	ID, Category, Seller, Parent           string
	Listed, Unavailable, InTarget, Ordered bool
	LastSale                               struct {
		Seller string
		Time   int64
	}
	Sales int64
}

func (d productDigest1) decode() (*assortment.Assortment, error) {
	encoded, err := s2.Decode(nil, d.Items)
	if err != nil {
		return nil, fmt.Errorf("decompress: %w", err)
	}
	var items []digestItem1
	if err := gob.NewDecoder(bytes.NewReader(encoded)).Decode(&items); err != nil {
		return nil, fmt.Errorf("decode: %w", err)
	}
	products := assortment.New()
	for _, item := range items {
		products.Items[item.ID] = &assortment.Item{
			ID:          item.ID,
			Category:    item.Category,
			Seller:      item.Seller,
			Parent:      item.Parent,
			Listed:      item.Listed,
			InTarget:    item.InTarget,
			Unavailable: item.Unavailable,
			Ordered:     item.Ordered,
			LastSale:    basket.Sale{Seller: item.LastSale.Seller, Time: item.LastSale.Time},
			Sales:       item.Sales,
			Popularity:  item.Sales,
		}
	}
	return products, nil
}

// splitProductDigest lets readers go on giving the lists that they gave, until the next sync.
func (m format1) splitProductDigest(ctx context.Context) error {
	document := storage.StateDocument[productDigest1](m.shop, "shelf")
	digest, err := document.Load(ctx)
	if err != nil {
		return err
	}
	if digest.Items == nil {
		return nil
	}
	products, err := digest.decode()
	if err != nil {
		zerolog.Ctx(ctx).Warn().Err(err).Msg("the digest of the products is damaged; the next sync makes it anew")
		return document.Delete(ctx)
	}
	if _, err := m.shop.Assortment.Save(ctx, products, true); err != nil {
		return err
	}
	return document.Delete(ctx)
}
