package status

import (
	"time"

	"recs/internal/lists/model"
	"recs/internal/lists/rank"
	"recs/internal/lists/settings"
)

// The methods that auto chooses besides rank.ByCount.
const (
	weighedPairs = "weighed_pairs"
	blendedCarts = "blend"
)

// Auto is the methods that won on the shop's later orders.
type Auto struct {
	Products Method `json:"products"`
	Carts    Method `json:"carts"`
	// DecidedAt is zero while there are too few orders to tell.
	DecidedAt time.Time `json:"decided_at,omitzero"`
}

// Method is the one in use for products or for carts.
type Method struct {
	Name string `json:"method"`
	// Trial is how the best rival of plain counts did, or nil if there were too few orders to try one.
	Trial *model.Gain `json:"trial,omitzero"`
	// Settings are those of weighed pairs.
	Settings model.ProductMethod `json:"settings,omitzero"`
}

func autoOf(kept settings.Settings, choice model.Choice) *Auto {
	if kept.Ranking != rank.ByAuto {
		return nil
	}
	auto := &Auto{
		Products:  Method{Name: rank.ByCount, Trial: choice.ProductGain},
		Carts:     Method{Name: rank.ByCount, Trial: choice.CartGain},
		DecidedAt: choice.At,
	}
	if !choice.Products.IsPlain() {
		auto.Products.Name = weighedPairs
		auto.Products.Settings = choice.Products
	}
	if choice.Carts != nil {
		auto.Carts.Name = blendedCarts
	}
	return auto
}
