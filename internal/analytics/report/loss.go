package report

import "math"

// The causes of a query's loss.
const (
	causeNothingFound   = "nothing found"
	causeNothingClicked = "nothing clicked"
	causeFarDown        = "clicked far down"
)

// standardErrors is the width of a 95% interval.
const standardErrors = 1.96

// outcomes count some searches, and those among them that failed in each way. None fails in two.
type outcomes struct {
	searches                       int64
	zeroResults, noClicks, farDown int64
}

func (o outcomes) failures() int64 {
	return o.zeroResults + o.noClicks + o.farDown
}

func (o outcomes) successRate() float64 {
	return 1 - float64(o.failures())/float64(o.searches)
}

// loss is how a query stands against the shop's average.
type loss struct {
	// searches are how many more would have succeeded at the average. It is negative for a query that does better.
	searches float64
	// cause is empty if none are lost.
	cause string
	// beyondChance says that the loss is no run of bad luck.
	beyondChance bool
}

// lossAgainst blames the way of failing that most exceeds its share in the shop.
func (o outcomes) lossAgainst(shop outcomes) loss {
	excess := func(own, ofShop int64) float64 {
		return float64(own) - float64(ofShop)*float64(o.searches)/float64(shop.searches)
	}
	lost := loss{searches: excess(o.failures(), shop.failures())}
	if lost.searches <= 0 {
		return lost
	}
	zeroResults := excess(o.zeroResults, shop.zeroResults)
	noClicks := excess(o.noClicks, shop.noClicks)
	farDown := excess(o.farDown, shop.farDown)
	switch {
	case zeroResults >= max(noClicks, farDown):
		lost.cause = causeNothingFound
	case noClicks >= farDown:
		lost.cause = causeNothingClicked
	default:
		lost.cause = causeFarDown
	}

	// A shopper may pass over good results, but a query that found nothing will find nothing again.
	average := shop.successRate()
	byChance := standardErrors * math.Sqrt(float64(o.searches)*average*(1-average))
	lost.beyondChance = lost.cause == causeNothingFound || (o.failures() > 1 && lost.searches > byChance)
	return lost
}

func roundToHundredths(number float64) float64 {
	return math.Round(number*100) / 100
}
