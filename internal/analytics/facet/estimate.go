package facet

import "math"

// z95 is 1.96 and a little more. The values shown were picked for leading the
// sample, which favours lucky ones, and the textbook interval then holds only about 93%.
const z95 = 2.15

// estimate is a count, and the ends of its 95% interval.
type estimate struct {
	count, low, high int64
}

func exactly(count int64) estimate {
	return estimate{count: count, low: count, high: count}
}

// estimateCount scales a value's count in a sample up to the total. The count
// is rounded to the digits that its interval supports, and the ends outwards.
func estimateCount(found, sampled, total float64) estimate {
	share := min(found/sampled, 1)
	centre, margin := wilson(share, effectiveSize(sampled, total))
	step := powerOfTenUpTo(margin * total / 2)

	low := math.Floor((centre-margin)*total/step) * step
	high := math.Ceil((centre+margin)*total/step) * step
	count := math.Round(share*total/step) * step

	// There cannot be fewer than were seen, nor more than there are.
	low = max(low, math.Floor(found))
	high = min(high, total)
	count = min(max(count, low), high)
	return estimate{count: int64(count), low: int64(low), high: int64(high)}
}

// effectiveSize is that of a sample with replacement that would be as precise.
// Sampling without replacement leaves less to chance the more is taken.
func effectiveSize(sampled, total float64) float64 {
	const almostZero = 1e-9
	return sampled * max(total-1, 1) / max(total-sampled, almostZero)
}

// wilson is the Wilson score interval of a share in a sample: centre - margin to centre + margin.
func wilson(share, size float64) (centre, margin float64) {
	spread := z95 * z95 / size
	centre = (share + spread/2) / (1 + spread)
	margin = math.Sqrt(spread*share*(1-share)+spread*spread/4) / (1 + spread)
	return centre, margin
}

// powerOfTenUpTo is the greatest one that does not exceed a number, and 1 at least.
func powerOfTenUpTo(number float64) float64 {
	return math.Pow(10, max(math.Floor(math.Log10(number)), 0))
}
