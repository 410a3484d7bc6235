package model

// The features of a candidate. All but bought are logarithms, and those after it are 0 for what was never bought.
const (
	// together says how strongly the cart, or else the customer's habits, lead to it.
	together = iota
	// lately and ever are its shares of the shop's sales.
	lately
	ever

	bought
	boughtShare
	boughtTimes
	// boughtAge is in weeks.
	boughtAge
	// boughtAgain is the share of its buyers who buy it again.
	boughtAgain
	// A habit depends less on the cart, and on fashion, than a first purchase does.
	boughtTogether
	boughtLately

	// Dimensions is the number of features.
	Dimensions
)

// Features describe a candidate for one question.
type Features [Dimensions]float64

// Blend has a weight for each feature.
type Blend [Dimensions]float64

// Score is the logarithm of a candidate's chance, but for a constant.
func (b *Blend) Score(features *Features) float64 {
	var score float64
	for i, weight := range b {
		score += weight * features[i]
	}
	return score
}

// The usual blends serve a shop until its own orders say otherwise, and are where fitting starts.
var (
	UsualCart      = Blend{together: 1, lately: 0.1, ever: -0.3}
	UsualKnownCart = Blend{
		together:       1,
		lately:         0.2,
		ever:           -0.4,
		bought:         -0.5,
		boughtShare:    0.3,
		boughtTimes:    0.4,
		boughtAge:      -0.1,
		boughtAgain:    0.3,
		boughtTogether: -0.5,
	}
	UsualNextOrder = Blend{
		together:       0.5,
		lately:         0.5,
		ever:           -0.3,
		bought:         1.5,
		boughtShare:    0.3,
		boughtTimes:    0.5,
		boughtAge:      -0.1,
		boughtAgain:    0.3,
		boughtTogether: -0.4,
	}
)

// BlendFor is the blend for a question, or nil if it is a cart that adds up its products' scores.
func (m *Model) BlendFor(q *Question) *Blend {
	hasCart := len(q.Cart) > 0
	switch {
	case len(q.Purchases) > 0 && hasCart:
		return orUsual(m.KnownCart, &UsualKnownCart)
	case len(q.Purchases) > 0:
		return orUsual(m.NextOrder, &UsualNextOrder)
	case len(q.Hints) > 0:
		return orUsual(m.Choice.Carts, &UsualCart)
	case len(q.Cart) > 1:
		return m.Choice.Carts
	}
	return nil
}

func orUsual(fitted, usual *Blend) *Blend {
	if fitted == nil {
		return usual
	}
	return fitted
}
