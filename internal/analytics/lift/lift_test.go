package lift

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const runs = 400

// shop is a simulated one. A buyer may order again.
type shop struct {
	name              string
	visitors          int64
	share, conversion float64
	orderValue        func(*rand.Rand) float64
}

func logNormal(sigma float64) func(*rand.Rand) float64 {
	return func(r *rand.Rand) float64 { return 40 * math.Exp(sigma*r.NormFloat64()) }
}

func pareto(r *rand.Rand) float64 {
	return 20 * math.Exp(r.ExpFloat64()/1.8)
}

func withWholesale(r *rand.Rand) float64 {
	if r.Float64() < 0.01 {
		return 50 * logNormal(0.7)(r)
	}
	return logNormal(0.7)(r)
}

var shops = []shop{
	{name: "small", visitors: 5000, share: 0.1, conversion: 0.03, orderValue: logNormal(1)},
	{name: "usual", visitors: 20_000, share: 0.1, conversion: 0.03, orderValue: logNormal(1)},
	{name: "very skewed", visitors: 20_000, share: 0.1, conversion: 0.03, orderValue: logNormal(1.6)},
	{name: "large", visitors: 100_000, share: 0.1, conversion: 0.03, orderValue: logNormal(1.3)},
	{name: "heavy tail", visitors: 20_000, share: 0.1, conversion: 0.05, orderValue: pareto},
	{name: "wholesale", visitors: 20_000, share: 0.1, conversion: 0.03, orderValue: withWholesale},
	{name: "halves", visitors: 10_000, share: 0.5, conversion: 0.03, orderValue: logNormal(1.3)},
}

// effect multiplies the chance of buying and the value of an order.
type effect struct {
	conversion, value float64
}

var noEffect = effect{conversion: 1, value: 1}

func (s shop) revenue(r *rand.Rand, visitors int64, e effect) Group {
	group := Group{Visitors: visitors}
	// Skipping to the next buyer spares a draw for each visitor.
	rate := -math.Log1p(-s.conversion * e.conversion)
	skip := func() int64 { return int64(r.ExpFloat64() / rate) }
	for visitor := skip(); visitor < visitors; visitor += 1 + skip() {
		spent := s.orderValue(r) * e.value
		for r.Float64() < 0.15 {
			spent += s.orderValue(r) * e.value
		}
		group.Buyers++
		group.Sum += spent
		group.Squares += spent * spent
	}
	return group
}

func (s shop) run(r *rand.Rand, e effect) (conversion, revenue Estimate) {
	heldOut := int64(float64(s.visitors) * s.share)
	spent := Measure{WithLists: s.revenue(r, s.visitors-heldOut, e), HeldOut: s.revenue(r, heldOut, noEffect)}
	bought := Measure{
		WithLists: Converted(spent.WithLists.Visitors, spent.WithLists.Buyers),
		HeldOut:   Converted(heldOut, spent.HeldOut.Buyers),
	}
	estimates := Compare([]Measure{bought, spent})
	return estimates[0], estimates[1]
}

func (e Estimate) claims() bool {
	return e.Verdict == Higher || e.Verdict == Lower
}

func (e Estimate) holds(lift float64) bool {
	return e.Interval != nil && e.Interval.Low <= lift && lift <= e.Interval.High
}

func TestALiftThatIsNotThereIsSeldomClaimed(t *testing.T) {
	for _, s := range shops {
		r := rand.New(rand.NewPCG(1, 1))
		claims := 0
		for range runs {
			conversion, revenue := s.run(r, noEffect)
			if conversion.claims() || revenue.claims() {
				claims++
			}
		}
		t.Logf("%s: %d claims, up or down, on either measure", s.name, claims)
		assert.LessOrEqual(t, claims, runs*7/100, s.name)
	}
}

func TestTheIntervalHoldsAPlantedLift(t *testing.T) {
	for _, s := range shops {
		for _, planted := range []effect{{conversion: 1.2, value: 1}, {conversion: 1.1, value: 1.3}} {
			r := rand.New(rand.NewPCG(2, 2))
			var ofConversion, ofRevenue int
			for range runs {
				conversion, revenue := s.run(r, planted)
				if conversion.holds(planted.conversion - 1) {
					ofConversion++
				}
				if revenue.holds(planted.conversion*planted.value - 1) {
					ofRevenue++
				}
			}
			t.Logf("%s, %v: held %d and %d times", s.name, planted, ofConversion, ofRevenue)
			assert.GreaterOrEqual(t, min(ofConversion, ofRevenue), runs*93/100, "%s, %v", s.name, planted)
		}
	}
}

func TestTheVisitorsThatAreAskedForMostlyFindTheLift(t *testing.T) {
	soFar := Measure{WithLists: Converted(9000, 324), HeldOut: Converted(1000, 30)}
	early := Compare([]Measure{soFar, soFar})[0]
	require.Equal(t, TooEarly, early.Verdict)
	require.InDelta(t, 0.2, early.PlannedLift, 1e-9)

	s := shop{visitors: soFar.Visitors() + early.MoreVisitors, share: 0.1, conversion: 0.03, orderValue: logNormal(1)}
	r := rand.New(rand.NewPCG(3, 3))
	found := 0
	for range runs {
		conversion, _ := s.run(r, effect{conversion: 1.2, value: 1})
		if conversion.Verdict == Higher {
			found++
		}
	}
	assert.InDelta(t, 0.8, float64(found)/runs, 0.08)
}

func TestVerdicts(t *testing.T) {
	for name, c := range map[string]struct {
		withLists, heldOut Group
		want               Verdict
		asksForMore        bool
	}{
		"nobody":         {want: TooEarly},
		"no buyer":       {withLists: Converted(90, 0), heldOut: Converted(10, 0), want: TooEarly},
		"one group buys": {withLists: Converted(90, 5), heldOut: Converted(10, 0), want: TooEarly, asksForMore: true},
		"few buyers":     {withLists: Converted(90, 45), heldOut: Converted(90, 9), want: TooEarly, asksForMore: true},
		"all buy":        {withLists: Converted(12, 12), heldOut: Converted(12, 12), want: TooEarly, asksForMore: true},
		"more":           {withLists: Converted(9000, 540), heldOut: Converted(1000, 30), want: Higher},
		"fewer":          {withLists: Converted(9000, 270), heldOut: Converted(1000, 60), want: Lower},
		"the same":       {withLists: Converted(9e5, 27_000), heldOut: Converted(1e5, 3000), want: NoDifference},
	} {
		estimate := Compare([]Measure{{WithLists: c.withLists, HeldOut: c.heldOut}})[0]
		assert.Equal(t, c.want, estimate.Verdict, name)
		assert.Equal(t, c.asksForMore, estimate.MoreVisitors > 0, name)
	}
}

func TestAnUnfairSplitIsToldFromLuck(t *testing.T) {
	assert.True(t, FitsShare(0, 0, 0.1))
	assert.True(t, FitsShare(2, 1, 0.1))
	assert.True(t, FitsShare(1060, 8940, 0.1))
	assert.True(t, FitsShare(50, 0, 1))
	assert.False(t, FitsShare(1150, 8850, 0.1))
	assert.False(t, FitsShare(0, 100, 0.1))
	assert.False(t, FitsShare(50, 1, 1))

	assert.True(t, FitsRun(30, 1000, 9000))
	assert.True(t, FitsRun(9, 1, 9))
	assert.False(t, FitsRun(100, 1000, 9000))
}
