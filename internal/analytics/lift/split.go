package lift

import "math"

// alarm is the chance below which the sizes of the groups are no longer put down to luck.
const alarm = 0.001

// FitsShare reports whether a fair split by a share from 0 to 1 could have given the groups their sizes.
func FitsShare(heldOut, withLists int64, share float64) bool {
	visitors := float64(heldOut + withLists)
	// The likelihood ratio, unlike the normal approximation, suits small groups too.
	deviance := 2 * (surprise(heldOut, visitors*share) + surprise(withLists, visitors*(1-share)))
	return math.Erfc(math.Sqrt(max(deviance, 0)/2)) >= alarm
}

func surprise(seen int64, expected float64) float64 {
	if seen == 0 {
		return 0
	}
	return float64(seen) * math.Log(float64(seen)/expected)
}

// FitsRun reports whether so many of those with lists could have come before the first who was held out,
// or after the last, if all were split alike.
func FitsRun(run, heldOut, withLists int64) bool {
	// Once the run is too unlikely, the rest of it changes nothing.
	chance := 1.0
	for i := int64(0); i < run && chance >= alarm; i++ {
		chance *= float64(withLists-i) / float64(withLists+heldOut-i)
	}
	return chance >= alarm
}
