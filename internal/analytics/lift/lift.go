// Package lift compares visitors who were shown lists with those who were held out. It does no I/O.
//
// The interval is on the logarithm of the ratio of the two means. A small group has seldom met the rare large
// orders, so its own variance is too low just when its mean is, and a plain normal interval finds lifts that are
// not there. Each group is therefore taken to spend at least as unevenly as both do together.
package lift

import "math"

const (
	// risk is the chance that any of the intervals which are given together misses.
	risk = 0.05
	// MinBuyers is how many each group needs before a verdict is given.
	MinBuyers = 10
	// Negligible is the lift, up or down, that is not worth waiting for.
	Negligible = 0.05
	// assumedLift is planned for while there are too few buyers to go by.
	assumedLift = 0.10
	// powerScore gives a plan four chances in five of finding a lift that is there.
	powerScore = 0.8416
)

// Group is the sums of one measure over some visitors.
type Group struct {
	// Buyers are the visitors whose value is above 0.
	Visitors, Buyers int64
	// Sum adds up each visitor's value, and Squares the square of it.
	Sum, Squares float64
}

// Converted is the group in which a buyer's value is 1.
func Converted(visitors, buyers int64) Group {
	return Group{Visitors: visitors, Buyers: buyers, Sum: float64(buyers), Squares: float64(buyers)}
}

// Mean needs a visitor.
func (g Group) Mean() float64 {
	return g.Sum / float64(g.Visitors)
}

// unevenness is the buyers' mean square over their squared mean, which is 1 if all spend alike.
func (g Group) unevenness() float64 {
	if g.Buyers == 0 {
		return 0
	}
	return float64(g.Buyers) * g.Squares / (g.Sum * g.Sum)
}

// logVariance is that of the logarithm of the mean.
func (g Group) logVariance(leastUnevenness float64) float64 {
	unevenness := max(g.unevenness(), leastUnevenness)
	// The added visitor keeps a group in which everyone bought from seeming certain.
	return unevenness/float64(g.Buyers) - 1/float64(g.Visitors+1)
}

// Measure is one thing, such as conversion, in both groups.
type Measure struct {
	WithLists, HeldOut Group
}

// Buyers are those of both groups.
func (m Measure) Buyers() int64 {
	return m.WithLists.Buyers + m.HeldOut.Buyers
}

// Visitors are those of both groups.
func (m Measure) Visitors() int64 {
	return m.WithLists.Visitors + m.HeldOut.Visitors
}

// FewestBuyers are those of the group that has fewer.
func (m Measure) FewestBuyers() int64 {
	return min(m.WithLists.Buyers, m.HeldOut.Buyers)
}

// unevenness weighs each group's by its buyers, so that a lift in order value does not pass for unevenness.
func (m Measure) unevenness() float64 {
	withLists := m.WithLists.unevenness() * float64(m.WithLists.Buyers)
	heldOut := m.HeldOut.unevenness() * float64(m.HeldOut.Buyers)
	return (withLists + heldOut) / float64(m.Buyers())
}

// Verdict is what the visitors so far show.
type Verdict string

// The verdicts. Higher and Lower are said of those with lists.
const (
	TooEarly Verdict = "too early"
	Higher   Verdict = "higher"
	Lower    Verdict = "lower"
	// NoDifference says that any lift is Negligible.
	NoDifference Verdict = "no difference"
)

// Interval is a lift and its bounds. 0.1 is a tenth more with lists than without.
type Interval struct {
	Lift, Low, High float64
}

// Estimate is the finding on one measure.
type Estimate struct {
	// Interval is nil until both groups have a buyer.
	Interval *Interval
	Verdict  Verdict
	// MoreVisitors, in both groups together, would likely show a lift as large as PlannedLift.
	// Both are 0 unless it is too early, and there is something to go by.
	MoreVisitors int64
	PlannedLift  float64
}

// Compare gives an estimate for each measure. The intervals hold all together 95 times
// in 100, or else each further measure would be a further chance of a false verdict.
func Compare(measures []Measure) []Estimate {
	judged := 0
	for _, m := range measures {
		if m.FewestBuyers() >= MinBuyers {
			judged++
		}
	}
	score := math.Sqrt2 * math.Erfinv(1-risk/float64(max(judged, 1)))
	estimates := make([]Estimate, len(measures))
	for i, m := range measures {
		estimates[i] = m.estimate(score)
	}
	return estimates
}

// estimate reaches score standard errors either way.
func (m Measure) estimate(score float64) Estimate {
	if m.Buyers() == 0 || m.WithLists.Visitors == 0 || m.HeldOut.Visitors == 0 {
		return Estimate{Verdict: TooEarly}
	}
	estimate := Estimate{Verdict: TooEarly}
	if m.FewestBuyers() > 0 {
		ratio := m.WithLists.Mean() / m.HeldOut.Mean()
		margin := math.Exp(score * math.Sqrt(m.logVariance()))
		estimate.Interval = &Interval{Lift: ratio - 1, Low: ratio/margin - 1, High: ratio*margin - 1}
	}
	if m.FewestBuyers() < MinBuyers {
		estimate.PlannedLift = assumedLift
		estimate.MoreVisitors = m.moreVisitors(m.expectedLogVariance(), assumedLift, score)
		return estimate
	}
	estimate.Verdict = estimate.Interval.verdict()
	if estimate.Verdict == TooEarly {
		seen := estimate.Interval.Lift
		estimate.PlannedLift = math.Copysign(max(math.Abs(seen), Negligible), seen)
		estimate.MoreVisitors = m.moreVisitors(m.logVariance(), estimate.PlannedLift, score)
	}
	return estimate
}

// logVariance is that of the logarithm of the ratio. It needs a buyer in each group.
func (m Measure) logVariance() float64 {
	unevenness := m.unevenness()
	return m.WithLists.logVariance(unevenness) + m.HeldOut.logVariance(unevenness)
}

// expectedLogVariance is what logVariance would be if both groups bought alike.
func (m Measure) expectedLogVariance() float64 {
	forOneVisitor := m.unevenness()*float64(m.Visitors()+1)/float64(m.Buyers()) - 1
	return forOneVisitor * (1/float64(m.WithLists.Visitors) + 1/float64(m.HeldOut.Visitors))
}

func (i Interval) verdict() Verdict {
	switch {
	case i.Low > 0:
		return Higher
	case i.High < 0:
		return Lower
	case i.Low > -Negligible && i.High < Negligible:
		return NoDifference
	}
	return TooEarly
}

// moreVisitors is rounded up to two digits, since it is a rough guess.
func (m Measure) moreVisitors(logVariance, lift, score float64) int64 {
	standardError := math.Log1p(lift) / (score + powerScore)
	growth := logVariance / (standardError * standardError)
	more := max(float64(m.Visitors())*(growth-1), MinBuyers)
	step := math.Pow(10, math.Floor(math.Log10(more))-1)
	return int64(math.Ceil(more/step) * step)
}
