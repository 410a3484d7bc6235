// Package model is what a shop's own orders have taught about ranking its lists,
// and the formulas that apply it. Package learn fits it. It does no I/O.
package model

import (
	"time"

	"recs/internal/lists/rank"
)

// Neighbours is the number of partners that are kept for a product where carts are blended.
const Neighbours = 40

// Model ranks by plain counts in its zero value.
type Model struct {
	Choice Choice `json:"choice"`
	// KnownCart and NextOrder rank a customer's list, with a cart and without. Nil stands for the usual weights.
	KnownCart *Blend `json:"known_cart,omitzero"`
	NextOrder *Blend `json:"next_order,omitzero"`

	Basis Basis `json:"basis"`
}

// Choice is the methods that won on the shop's later orders.
type Choice struct {
	Products ProductMethod `json:"products"`
	// Carts is nil where a cart adds up its products' scores.
	Carts *Blend `json:"carts,omitzero"`
	// ProductGain and CartGain are those of the best method that was tried, won or not, or nil if none was.
	ProductGain *Gain `json:"product_gain,omitzero"`
	CartGain    *Gain `json:"cart_gain,omitzero"`
	// At is zero while there have been too few orders to choose.
	At time.Time `json:"at,omitzero"`
}

// Gain is a method's recall at ten less that of plain counts, with its 95% interval.
type Gain struct {
	// Orders is the number of later orders that it was measured on, and Plain the recall of plain counts there.
	Orders int     `json:"orders"`
	Plain  float64 `json:"plain_recall"`
	Mean   float64 `json:"gain"`
	Low    float64 `json:"gain_low"`
	High   float64 `json:"gain_high"`
}

// IsClear reports whether the interval is above 0.
func (g *Gain) IsClear() bool {
	return g != nil && g.Low > 0
}

// Basis says what the shop was like when the model was last brought up to date.
type Basis struct {
	// Options digests the settings that the orders were counted under.
	Options string `json:"options"`
	Orders  int64  `json:"orders"`
	// Variants is the number of products that counted as their parents.
	Variants int64 `json:"variants,omitzero"`
	// Today is the day of the newest orders, in epoch milliseconds.
	Today int64     `json:"today"`
	At    time.Time `json:"at,omitzero"`
}

// Length is the number of partners to keep for each product.
func (m *Model) Length() int {
	if m.Choice.Carts != nil || !m.Choice.Products.IsPlain() {
		return Neighbours
	}
	return rank.ListLength
}
