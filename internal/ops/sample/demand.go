package sample

import (
	"math"
	"math/rand/v2"
	"time"
)

const secondsPerWeek = 7 * 24 * 60 * 60

// skewed picks from [0, n) by a power law, the low numbers most often.
func skewed(random *rand.Rand, n int) int {
	const flatness = 0.2
	span := math.Pow(float64(n+1), flatness) - 1
	rank := math.Pow(1+random.Float64()*span, 1/flatness)
	return min(int(rank)-1, n-1)
}

// pickSkewed picks the first choices most often.
func pickSkewed[T any](random *rand.Rand, choices []T) T {
	return choices[skewed(random, len(choices))]
}

// popularProduct picks a product's number by what sells at a time.
func (s Shop) popularProduct(random *rand.Rand, at time.Time) int {
	const (
		// Tastes drift: every third place of the ranking passes to another product each ten weeks.
		driftingEvery = 3
		weeksInPlace  = 10
		successors    = 50
		// scatter is a prime, which spreads neighbouring places over the catalogue.
		scatter = 7919
	)
	place := skewed(random, s.Products)
	if place%driftingEvery == 0 {
		week := int(at.Unix() / secondsPerWeek)
		successor := (week + place) / weeksInPlace % successors
		place += driftingEvery * successor
	}
	return place * scatter % s.Products
}

// timeAt is when a share of all the trade has been done. Trade grows, and days and weeks have their rushes.
func (s Shop) timeAt(share float64) time.Time {
	allDays := float64(s.Days)
	days := (share*1.15 - 0.15*share*share) * allDays
	dailyRush := 0.09 * math.Sin(2*math.Pi*days) / math.Pi * 3
	weeklyRush := 0.2 * math.Sin(2*math.Pi*days/7) * math.Sin(math.Pi*share)
	days += dailyRush + weeklyRush

	daysLeft := allDays - min(days, allDays)
	return s.End.Add(-time.Duration(daysLeft * float64(24*time.Hour))).UTC()
}
