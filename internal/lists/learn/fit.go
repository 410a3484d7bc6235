package learn

import (
	"math"

	"recs/internal/lists/model"
)

// A blend is fitted as a softmax regression: a candidate's chance is in proportion
// to e to the power of its score, and the blend makes what was bought the likeliest.

const (
	// usualPull holds a blend to the usual one about as firmly as so many orders would.
	usualPull = 3
	mostSteps = 12
	// A step that gains less than this share of the loss is the last.
	smallGain = 1e-4
)

// example is the candidates for one later order.
type example struct {
	candidates []model.Features
	// bought are the places of those that it held.
	bought []int
	weight float64
}

// slope is the loss of a blend, with its first and second derivatives.
type slope struct {
	loss      float64
	gradient  [model.Dimensions]float64
	curvature [model.Dimensions][model.Dimensions]float64
}

// fit goes by Newton's method, and shortens any step that overshoots.
func fit(examples []example, usual model.Blend) model.Blend {
	blend := usual
	here := slopeAt(examples, &blend, &usual)
	length := 1.0
	for range mostSteps {
		next := blend
		for i, change := range here.step() {
			next[i] -= length * change
		}
		there := slopeAt(examples, &next, &usual)
		if improves := there.loss <= here.loss; !improves {
			length /= 2
			continue
		}
		isLast := here.loss-there.loss <= smallGain*here.loss
		blend = next
		here = there
		length = 1
		if isLast {
			break
		}
	}
	for i := range blend {
		blend[i] = math.Round(blend[i]*1000) / 1000
	}
	return blend
}

func slopeAt(examples []example, blend, usual *model.Blend) slope {
	var s slope
	for i := range blend {
		distance := blend[i] - usual[i]
		s.loss += usualPull * distance * distance / 2
		s.gradient[i] = usualPull * distance
		s.curvature[i][i] = usualPull
	}
	var chances []float64
	for i := range examples {
		chances = appendChances(chances[:0], examples[i].candidates, blend)
		s.add(&examples[i], chances)
	}
	return s
}

func appendChances(chances []float64, candidates []model.Features, blend *model.Blend) []float64 {
	var total float64
	for i := range candidates {
		chances = append(chances, math.Exp(blend.Score(&candidates[i])))
		total += chances[i]
	}
	for i := range chances {
		chances[i] /= total
	}
	return chances
}

// add fills only the lower half of the curvature, which is symmetric.
func (s *slope) add(e *example, chances []float64) {
	var expected model.Features
	for place, chance := range chances {
		for i, value := range &e.candidates[place] {
			expected[i] += chance * value
		}
	}
	for _, place := range e.bought {
		s.loss -= e.weight * math.Log(chances[place])
		for i, value := range &e.candidates[place] {
			s.gradient[i] += e.weight * (expected[i] - value)
		}
	}
	weight := e.weight * float64(len(e.bought))
	for place, chance := range chances {
		s.addProducts(&e.candidates[place], weight*chance)
	}
	s.addProducts(&expected, -weight)
}

func (s *slope) addProducts(features *model.Features, weight float64) {
	for i, value := range features {
		if value == 0 {
			continue
		}
		for j := range i + 1 {
			s.curvature[i][j] += weight * value * features[j]
		}
	}
}

// step solves curvature × step = gradient by elimination. The pull to the usual blend keeps every pivot above 0.
func (s *slope) step() [model.Dimensions]float64 {
	rows, step := s.curvature, s.gradient
	for i := range model.Dimensions {
		for j := range model.Dimensions {
			rows[i][j] = s.curvature[max(i, j)][min(i, j)]
		}
	}
	for pivot := range rows {
		for row := range rows {
			if row == pivot {
				continue
			}
			factor := rows[row][pivot] / rows[pivot][pivot]
			for column := range rows {
				rows[row][column] -= factor * rows[pivot][column]
			}
			step[row] -= factor * step[pivot]
		}
	}
	for i := range step {
		step[i] /= rows[i][i]
	}
	return step
}
