package facet

import "math"

// z95 is 1.96 and a little more. The values shown were picked for leading the
// sample, which favours lucky ones, and the textbook interval then holds only about 93%.
const z95 = 2.15

// estimate scales a value's count in a sample up to the total, with a 95% Wilson interval.
// All three are rounded to the digits that the interval supports, the ends outwards.
func estimate(found, sampled, total float64) (count, low, high int64) {
	// Sampling without replacement leaves less to chance the more is taken.
	n := sampled * max(total-1, 1) / max(total-sampled, 1e-9)
	share, spread := min(found/sampled, 1), z95*z95/n
	centre := (share + spread/2) / (1 + spread)
	margin := math.Sqrt(spread*share*(1-share)+spread*spread/4) / (1 + spread)
	step := math.Pow(10, max(math.Floor(math.Log10(margin*total/2)), 0))
	lowest := max(math.Floor((centre-margin)*total/step)*step, math.Floor(found))
	highest := min(math.Ceil((centre+margin)*total/step)*step, total)
	return int64(min(max(math.Round(share*total/step)*step, lowest), highest)), int64(lowest), int64(highest)
}
